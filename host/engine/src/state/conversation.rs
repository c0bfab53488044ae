//! The main agent's conversation across all runs of a thread, or a specialist's within its call.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use calzone_core::{Answer, CallId, Entry, Error, Event, Outcome, Payload, Principal, Result};

use super::Call;

#[derive(Default)]
pub struct Conversation {
    pub turns: Vec<Turn>,
    /// Messages that no model has been given. They join `turns` before the answer that took them in.
    pub unheard: VecDeque<String>,
    pub heard: usize,
    pub answers: usize,
    /// The user has had files put back, which their next message is to say.
    undid: bool,
}

#[derive(Clone)]
pub enum Turn {
    User(String),
    Answer(Arc<Answer>, Vec<Asked>),
    /// A skill that the user ran in this thread.
    UserCall(Box<Asked>),
}

#[derive(Clone)]
pub struct Asked {
    pub call: CallId,
    pub tool: String,
    pub arguments: Payload,
    /// What ran instead, if the user edited the call.
    pub edited: Option<Payload>,
    pub outcome: Option<Outcome>,
}

impl Conversation {
    /// Of a run that is the user's own call, once that has ended.
    pub fn user_call_outcome(&self) -> Result<Outcome> {
        let outcome = if let Some(Turn::UserCall(asked)) = self.turns.last() { asked.outcome.clone() } else { None };
        outcome.ok_or_else(|| Error::internal("The run's call has no result."))
    }

    /// Whether a call of its last answer has no result yet.
    pub fn waits(&self) -> bool {
        matches!(self.turns.last(), Some(Turn::Answer(_, calls)) if calls.iter().any(|it| it.outcome.is_none()))
    }

    /// `within` is the specialist's call. `calls` have not seen the entry yet.
    pub fn apply(&mut self, entry: &Entry, within: Option<CallId>, calls: Option<&HashMap<CallId, Call>>) {
        match &entry.event {
            Event::Undone { .. } => self.undid = true,
            Event::Message { text } => {
                let remark =
                    if std::mem::take(&mut self.undid) { "(I undid this thread's changes to my files.)\n" } else { "" };
                self.unheard.push_back(format!("{remark}{text}"));
            }
            Event::Answer { heard, answer } => {
                let taken = heard.saturating_sub(self.heard).min(self.unheard.len());
                self.turns.extend(self.unheard.drain(..taken).map(Turn::User));
                self.turns.push(Turn::Answer(answer.clone(), Vec::new()));
                (self.heard, self.answers) = (*heard, self.answers + 1);
            }
            Event::SpecialistAnswer { answer, .. } if entry.parent == within => {
                self.turns.push(Turn::Answer(answer.clone(), Vec::new()));
            }
            Event::Call { call, tool, arguments, .. } if entry.parent == within => {
                let asked = Asked {
                    call: *call,
                    tool: tool.clone(),
                    arguments: arguments.clone(),
                    edited: None,
                    outcome: None,
                };
                match self.turns.last_mut() {
                    Some(Turn::Answer(_, calls))
                        if matches!(entry.principal, Principal::Agent | Principal::Skill(_)) =>
                    {
                        calls.push(asked)
                    }
                    _ => self.turns.push(Turn::UserCall(Box::new(asked))),
                }
            }
            Event::Result { call, outcome, .. } if entry.parent == within => {
                let edited = calls.and_then(|calls| calls.get(call)?.edited.clone());
                let asked = match self.turns.last_mut() {
                    Some(Turn::Answer(_, calls)) => calls.iter_mut().find(|asked| asked.call == *call),
                    Some(Turn::UserCall(asked)) => Some(&mut **asked),
                    _ => None,
                };
                if let Some(asked) = asked {
                    asked.outcome = Some(outcome.clone());
                    asked.edited = edited;
                }
            }
            _ => {}
        }
    }
}
