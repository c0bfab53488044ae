//! What a skill had done when its run failed or was cancelled, so that a retry does none of it again.
//!
//! The retry runs a component from its start, with the same clock and random numbers. Up to its last effect, each
//! call that it makes again gets its earlier result. From there on all is done afresh, so whatever the user has put
//! right counts. A specialist goes on with its conversation.

use std::collections::HashMap;

use calzone_core::{CallId, Change, Code, Digest, Outcome};
use jiff::Timestamp;

use super::call::Call;
use super::conversation::{Conversation, Turn};
use super::run::Run;

#[derive(Default)]
pub struct Attempt {
    calls: HashMap<Digest, Earlier>,
    conversations: HashMap<Digest, Conversation>,
    keys: Keys,
}

/// What happened to the same call in an earlier attempt.
#[derive(Clone, Default)]
pub struct Earlier {
    /// The result that the call gets instead of running again.
    pub outcome: Option<Outcome>,
    /// The time that the calling program's clock showed after the call.
    pub ended_at: Option<Timestamp>,
    /// A program's seed, and the start of its clock.
    pub began: Option<(Digest, Timestamp)>,
    /// The call's intent and number of changes, if it may have had part of its effect. The gate treats this as a crash.
    pub cut_off: Option<(Option<Box<Change>>, usize)>,
    had_effect: bool,
}

/// Gives a call the same key in every attempt, from its program, tool, arguments and count of earlier equal calls.
#[derive(Default)]
struct Keys {
    of_call: HashMap<CallId, Digest>,
    counts: HashMap<Digest, u32>,
}

impl Keys {
    /// Returns nothing for a model's call, which a retry never makes again.
    fn assign(&mut self, id: CallId, call: &Call) -> Option<Digest> {
        let name = match call.parent {
            None => Digest::default(),
            Some(parent) => Digest::of(format!("{} {}", self.of_call.get(&parent)?, call.hash?)),
        };
        let count = self.counts.entry(name).or_default();
        *count += 1;
        Some(*self.of_call.entry(id).or_insert(Digest::of(format!("{name} {count}"))))
    }
}

impl Attempt {
    /// Collects what `run` did, and keeps the calls of earlier attempts that it never reached.
    pub(super) fn of(mut run: Run) -> Self {
        let mut attempt = run.earlier.take().unwrap_or_default();
        let mut keys = Keys::default();
        let mut calls: Vec<(CallId, Call)> = run.calls.into_iter().collect();
        calls.sort_by_key(|(id, _)| *id);
        // A finished specialist counts as an effect, since a retry that reuses its result never sees the calls it made.
        let had_effect = |call: &Call| {
            let is_done = call.result.as_ref().is_some_and(|it| matches!(it.outcome, Outcome::Ok { .. }));
            call.had_effect
                || (call.specialist.is_some() && is_done)
                || call.earlier.as_ref().is_some_and(|it| it.had_effect)
        };
        let last_effect = calls.iter().rev().find(|(_, call)| had_effect(call)).map(|(id, _)| *id);
        for (id, call) in calls {
            let Some(key) = keys.assign(id, &call) else { continue };
            let has_not_ended =
                |it: &Conversation| !matches!(it.turns.last(), Some(Turn::Answer(_, calls)) if calls.is_empty());
            attempt.conversations.extend(run.failed_specialists.remove(&id).filter(has_not_ended).map(|it| (key, it)));
            let Some(result) = call.result.clone() else { continue };
            let mut earlier = Earlier { had_effect: had_effect(&call), ..Earlier::default() };
            let code = if let Outcome::Error(error) = &result.outcome { Some(error.code) } else { None };
            if code == Some(Code::OutcomeUnknown) || (code.is_some() && call.changes > 0) {
                earlier.cut_off = call.intent.clone().map(|change| (change, call.changes));
            }
            if Some(id) <= last_effect {
                earlier.began = call.program.as_ref().map(|it| (it.pin.seed, it.began));
                // These two errors are answers that the program has built on. Any other error may be temporary.
                if matches!(code, None | Some(Code::NotFound | Code::Rejected)) {
                    earlier.ended_at = Some(result.at);
                    earlier.outcome = Some(result.outcome).filter(|_| call.program.is_none() && call.parent.is_some());
                }
            }
            // A call that was stopped before it could move has added nothing to what is known of it.
            if code != Some(Code::NotRun) || !attempt.calls.contains_key(&key) {
                attempt.calls.insert(key, earlier);
            }
        }
        Self { keys: Keys::default(), ..attempt }
    }

    /// Returns what happened to this call before. It must be called once for each call of the retry, in order.
    pub(super) fn earlier_call(&mut self, id: CallId, call: &Call) -> Option<Earlier> {
        self.calls.get(&self.keys.assign(id, call)?).cloned()
    }

    pub(super) fn take_conversation(&mut self, id: CallId) -> Option<Conversation> {
        self.conversations.remove(self.keys.of_call.get(&id)?)
    }
}
