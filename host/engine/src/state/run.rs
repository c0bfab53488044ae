//! The calls of one run, and which of them can move.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use calzone_core::{
    Allowance, Approval, ApprovalId, ApprovalKind, CallId, Change, Decision, DecisionKind, Digest, Entry, Event, Loan,
    Outcome, PluginRef, RunId, Spent, Task,
};
use jiff::Timestamp;

use super::Conversation;
use super::attempt::Attempt;
use super::call::{Call, Consent, Program, Settled};
use crate::standing::Link;
use crate::tools::{EVAL, Lane, MODEL, is_program};

pub struct Run {
    pub id: RunId,
    pub task: Task,
    pub parked: bool,
    /// It has parked until there is a model.
    pub needs_model: bool,
    pub calls: HashMap<CallId, Call>,
    /// The calls that have no result.
    pub open: BTreeSet<CallId>,
    /// Open calls that may have something to do, which the driver takes from here. Those that do
    /// work queue apart from those that only wait, so that no timer is held up by slow work.
    pub ready: [BTreeSet<CallId>; 2],
    pub timers: BTreeSet<(Timestamp, CallId)>,
    /// The open ones.
    pub approvals: HashMap<ApprovalId, Approval>,
    /// By the skill that owns each. The agent's is under `None`.
    pub interpreters: HashMap<Option<CallId>, Scripts>,
    /// Those that have begun and have no result.
    pub specialists: HashMap<CallId, Conversation>,
    /// Its specialists' too.
    pub spent: Spent,
    /// What the user has let it spend beyond a budget, each with the amount at which it asks again.
    pub allowances: Vec<(Allowance, f64)>,
    /// The last of Ollama's that answered.
    pub local_model: Option<String>,
    /// No model is asked before this, since a provider is down.
    pub rests_until: Option<Timestamp>,
    /// How long it has been sent to sleep for that since a model last answered.
    pub outage: Duration,
    pub outage_began: Timestamp,
    /// What the user refused since their last message, by tool and arguments, with the reason.
    pub refused: HashMap<(String, Digest), Option<String>>,
    /// The reach that they refused in that time.
    pub refused_offers: Vec<Loan>,
    /// What this run's own writes turned each file into, by host path and earlier contents.
    pub rewritten: HashMap<(String, Option<Digest>), Digest>,
    /// Of the calls that guests made.
    pub data: u64,
    pub open_programs: usize,
    /// In a retry, what was done before.
    pub(super) earlier: Option<Attempt>,
    /// The conversations that a retry would go on with.
    pub(super) failed_specialists: HashMap<CallId, Conversation>,
    model_calls: usize,
    open_at_top: usize,
}

#[derive(Default)]
pub struct Scripts {
    /// What a new instance replays to get its globals back.
    pub finished: Vec<CallId>,
    /// Only the first of these may run.
    open: BTreeSet<CallId>,
}

impl Run {
    pub fn new(id: RunId, task: Task, earlier: Option<Attempt>) -> Self {
        Self {
            id,
            task,
            earlier,
            failed_specialists: HashMap::new(),
            parked: false,
            needs_model: false,
            calls: HashMap::new(),
            open: BTreeSet::new(),
            ready: Default::default(),
            timers: BTreeSet::new(),
            approvals: HashMap::new(),
            interpreters: HashMap::new(),
            specialists: HashMap::new(),
            spent: Spent::default(),
            allowances: Vec::new(),
            rests_until: None,
            outage: Duration::ZERO,
            outage_began: Timestamp::MIN,
            local_model: None,
            refused: HashMap::new(),
            refused_offers: Vec::new(),
            rewritten: HashMap::new(),
            data: 0,
            model_calls: 0,
            open_programs: 0,
            open_at_top: 0,
        }
    }

    /// Whether the run itself has the next move: to ask the model, or to end.
    pub fn is_due_a_step(&self) -> bool {
        self.open_at_top == 0 && self.approvals.is_empty() && (self.rests_until.is_none() || self.task == Task::Call)
    }

