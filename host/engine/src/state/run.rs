//! The calls of one run, and which of them can move.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use calzone_core::tool_names::{EVAL, MODEL, is_program};
use calzone_core::{
    AccessRequest, Allowance, Approval, ApprovalId, CallId, CallTerms, Change, Decision, DecisionKind, Digest, Entry,
    Event, Outcome, Pause, RunId, Spent, Subject, Task, ThreadGrant,
};
use calzone_registry::Link;
use jiff::Timestamp;

use super::attempt::Attempt;
use super::call::{Call, Program, Settled};
use super::conversation::Conversation;

#[derive(Default)]
pub struct Run {
    pub id: RunId,
    pub task: Task,
    pub parked: bool,
    /// The run has parked until a model is available.
    pub needs_model: bool,
    pub calls: HashMap<CallId, Call>,
    /// The calls that have no result.
    pub open: BTreeSet<CallId>,
    /// The open calls that have no open approval. A decision looks only at these, however many others wait.
    pub unasked: BTreeSet<CallId>,
    /// A call is appended whenever an entry may have given it something to do. The driver keeps its place in this list.
    pub woken: Vec<CallId>,
    pub timers: BTreeSet<(Timestamp, CallId)>,
    /// The approvals that are still open.
    pub approvals: HashMap<ApprovalId, Approval>,
    /// The scripts of each interpreter, keyed by the skill that owns it. The agent's are under `None`.
    pub interpreters: HashMap<Option<CallId>, Scripts>,
    /// The conversations of the specialists that have begun and have no result.
    pub specialists: HashMap<CallId, Conversation>,
    /// What the run has spent, including its specialists.
    pub spent: Spent,
    /// What the user has let the run spend beyond a budget, each with the amount at which it asks again.
    pub allowances: Vec<(Allowance, f64)>,
    /// The Ollama model that answered last.
    pub local_model: Option<String>,
    /// No model is asked before this time, because a provider is down.
    pub rests_until: Option<Timestamp>,
    /// The total sleep that outages have given the run since a model last answered.
    pub outage: Duration,
    pub outage_began: Timestamp,
    /// What the user refused since their last message, by tool and arguments, with the reason.
    pub refused: HashMap<(String, Digest), Option<String>>,
    /// The access that the user refused since their last message.
    pub refused_offers: Vec<ThreadGrant>,
    /// What this run's own writes turned each file into, by host path and earlier contents.
    pub rewritten: HashMap<(String, Option<Digest>), Digest>,
    /// The size in bytes of the arguments and results of the calls that guests made.
    pub data: u64,
    pub open_programs: usize,
    /// In a retry, this is what the earlier attempts did.
    pub(super) earlier: Option<Attempt>,
    /// The conversations that a retry would go on with.
    pub(super) failed_specialists: HashMap<CallId, Conversation>,
    /// The open approvals that are about the whole run.
    pauses: HashSet<ApprovalId>,
    model_calls: usize,
    open_at_top: usize,
}

#[derive(Default)]
pub struct Scripts {
    /// The scripts that a new instance replays to get its globals back.
    pub finished: Vec<CallId>,
    /// The scripts that have no result yet. Only the first of them may run.
    open: BTreeSet<CallId>,
}

impl Run {
    pub fn new(id: RunId, task: Task, earlier: Option<Attempt>) -> Self {
        Self { id, task, earlier, ..Self::default() }
    }

    /// Returns true if the run itself has the next move, which is to ask the model or to end.
    pub fn is_due_a_step(&self) -> bool {
        self.open_at_top == 0 && self.approvals.is_empty() && (self.rests_until.is_none() || self.task == Task::Call)
    }

    /// Returns when the run's first timer fires or its outage sleep ends, whichever is earlier.
    pub fn wakes_at(&self) -> Option<Timestamp> {
        self.timers.first().map(|(until, _)| *until).into_iter().chain(self.rests_until).min()
    }

    fn end_rest(&mut self) {
        if self.rests_until.take().is_some() {
            self.wake_all();
        }
    }

