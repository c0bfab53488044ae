use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Answer, Approval, ApprovalId, Attachment, AutomationId, Briefing, CallId, CallTerms, Change, ContextUsage,
    Decision, Digest, Error, Firing, Need, Outcome, Payload, Place, PluginRef, Principal, Receipt, RunId, Seq, Subject,
    ThreadGrant, ThreadId, ThreadLimits, Todo, Usage,
};

/// One line of a thread's journal. Its ids are numbered within the thread, so they stay valid in a copy of the thread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Entry {
    pub run: RunId,
    /// The script or skill in which this happened. Absent at the top of the run.
    pub parent: Option<CallId>,
    #[schema(value_type = String, example = "plugin:tidy")]
    pub principal: Principal,
    pub at: Timestamp,
    #[serde(flatten)]
    pub event: Event,
}

/// An entry that is on disk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Recorded {
    pub seq: Seq,
    pub thread: ThreadId,
    #[serde(flatten)]
    pub entry: Entry,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// The first entry of every thread.
    Opened {
        title: String,
        /// A call that the user makes directly has a journal, but no row in the inbox.
        listed: bool,
    },
    /// An automation started the thread.
    Triggered {
        automation: AutomationId,
        name: String,
        /// Absent in a fork.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        occurrence: Option<Firing>,
        limits: Arc<ThreadLimits>,
    },
    /// An automation that runs once in this thread has come due. The next message is its prompt.
    Reminded {
        automation: AutomationId,
        name: String,
        /// Absent in a fork.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        occurrence: Option<Firing>,
    },
    /// The entries up to here were copied from another thread.
    Forked {
        from: ThreadId,
        title: String,
    },
    /// The thread's time to come back to the inbox has come.
    Unsnoozed,
    /// The answer as far as the model had written it when the user stopped the run. No model is shown it.
    Unfinished {
        text: String,
    },
    /// The request that wrote the entries around this one had an `Idempotency-Key`.
    Received {
        receipt: Box<Receipt>,
    },
    /// The run that has just ended had nothing to report, so it is not in Unread.
    Quiet,
    /// The user sent a message. The agent reads it at its next step.
    Message {
        text: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        attachments: Vec<Attachment>,
    },
    /// Files for the skill that the user is starting.
    Attached {
        attachments: Vec<Attachment>,
    },
    /// The user chose the model to use from the next step on. An absent `model` means the server's default.
    ModelChosen {
        model: Option<String>,
    },
    RunStarted {
        task: Task,
        /// Absent if the run uses the server's default model.
        model: Option<String>,
        /// Whether the run resumes the previous run's skill without repeating what was already done.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        retry: bool,
    },
    Answer {
        /// How many of the thread's messages the model had been given.
        heard: usize,
        answer: Arc<Answer>,
        /// What the host told the model, ahead of the messages that were new to it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        briefing: Option<Briefing>,
        /// The context usage, including this answer.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        context: Option<ContextUsage>,
    },
    /// From here on, the model is given this summary in place of the first `turns` turns of its conversation.
    Summary {
        /// The call of the specialist whose conversation is summarised. Absent for the main agent.
        call: Option<CallId>,
        turns: usize,
        text: String,
        model: String,
        usage: Usage,
        /// The model's context window, if its provider has shown it to be smaller than Calzone had assumed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        window: Option<u64>,
    },
    /// An agent or a specialist wrote a plan, which replaces its earlier one.
    Plan {
        call: CallId,
        todos: Vec<Todo>,
        /// True for the thread's own plan, and false for that of a specialist that was handed part of the work.
        shown: bool,
    },
    /// Usage that belongs to no answer or summary: a program's `model` call, or working time before a wait.
    Spent {
        usage: Usage,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        model: Option<String>,
    },
    /// A provider can't answer, so the run asks no model before `until`.
    Outage {
        until: Timestamp,
        error: Error,
        /// With this wait the outage reaches ten minutes, so the thread shows up in Unread.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_long: bool,
    },
    /// A program asks for a call.
    Call {
        call: CallId,
        tool: String,
        arguments: Payload,
        /// The hash of the arguments as the guest gave them, which a replay compares.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        hash: Option<Digest>,
        /// Why the call can't be run at all.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        fault: Option<Error>,
    },
    /// An approval was opened. If an open approval has the same id, this one replaces it.
    Approval {
        approval: Box<Approval>,
    },
    Decision {
        approval: ApprovalId,
        decision: Decision,
    },
    /// The call read one of the user's files or a memory. A write over another version of it is refused.
    Read {
        call: CallId,
        #[serde(rename = "file")]
        place: Place,
        /// Absent if there was no such file.
        version: Option<Digest>,
    },
    /// The call is about to have an effect.
    Intent {
        call: CallId,
        /// Present when the host can tell afterwards, from the disk, whether the effect happened.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        change: Option<Box<Change>>,
    },
    /// A command or tool has ended on a copy, and its changes are stored. From here on only their landing is left to do.
    Staged {
        call: CallId,
        /// The digest of the stored change set.
        set: Digest,
        /// What the call returns once the set has landed.
        outcome: Outcome,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        log: String,
    },
    /// None of the changes that this call journaled stands, since its landing failed and was rolled back.
    RolledBack {
        call: CallId,
    },
    /// A call that makes several changes is about to make this one.
    Change {
        call: CallId,
        change: Box<Change>,
    },
    /// A script or component skill starts.
    Program {
        call: CallId,
        pin: Arc<Pin>,
    },
    /// A specialist starts. It is not pinned: each step uses the current version of its file.
    Specialist {
        call: CallId,
        skill: String,
        /// Absent for the user's own skill and a bundled one.
        plugin: Option<PluginRef>,
        /// Whether the agent had written the skill, which may then repeat what another thread read.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_proposed: bool,
    },
    /// A skill's instructions and files joined the main agent's conversation. Its rules hold from here on.
    SkillLoaded {
        skill: String,
        /// Absent for the user's own skill and a bundled one.
        plugin: Option<PluginRef>,
        /// Whether it had rules then. If so, every call asks while its file is broken or gone.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        has_rules: bool,
        /// Whether the agent had written the skill, which may then repeat what another thread read.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_proposed: bool,
        /// Present if the user named the skill in the message before. Otherwise they are the result of `load_skill`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        instructions: Option<String>,
    },
    /// These tools were added to the list of the agent, or of the specialist that this entry lies in.
    ToolsFound {
        tools: Vec<String>,
    },
    /// A specialist's model answered. Its calls are the entries that follow with `call` as their parent.
    SpecialistAnswer {
        call: CallId,
        answer: Arc<Answer>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        briefing: Option<Briefing>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        context: Option<ContextUsage>,
    },
    /// An MCP server has stopped work on a call, and will resume it once its questions are answered.
    InputNeeded {
        call: CallId,
        round: Payload,
    },
    /// What an MCP server says of its progress, or the end of what a command has printed so far.
    Progress {
        call: CallId,
        text: String,
    },
    Timer {
        call: CallId,
        until: Timestamp,
    },
    /// Programs are given results in the order of these entries, live and on replay.
    Result {
        call: CallId,
        outcome: Outcome,
        /// The end of what a guest logged.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        log: String,
        /// Whether a script was interrupted. Such a script is never replayed, and the interpreter starts afresh.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        reset: bool,
    },
    /// A call used some access, or was denied it. A thread records each distinct use or denial once.
    Reached {
        call: CallId,
        /// The plugin whose access this is. Absent for the main agent.
        holder: Option<PluginRef>,
        need: Need,
        denied: bool,
    },
    /// A private thread followed a link from a public page without asking.
    Followed {
        call: CallId,
        address: String,
    },
    /// The user granted a folder or a host for this thread only.
    #[serde(rename = "lent")]
    Granted {
        #[serde(rename = "loan")]
        thread_grant: ThreadGrant,
    },
    #[serde(rename = "recalled")]
    Revoked {
        #[serde(rename = "loan")]
        thread_grant: ApprovalId,
    },
    /// A file change is about to be undone. An `undone` with the same numbers follows, unless the undo is interrupted.
    Undoing {
        change: usize,
        part: usize,
        target: Place,
    },
    /// The user undid a file change.
    Undone {
        /// The change's index among the thread's entries that hold a change, from 0.
        change: usize,
        /// The part's index within that change.
        part: usize,
        /// The file that the undo replaced or removed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        kept: Option<Digest>,
    },
    /// Something that the user may want to know, such as a retry.
    Notice {
        text: String,
    },
    /// The run has nothing to do but wait. From here on it exists only in the database.
    Parked {
        until: Option<Timestamp>,
        /// Present when the run is waiting for a model to be set up. The error says how to do that.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        no_model: Option<Error>,
    },
    Resumed,
    RunEnded {
        end: End,
    },
}

