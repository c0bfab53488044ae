use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Allowance, ApprovalId, CallId, Calls, Digest, Expected, HostRule, InstallationId, Loan, Payload};

/// A decision that waits in Action. It belongs to one call and is used once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Approval {
    pub id: ApprovalId,
    pub kind: ApprovalKind,
    /// Absent when the run itself asks, at the end of its budget or after a restore.
    pub call: Option<CallId>,
    pub tool: Option<String>,
    pub arguments: Payload,
    pub card: Card,
    /// How often its card was written anew because a file had changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<u32>,
    /// The component that would run. An approval doesn't carry over to another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub callee: Option<Digest>,
    /// The files and folders as they were when the card was written.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expected: Vec<Expected>,
    /// Where a rule allows fewer than its kind has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decisions: Option<Vec<DecisionKind>>,
    /// What approving gives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offer: Option<Loan>,
    /// What approving lets out of a thread that holds private data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub disclosure: Option<Disclosure>,
    /// The MCP server with a network that approving lets the model hand private data to, in this thread.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trusts: Option<InstallationId>,
    /// The switch that deciding for always sets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub switch: Option<Calls>,
    /// For a tool that changes files, the host paths of the only folders in which that switch would allow it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub switch_folders: Option<BTreeSet<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Timestamp>,
    /// Present when an MCP server asks. Any decision then goes to the server, and the call goes on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inquiry: Option<Inquiry>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub allowance: Option<Allowance>,
    /// The MCP server that wants a sign-in. Signing in there approves this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sign_in: Option<String>,
    /// It asks whether a run from a backup may go on, and holds up every call until then.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub restored: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Disclosure {
    /// Whatever this call sends.
    Call,
    /// What this call sends to this host.
    Send(HostRule),
    /// That, and every later read from this host in the thread.
    Read(HostRule),
}

/// A server's request for input. All of it is the server's own words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Inquiry {
    pub message: String,
    /// Of a flat object, to which the answer is held.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub schema: Option<serde_json::Value>,
    /// A page that it wants the user to visit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

impl Approval {
    pub fn new(kind: ApprovalKind, title: String) -> Self {
        Self {
            id: ApprovalId::random(),
            kind,
            call: None,
            tool: None,
            arguments: Payload::Json(serde_json::json!({})),
            card: Card { title, ..Card::default() },
            revision: None,
            callee: None,
            expected: Vec::new(),
            decisions: None,
            offer: None,
            disclosure: None,
            trusts: None,
            switch: None,
            switch_folders: None,
            expires_at: None,
            inquiry: None,
            allowance: None,
            sign_in: None,
            restored: false,
        }
    }

    pub fn decisions(&self) -> &[DecisionKind] {
        self.decisions.as_deref().unwrap_or(self.kind.decisions())
    }
}

/// What the host tells the user about an approval. No guest or model words the title or the notes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Card {
    /// Who asks, and for what.
    pub title: String,
    /// With what reach, and what else to know.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// A unified diff, for a change to a text file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// A request that would leave this computer: its method and address, its headers, and the start of its body.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ApprovalKind {
    Call,
    Question,
    Access,
    Budget,
    UnknownOutcome,
    /// Whether an old thread may be erased with the only copy of a file. It belongs to no run.
    Erase,
}

impl ApprovalKind {
    pub fn decisions(self) -> &'static [DecisionKind] {
        use DecisionKind::{Approve, Edit, Reject, Respond, Retry, Skip};
        match self {
            Self::Call => &[Approve, Edit, Reject, Respond],
            Self::Question => &[Respond],
            Self::Access | Self::Budget | Self::Erase => &[Approve, Reject],
            Self::UnknownOutcome => &[Retry, Skip],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum DecisionKind {
    Approve,
    Edit,
    Reject,
    Respond,
    Retry,
    Skip,
}

impl DecisionKind {
    /// As it was asked, or with the user's changes.
    pub fn approves(self) -> bool {
        matches!(self, Self::Approve | Self::Edit)
    }
    pub fn name(self) -> &'static str {
        match self {
            Self::Approve => "approve",
            Self::Edit => "edit",
            Self::Reject => "reject",
            Self::Respond => "respond",
            Self::Retry => "retry",
            Self::Skip => "skip",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Decision {
    pub kind: DecisionKind,
    /// With `edit`: what runs instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Payload>,
    /// With `respond`: the answer. With `reject` and `skip`: the reason.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// It is to hold beyond this call or thread.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub always: bool,
    /// Nobody decided in time.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub expired: bool,
}