    fn wake_all(&mut self) {
        self.woken.extend(&self.unasked);
    }

    /// A guest program is never held, since parking assumes that it has seen all its results. Its calls are held.
    fn is_held(&self, call: &Call) -> bool {
        let is_specialist = call.specialist.is_some();
        let rests = self.rests_until.is_some() && (is_specialist || call.tool == MODEL);
        let spends = is_specialist || (call.hash.is_some() && !is_program(&call.tool));
        rests || (spends && self.asks_for_budget()) || (!is_program(&call.tool) && self.is_on_hold())
    }

    /// Returns true if the run was restored from a backup, and may have no effect until the user agrees.
    pub fn is_on_hold(&self) -> bool {
        self.pauses.iter().any(|id| matches!(self.approvals[id].subject, Subject::Budget(Pause::Restored { .. })))
    }

    pub fn asks_for_budget(&self) -> bool {
        !self.pauses.is_empty()
    }

    /// Returns true if the call is open and waits for nothing.
    pub fn can_move(&self, id: CallId) -> bool {
        self.calls.get(&id).is_some_and(|call| {
            let first_script = || self.interpreters.get(&call.parent).and_then(|it| it.open.first());
            let waits =
                call.approval.is_some() || call.timer.is_some() || call.program.as_ref().is_some_and(|it| it.is_parked);
            let waits = waits || self.specialists.get(&id).is_some_and(Conversation::waits) || self.is_held(call);
            call.result.is_none() && !waits && (call.tool != EVAL || first_script() == Some(&id))
        })
    }

    /// Returns the programs that enclose a call, innermost first.
    pub fn ancestors(&self, id: CallId) -> impl Iterator<Item = (CallId, &Call)> {
        let parent = move |id: &CallId| self.calls.get(id)?.parent;
        std::iter::successors(parent(&id), parent).map_while(move |id| Some((id, self.calls.get(&id)?)))
    }

    fn program_mut(&mut self, id: CallId) -> Option<&mut Program> {
        self.calls.get_mut(&id)?.program.as_mut()
    }