/// What a run does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// The main agent answers the thread's messages.
    #[default]
    Agent,
    /// The run makes the user's own call, which is the next entry. A skill is started by a call to `task`.
    Call,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum End {
    Done {
        /// The result of a skill that the user started. An agent's reply is its last answer.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reply: Option<String>,
    },
    Failed {
        error: Error,
    },
    Cancelled,
}

/// Everything that a replay needs besides the results of the program's calls. Its clock starts at the entry's time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Pin {
    /// The component's bytes are kept as a blob, so an upgrade strands no run.
    pub component: Digest,
    /// Absent for a script, which acts as its caller.
    pub plugin: Option<PluginRef>,
    /// The id of the skill.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skill: Option<String>,
    pub seed: Digest,
    pub setting: Setting,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Setting {
    pub tools: Vec<String>,
    pub time_zone: String,
    pub locale: String,
}

impl Event {
    /// Returns the usage that the event records, and whether it counts as a step.
    pub fn usage(&self) -> Option<(&Usage, bool)> {
        match self {
            Self::Answer { answer, .. } | Self::SpecialistAnswer { answer, .. } => Some((&answer.usage, true)),
            Self::Summary { usage, .. } | Self::Spent { usage, .. } => Some((usage, false)),
            _ => None,
        }
    }