    /// When the first thing that it sleeps for is due.
    pub fn wakes_at(&self) -> Option<Timestamp> {
        self.timers.first().map(|(until, _)| *until).into_iter().chain(self.rests_until).min()
    }

    pub fn end_rest(&mut self) {
        if self.rests_until.take().is_some() {
            self.mark_all_ready();
        }
    }

    fn mark_all_ready(&mut self) {
        self.open.clone().into_iter().for_each(|id| self.mark_ready(id));
    }

    /// A guest program is never held itself, since parking takes it to have seen all its results. Its calls are.
    fn is_held(&self, call: &Call) -> bool {
        let is_specialist = call.specialist.is_some();
        let rests = self.rests_until.is_some() && (is_specialist || call.tool == MODEL);
        let spends = is_specialist || (call.hash.is_some() && !is_program(&call.tool));
        rests || (spends && self.asks_for_budget()) || (!is_program(&call.tool) && self.is_on_hold())
    }

    /// It was restored from a backup, and may have no effect until the user says so.
    pub fn is_on_hold(&self) -> bool {
        self.approvals.values().any(|approval| approval.restored)
    }

    pub fn asks_for_budget(&self) -> bool {
        self.approvals.values().any(|approval| approval.call.is_none())
    }

    /// Whether an open call waits for nothing.
    pub fn can_move(&self, id: CallId) -> bool {
        self.calls.get(&id).is_some_and(|call| {
            let first_script = || self.interpreters.get(&call.parent).and_then(|it| it.open.first());
            let waits = call.approval.is_some() || call.timer.is_some() || call.is_blocked_program();
            let waits = waits || self.specialists.get(&id).is_some_and(Conversation::waits) || self.is_held(call);
            call.result.is_none() && !waits && (call.tool != EVAL || first_script() == Some(&id))
        })
    }

    /// The programs that a call lies in, innermost first.
    pub fn ancestors(&self, id: CallId) -> impl Iterator<Item = (CallId, &Call)> {
        let parent = move |id: &CallId| self.calls.get(id)?.parent;
        std::iter::successors(parent(&id), parent).map_while(move |id| Some((id, self.calls.get(&id)?)))
    }

    pub fn mark_ready(&mut self, id: CallId) {
        if let Some(call) = self.calls.get(&id) {
            self.ready[usize::from(Lane::of(&call.tool).does_work())].insert(id);
        }
    }