    pub(super) fn apply(&mut self, entry: &Entry, length: u64) {
        if let Some(conversation) = entry.parent.and_then(|parent| self.specialists.get_mut(&parent)) {
            conversation.apply(entry, entry.parent, Some(&self.calls));
        }
        if let Some((usage, is_step)) = entry.event.usage() {
            self.spent.add(usage, is_step);
            if is_step || usage.tokens() > 0 {
                self.outage = Duration::ZERO;
            }
        }
        match &entry.event {
            Event::Message { .. } => (self.refused, self.refused_offers) = Default::default(),
            Event::Answer { answer, .. } | Event::SpecialistAnswer { answer, .. }
                if answer.model.starts_with("ollama:") =>
            {
                self.local_model = Some(answer.model.clone());
            }
            Event::Outage { until, .. } => {
                if self.outage.is_zero() {
                    self.outage_began = entry.at;
                }
                self.rests_until = Some(*until);
                self.outage += Duration::try_from(until.duration_since(entry.at)).unwrap_or_default();
            }
            Event::ModelChosen { .. } => self.end_rest(),
            Event::Specialist { call, skill, plugin, .. } => {
                let link = Link::of_specialist(skill, plugin.as_ref());
                let earlier = self.earlier.as_mut().and_then(|it| it.take_conversation(*call));
                self.specialists.insert(*call, earlier.unwrap_or_default());
                self.update(Some(*call), |call| call.specialist = Some(link));
            }
            Event::InputNeeded { call, round } => self.update(Some(*call), |call| {
                call.inquiries += std::mem::take(&mut call.replies).len().max(1);
                call.round = Some(round.clone());
                call.intent = None;
            }),
            Event::Call { .. } => self.asked(entry),
            Event::Approval { approval } => {
                self.approvals.insert(approval.id.clone(), (**approval).clone());
                match approval.call {
                    Some(call) => self.unasked.remove(&call),
                    None => self.pauses.insert(approval.id.clone()),
                };
                self.update(approval.call, |call| {
                    call.approval = Some(approval.id.clone());
                    // A rewritten card holds the user's edit.
                    if approval.revision() > 0 && approval.arguments != *call.final_arguments() {
                        call.edited = Some(approval.arguments.clone());
                    }
                });
            }
            Event::Decision { approval, decision } => self.decided(approval, decision),
            Event::Intent { call, change } => self.update(Some(*call), |call| {
                call.intent = Some(change.clone());
                call.changing = change.as_ref().map(|it| it.target().clone().into());
            }),
            Event::Staged { call, set, outcome, log } => self.update(Some(*call), |call| {
                // No card has shown a set that takes the place of another.
                call.consent.take_if(|_| call.staged.is_some());
                call.staged = Some(Box::new((*set, outcome.clone(), log.clone())));
                call.had_effect |= call.intent.take().is_some();
            }),
            Event::Change { call, change } => self.update(Some(*call), |call| {
                call.had_effect = true;
                call.changes += 1;
                call.changing = Some(change.target().clone().into());
            }),
            Event::Program { call, pin } => {
                let earlier = self.calls.get(call).and_then(|it| it.earlier.as_ref()?.began);
                let began = earlier.map_or(entry.at, |(_, began)| began);
                let program =
                    Program { pin: pin.clone(), began, calls: Vec::new(), settled: Vec::new(), is_parked: false };
                self.update(Some(*call), |call| call.program = Some(program));
            }
            Event::Timer { call, until } => {
                self.timers.insert((*until, *call));
                self.update(Some(*call), |call| call.timer = Some(*until));
            }
            Event::Result { call, outcome, reset, .. } => {
                let at = self.calls.get(call).and_then(|it| it.earlier.as_ref()?.ended_at).unwrap_or(entry.at);
                self.settled(*call, Settled { outcome: outcome.clone(), at, length }, *reset);
            }
            // Open programs are marked as parked, so that waking replays only those that have a new result.
            Event::Parked { no_model, .. } => {
                self.parked = true;
                self.needs_model = no_model.is_some();
                // A run that waits on a thousand approvals parks after each, and would look at all of them.
                if self.open_programs == 0 {
                    return;
                }
                for id in &self.open {
                    if let Some(Call { program: Some(program), .. }) = self.calls.get_mut(id) {
                        program.is_parked = true;
                    }
                }
            }
            Event::Resumed => {
                self.parked = false;
                self.needs_model = false;
                self.end_rest();
            }
            _ => {}
        }
    }

    fn update(&mut self, id: Option<CallId>, change: impl FnOnce(&mut Call)) {
        if let Some(call) = id.and_then(|id| self.calls.get_mut(&id)) {
            change(call);
        }
    }

    fn asked(&mut self, entry: &Entry) {
        let Event::Call { call: id, tool, arguments, hash, fault } = entry.event.clone() else { return };
        let mut ordinal = 0;
        if let Some(program) = entry.parent.and_then(|parent| self.program_mut(parent)) {
            ordinal = program.calls.len() as u32;
            program.calls.push(id);
            self.data += arguments.size();
        }
        if tool == EVAL {
            self.interpreters.entry(entry.parent).or_default().open.insert(id);
        }
        self.open_at_top += usize::from(entry.parent.is_none());
        self.open_programs += usize::from(is_program(&tool));
        self.model_calls += usize::from(tool == MODEL);
        self.open.insert(id);
        self.unasked.insert(id);
        let mut call = Call {
            parent: entry.parent,
            principal: entry.principal.clone(),
            asked_at: entry.at,
            tool,
            arguments,
            hash,
            fault,
            ordinal,
            model_calls: self.model_calls,
            ..Call::default()
        };
        call.earlier = self.earlier.as_mut().and_then(|it| it.earlier_call(id, &call)).map(Box::new);
        if let Some((change, changes)) = call.earlier.as_ref().and_then(|it| it.cut_off.clone()) {
            call.intent = Some(change);
            call.changes = changes;
        }
        self.calls.insert(id, call);
        self.woken.push(id);
    }

