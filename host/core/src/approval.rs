use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Allowance, ApprovalId, CallId, Calls, Digest, Expected, Grantable, HostRule, InstallationId, Payload, PluginRef,
    ThreadGrant,
};

/// A decision that waits in Action. It is used once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Approval {
    pub id: ApprovalId,
    #[serde(flatten)]
    pub subject: Subject,
    /// The call that waits. It is absent when the run itself asks, at the end of its budget or after a restore.
    pub call: Option<CallId>,
    pub tool: Option<String>,
    pub arguments: Payload,
    pub card: Card,
    /// The decisions that are open to the user, where a rule allows fewer than the kind has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decisions: Option<Vec<DecisionKind>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Timestamp>,
}

/// What the user is asked, with all that follows from their decision.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[schema(as = ApprovalSubject)]
pub enum Subject {
    /// Whether a call may run.
    Call(CallTerms),
    /// Whether to repeat a call that was cut off, and may have had its effect.
    UnknownOutcome(Consent),
    Question {
        /// Present when an MCP server asks. Any decision then goes to the server, and the call goes on.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        inquiry: Option<Inquiry>,
    },
    Access(AccessRequest),
    /// Whether the run as a whole may go on.
    Budget(Pause),
    /// Whether an old thread may be erased with the only copy of a file. It belongs to no run.
    Erase,
}

/// What exactly the user agrees to. If any of it has changed when the call is to run, they are asked again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = CallConsent)]
pub struct Consent {
    /// The digest of the component, script or server's tool that would run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub callee: Option<Digest>,
    /// The files and folders as they were when the card was written.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expected: Vec<Expected>,
}

/// What approving a call covers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CallTerms {
    #[serde(flatten)]
    pub consent: Consent,
    /// How often the card was written anew because a file had changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<u32>,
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum AccessRequest {
    /// Approving grants `offer`, and lets out the request that was held back, if there is one.
    Grant {
        offer: ThreadGrant,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        disclosure: Option<Disclosure>,
    },
    /// The MCP server with this id wants a sign-in. Signing in there approves the card.
    SignIn { sign_in: String },
}

/// Why a whole run waits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
#[schema(as = RunPause)]
pub enum Pause {
    /// The run has reached a budget, and approving lets it spend this much more.
    Spent { allowance: Allowance },
    /// The run comes from a backup, and none of its calls may move until the user says so.
    Restored { restored: bool },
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
    pub fn new(subject: Subject, title: String) -> Self {
        Self {
            id: ApprovalId::random(),
            subject,
            call: None,
            tool: None,
            arguments: Payload::Json(serde_json::json!({})),
            card: Card { title, ..Card::default() },
            decisions: None,
            expires_at: None,
        }
    }

    /// A card that offers a folder or a host for one thread. The grant takes the card's id.
    pub fn offering(to: Option<PluginRef>, what: Grantable, disclosure: Option<Disclosure>, title: String) -> Self {
        let id = ApprovalId::random();
        let offer = ThreadGrant { id: id.clone(), to, what };
        Self { id, ..Self::new(Subject::Access(AccessRequest::Grant { offer, disclosure }), title) }
    }

    pub fn with_notes(mut self, notes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.card.notes.extend(notes.into_iter().map(Into::into));
        self
    }

    pub fn kind(&self) -> ApprovalKind {
        match self.subject {
            Subject::Call(_) => ApprovalKind::Call,
            Subject::UnknownOutcome(_) => ApprovalKind::UnknownOutcome,
            Subject::Question { .. } => ApprovalKind::Question,
            Subject::Access(_) => ApprovalKind::Access,
            Subject::Budget(_) => ApprovalKind::Budget,
            Subject::Erase => ApprovalKind::Erase,
        }
    }

    pub fn decisions(&self) -> &[DecisionKind] {
        self.decisions.as_deref().unwrap_or(self.kind().decisions())
    }

    pub fn terms(&self) -> Option<&CallTerms> {
        if let Subject::Call(terms) = &self.subject { Some(terms) } else { None }
    }

    pub fn revision(&self) -> u32 {
        self.terms().and_then(|it| it.revision).unwrap_or(0)
    }

    pub fn offer(&self) -> Option<&ThreadGrant> {
        if let Subject::Access(AccessRequest::Grant { offer, .. }) = &self.subject { Some(offer) } else { None }
    }

    pub fn inquiry(&self) -> Option<&Inquiry> {
        if let Subject::Question { inquiry } = &self.subject { inquiry.as_ref() } else { None }
    }

    pub fn disclosure(&self) -> Option<&Disclosure> {
        match &self.subject {
            Subject::Call(CallTerms { disclosure, .. }) | Subject::Access(AccessRequest::Grant { disclosure, .. }) => {
                disclosure.as_ref()
            }
            _ => None,
        }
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

impl Decision {
    pub fn plain(kind: DecisionKind) -> Self {
        Self { kind, arguments: None, message: None, always: false, expired: false }
    }
}