    pub fn program_mut(&mut self, id: CallId) -> Option<&mut Program> {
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
            Event::Specialist { call, skill, plugin } => {
                let link = Link {
                    who: plugin.clone().unwrap_or_else(PluginRef::host),
                    component: None,
                    skill: Some(skill.clone()),
                };
                let earlier = self.earlier.as_mut().and_then(|it| it.take_conversation(*call));
                self.specialists.insert(*call, earlier.unwrap_or_default());
                self.update(Some(*call), |call| call.specialist = Some(link));
            }
            Event::InputNeeded { call, round } => self.update(Some(*call), |call| {
                call.inquiries += std::mem::take(&mut call.replies).len().max(1);
                (call.round, call.intent) = (Some(round.clone()), None);
            }),
            Event::Call { .. } => self.asked(entry),
            Event::Approval { approval } => {
                self.approvals.insert(approval.id.clone(), (**approval).clone());
                self.update(approval.call, |call| {
                    call.approval = Some(approval.id.clone());
                    // A card that was written anew holds the user's edit.
                    if approval.revision.is_some() && approval.arguments != *call.final_arguments() {
                        call.edited = Some(approval.arguments.clone());
                    }
                });
            }
            Event::Decision { approval, decision } => self.decided(approval, decision),
            Event::Intent { call, change } => self.update(Some(*call), |call| {
                call.intent = Some(change.clone());
                call.changing = change.as_ref().map(|it| it.target().clone().into());
            }),
            Event::Change { call, change } => self.update(Some(*call), |call| {
                call.had_effect = true;
                (call.changes, call.changing) = (call.changes + 1, Some(change.target().clone().into()));
            }),
            Event::Program { call, pin } => {
                let earlier = self.calls.get(call).and_then(|it| it.earlier.as_ref()?.began);
                let program = Program {
                    pin: pin.clone(),
                    began: earlier.map_or(entry.at, |(_, began)| began),
                    calls: Vec::new(),
                    settled: Vec::new(),
                    blocked: false,
                };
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
            // So that waking replays only the programs that have news.
            Event::Parked { no_model, .. } => {
                (self.parked, self.needs_model) = (true, no_model.is_some());
                for id in &self.open {
                    if let Some(Call { program: Some(program), .. }) = self.calls.get_mut(id) {
                        program.blocked = true;
                    }
                }
            }
            Event::Resumed => {
                (self.parked, self.needs_model) = (false, false);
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
            edited: None,
            consent: None,
            disclosures: Vec::new(),
            was_granted: false,
            intent: None,
            changes: 0,
            changing: None,
            program: None,
            specialist: None,
            round: None,
            replies: Vec::new(),
            inquiries: 0,
            had_effect: false,
            earlier: None,
            result: None,
            approval: None,
            timer: None,
        };
        call.earlier = self.earlier.as_mut().and_then(|it| it.recall(id, &call)).map(Box::new);
        if let Some((change, changes)) = call.earlier.as_ref().and_then(|it| it.cut_off.clone()) {
            (call.intent, call.changes) = (Some(change), changes);
        }
        self.calls.insert(id, call);
        self.mark_ready(id);
    }

    fn decided(&mut self, id: &ApprovalId, decision: &Decision) {
        let Some(Approval { call: id, kind, callee, expected, offer, inquiry, allowance, disclosure, .. }) =
            self.approvals.remove(id)
        else {
            return;
        };
        let Some(call) = id.and_then(|id| self.calls.get_mut(&id)) else {
            self.allowances.extend(allowance.map(|it| (it.clone(), self.spent.of(it.measure) + it.more)));
            return self.mark_all_ready();
        };
        call.approval = None;
        call.disclosures.extend(disclosure.filter(|_| decision.kind.approves()));
        match decision.kind {
            _ if inquiry.is_some() => call.replies.push(decision.clone()),
            // What was approved for the call itself stands as it was.
            DecisionKind::Approve if kind == ApprovalKind::Access => {
                (call.was_granted, call.intent, call.changes) = (true, None, 0)
            }
            DecisionKind::Reject if kind == ApprovalKind::Access => self.refused_offers.extend(offer),
            DecisionKind::Approve | DecisionKind::Edit | DecisionKind::Retry => {
                call.edited = decision.arguments.clone().or(call.edited.take());
                (call.consent, call.intent, call.changes) = (Some(Consent { callee, expected }), None, 0);
            }
            DecisionKind::Reject => {
                self.refused.insert((call.tool.clone(), call.arguments.fingerprint()), decision.message.clone());
            }
            DecisionKind::Respond | DecisionKind::Skip => {}
        }
        id.into_iter().for_each(|id| self.mark_ready(id));
    }

    fn settled(&mut self, id: CallId, result: Settled, reset: bool) {
        let Some(call) = self.calls.get_mut(&id) else { return };
        let is_a_guests = call.hash.is_some();
        let may_go_on = self.task == Task::Call && matches!(result.outcome, Outcome::Error(_));
        self.failed_specialists.extend(self.specialists.remove(&id).filter(|_| may_go_on).map(|it| (id, it)));
        self.open.remove(&id);
        for queue in &mut self.ready {
            queue.remove(&id);
        }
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
        next_script.into_iter().chain(parent).for_each(|id| self.mark_ready(id));
        let Some(parent) = parent else {
            self.open_at_top -= 1;
            return;
        };

        if let Some(program) = self.program_mut(parent) {
            program.settled.push(id);
            program.blocked = false;
        }
    }
}