    /// Returns the model that the event's usage was spent on.
    pub fn model(&self) -> Option<&str> {
        match self {
            Self::Answer { answer, .. } | Self::SpecialistAnswer { answer, .. } => Some(&answer.model),
            Self::Summary { model, .. } => Some(model),
            Self::Spent { model, .. } => model.as_deref(),
            _ => None,
        }
    }

    pub fn change(&self) -> Option<&Change> {
        let (Self::Intent { change: Some(change), .. } | Self::Change { change, .. }) = self else { return None };
        Some(change)
    }

    /// Returns true if the event shows a model an attachment, a payload, the standing instructions, memory names, or
    /// what another thread wrote.
    pub fn tells_private_data(&self) -> bool {
        match self {
            Self::Answer { briefing, .. } | Self::SpecialistAnswer { briefing, .. } => {
                briefing.as_ref().is_some_and(Briefing::is_private)
            }
            Self::Triggered { limits, .. } => limits.inherited.private_data,
            Self::Specialist { is_proposed, .. } | Self::SkillLoaded { is_proposed, .. } => *is_proposed,
            _ => !self.attachments().is_empty(),
        }
    }

    pub fn attachments(&self) -> &[Attachment] {
        match self {
            Self::Message { attachments, .. } | Self::Attached { attachments } => attachments,
            _ => &[],
        }
    }

    /// Returns the files and folders that the event names.
    pub fn places_mut(&mut self) -> Vec<&mut Place> {
        match self {
            Self::Read { place, .. } => vec![place],
            Self::Intent { change: Some(change), .. } | Self::Change { change, .. } => change.places_mut(),
            Self::Undoing { target, .. } => vec![target],
            Self::Approval { approval } => match &mut approval.subject {
                Subject::Call(CallTerms { consent, .. }) | Subject::UnknownOutcome(consent) => {
                    consent.expected.iter_mut().map(|it| &mut it.at).collect()
                }
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    /// Returns the blobs that must be kept for as long as this entry exists.
    pub fn blobs(&self) -> Vec<Digest> {
        match self {
            Self::Call { arguments: it, .. } | Self::InputNeeded { round: it, .. } => it.blob().into_iter().collect(),
            Self::Approval { approval } => approval.arguments.blob().into_iter().collect(),
            Self::Decision { decision, .. } => decision.arguments.iter().filter_map(Payload::blob).collect(),
            Self::Intent { change: Some(change), .. } | Self::Change { change, .. } => {
                change.lost_files().into_iter().map(|(blob, _)| blob).collect()
            }
            Self::Program { pin, .. } => vec![pin.component],
            Self::Undone { kept, .. } => kept.iter().copied().collect(),
            Self::Result { outcome: Outcome::Ok { value, files }, .. }
            | Self::Staged { outcome: Outcome::Ok { value, files }, .. } => {
                files.iter().map(|file| file.blob).chain(value.blob()).collect()
            }
            _ => self.attachments().iter().flat_map(Attachment::blobs).collect(),
        }
    }
}
