//! One call of a run, as its entries so far leave it.

use std::sync::Arc;

use calzone_core::tool_names::EVAL;
use calzone_core::{
    ApprovalId, CallId, Change, Consent, Decision, Digest, Error, Outcome, Payload, Pin, Place, Principal,
};
use calzone_registry::Link;
use jiff::Timestamp;

#[derive(Clone, Default)]
pub struct Call {
    pub parent: Option<CallId>,
    pub principal: Principal,
    pub tool: String,
    pub arguments: Payload,
    pub hash: Option<Digest>,
    pub fault: Option<Error>,
    pub asked_at: Timestamp,
    /// Its place among its program's calls.
    pub ordinal: u32,
    /// How many `model` calls the run had asked for, with this call.
    pub model_calls: usize,
    pub edited: Option<Payload>,
    pub consent: Option<Consent>,
    /// What the user has let it send out of a private thread.
    pub disclosures: Vec<calzone_core::Disclosure>,
    /// The user has granted the reach that it asked for.
    pub was_granted: bool,
    /// Present from its intent on. Inside is the change, if the disk can show whether it was made.
    pub intent: Option<Option<Box<Change>>>,
    /// How many files a WASI tool has changed.
    pub changes: usize,
    /// The target of its latest change, which a crash may have cut off.
    pub changing: Option<Box<Place>>,
    pub program: Option<Program>,
    pub specialist: Option<Link>,
    /// What an MCP server returned in place of a result, and the user's answers to that so far.
    pub round: Option<Payload>,
    pub replies: Vec<Decision>,
    /// How often the server has come back for something.
    pub inquiries: usize,
    /// It has changed a file, or has done what it intended.
    pub had_effect: bool,
    /// In a retry, what it came to before.
    pub earlier: Option<Box<super::attempt::Earlier>>,
    pub result: Option<Settled>,
    pub(super) approval: Option<ApprovalId>,
    pub(super) timer: Option<Timestamp>,
}

#[derive(Clone)]
pub struct Program {
    pub pin: Arc<Pin>,
    pub began: Timestamp,
    /// In the order in which it made them.
    pub calls: Vec<CallId>,
    /// In the order of their results.
    pub settled: Vec<CallId>,
    /// The run parked while it waited, and none of its calls has had a result since.
    pub is_parked: bool,
}

#[derive(Clone)]
pub struct Settled {
    pub outcome: Outcome,
    pub at: Timestamp,
    /// The thread's length with this result in it.
    pub length: u64,
}

impl Call {
    /// What runs.
    pub fn final_arguments(&self) -> &Payload {
        self.edited.as_ref().unwrap_or(&self.arguments)
    }

    /// Such a script can't be replayed unless it returns, so cutting it off resets its interpreter.
    pub fn is_begun_script(&self) -> bool {
        self.tool == EVAL && self.program.is_some()
    }

    /// The user has let it run again, so what it did before is no longer an unknown outcome.
    pub(super) fn start_afresh(&mut self) {
        self.intent = None;
        self.changes = 0;
    }

    pub fn has_begun(&self) -> bool {
        self.program.is_some() || self.specialist.is_some()
    }
}