    fn decided(&mut self, id: &ApprovalId, decision: &Decision) {
        let Some(approval) = self.approvals.remove(id) else { return };
        self.pauses.remove(id);
        let Some((id, call)) = approval.call.and_then(|id| Some((id, self.calls.get_mut(&id)?))) else {
            if let Subject::Budget(Pause::Spent { allowance, also }) = approval.subject
                && !decision.released
            {
                for allowance in also.into_iter().chain([allowance]) {
                    let asks_again_at = self.spent.of(allowance.measure) + allowance.more;
                    self.allowances.push((allowance, asks_again_at));
                }
            }
            return self.wake_all();
        };
        call.approval = None;
        self.unasked.extend(self.open.get(&id));
        call.disclosures.extend(approval.disclosure().filter(|_| decision.kind.approves()).cloned());
        match (approval.subject, decision.kind) {
            (Subject::Question { inquiry: Some(_) }, _) => call.replies.push(decision.clone()),
            // Granting access leaves the call's own consent as it was.
            (Subject::Access(_), DecisionKind::Approve) => {
                call.was_granted = true;
                call.start_afresh();
            }
            (Subject::Access(AccessRequest::Grant { offer, .. }), _) => self.refused_offers.push(offer),
            (Subject::Call(CallTerms { consent, .. }), DecisionKind::Approve | DecisionKind::Edit)
            | (Subject::UnknownOutcome(consent), DecisionKind::Retry) => {
                // What was staged came from the arguments before the edit.
                call.staged.take_if(|_| decision.arguments.is_some());
                call.edited = decision.arguments.clone().or(call.edited.take());
                call.consent = Some(consent);
                call.start_afresh();
            }
            (Subject::Call(_), DecisionKind::Reject) => {
                self.refused.insert((call.tool.clone(), call.arguments.fingerprint()), decision.message.clone());
            }
            _ => {}
        }
        self.woken.push(id);
    }

    fn settled(&mut self, id: CallId, result: Settled, reset: bool) {
        let Some(call) = self.calls.get_mut(&id) else { return };
        let is_a_guests = call.hash.is_some();
        let may_go_on = self.task == Task::Call && matches!(result.outcome, Outcome::Error(_));
        self.failed_specialists.extend(self.specialists.remove(&id).filter(|_| may_go_on).map(|it| (id, it)));
        self.open.remove(&id);
        self.unasked.remove(&id);

        if let Some(approval) = call.approval.take() {
            self.approvals.remove(&approval);
        }
        if let Some(until) = call.timer.take() {
            self.timers.remove(&(until, id));
        }
        if let Outcome::Ok { value, files } = &result.outcome {
            call.had_effect |= call.intent.is_some();
            if let Some(Change::Write { at, before, after, .. }) = call.intent.take().flatten().as_deref() {
                let before = before.as_ref().and_then(|node| node.file()).map(|(blob, _)| blob);
                self.rewritten.insert((at.host.clone(), before), *after);
            }
            if is_a_guests {
                self.data += value.size() + files.iter().map(|file| file.size).sum::<u64>();
            }
        }
        let mut next_script = None;
        if let Some(scripts) = self.interpreters.get_mut(&call.parent).filter(|_| call.tool == EVAL) {
            scripts.open.remove(&id);
            next_script = scripts.open.first().copied();
            match reset {
                true => scripts.finished.clear(),
                false => scripts.finished.extend(call.program.as_ref().map(|_| id)),
            }
        }
        call.result = Some(result);
        self.open_programs -= usize::from(is_program(&call.tool));
        let parent = call.parent;
        self.woken.extend(next_script.into_iter().chain(parent));
        // A model's next call may have waited for this one.
        if !is_a_guests {
            let is_next = |it: &&CallId| self.calls[it].parent == parent && Some(**it) != next_script;
            self.woken.extend(self.unasked.range(id..).filter(is_next));
        }
        let Some(parent) = parent else {
            self.open_at_top -= 1;
            return;
        };

        if let Some(program) = self.program_mut(parent) {
            program.settled.push(id);
            program.is_parked = false;
        }
    }
}
