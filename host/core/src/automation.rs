//! A schedule or a webhook, and what it starts.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::manifest::key_matches;
use crate::{Access, Budget, Digest, Need, SecretSource, Status, ThreadId, limits};

/// The settings of an automation, as the user gives them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AutomationForm {
    #[serde(flatten)]
    #[schema(value_type = TriggerFields)]
    pub trigger: Trigger,
    /// The title of each thread that the automation starts. Defaults to the start of the prompt, or the skill's id.
    pub name: Option<String>,
    /// Defaults to true.
    pub enabled: Option<bool>,
    /// An automation has either a prompt or a `skill`.
    pub prompt: Option<String>,
    pub skill: Option<String>,
    pub input: Option<Value>,
    pub model: Option<String>,
    /// The budget of each run. A measure that is left out is taken from the settings.
    pub budget: Option<Budget>,
    /// Limits what the runs can access. If absent, they have the agent's full access.
    pub reach: Option<Ceiling>,
    /// If true, a run that has nothing to report stays out of Unread.
    pub quiet: Option<bool>,
}

/// What starts an automation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "TriggerFields", into = "TriggerFields")]
pub enum Trigger {
    Cron { cron: String, timezone: Option<String>, overlap: bool },
    Webhook { fixed_prompt: Option<bool>, per_minute: u32 },
}

/// A trigger as the API and the database spell it. Fields that belong to another kind are null.
#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct TriggerFields {
    pub kind: AutomationKind,
    /// Five fields, or six with the seconds first, or a word such as `@daily`.
    pub cron: Option<String>,
    /// An IANA time zone name. Defaults to the server's zone at the time when the automation is saved.
    pub timezone: Option<String>,
    /// If true, an occurrence starts even while the previous one is still running.
    pub overlap: Option<bool>,
    /// If true, a delivery can't bring a prompt of its own. Defaults to true for a webhook that has a prompt.
    pub fixed_prompt: Option<bool>,
    /// How many deliveries the webhook accepts in a minute.
    pub per_minute: Option<u32>,
}

impl TryFrom<TriggerFields> for Trigger {
    type Error = String;

    fn try_from(
        TriggerFields { kind, cron, timezone, overlap, fixed_prompt, per_minute }: TriggerFields,
    ) -> Result<Self, String> {
        let overlap = overlap == Some(true);
        match kind {
            AutomationKind::Cron if fixed_prompt == Some(true) || per_minute.is_some() => {
                Err("Only a webhook takes fixed_prompt and per_minute".into())
            }
            AutomationKind::Cron => Ok(Self::Cron { cron: cron.unwrap_or_default(), timezone, overlap }),
            AutomationKind::Webhook if cron.is_some() || timezone.is_some() || overlap => {
                Err("Only a schedule takes cron, timezone and overlap".into())
            }
            AutomationKind::Webhook => {
                Ok(Self::Webhook { fixed_prompt, per_minute: per_minute.unwrap_or(limits::DELIVERIES_PER_MINUTE) })
            }
        }
    }
}

impl From<Trigger> for TriggerFields {
    fn from(trigger: Trigger) -> Self {
        match trigger {
            Trigger::Cron { cron, timezone, overlap } => {
                Self { cron: Some(cron), timezone, overlap: Some(overlap), ..Self::default() }
            }
            Trigger::Webhook { fixed_prompt, per_minute } => {
                Self { kind: AutomationKind::Webhook, fixed_prompt, per_minute: Some(per_minute), ..Self::default() }
            }
        }
    }
}

impl AutomationForm {
    pub fn of(trigger: Trigger) -> Self {
        serde_json::from_value(serde_json::json!(trigger)).expect("all else may be left out")
    }

    pub fn is_enabled(&self) -> bool {
        self.enabled != Some(false)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum AutomationKind {
    #[default]
    Cron,
    Webhook,
}

/// The most that anything in a thread may reach. It grants nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Ceiling {
    /// The most access allowed to each folder, by the name of its grant.
    pub folders: BTreeMap<String, Access>,
    /// The allowed tools of plugins and servers, each a name or a prefix and `*`. Null allows all, and absent none.
    pub tools: Option<BTreeSet<String>>,
    /// The allowed skills, written in the same way as `tools`.
    pub skills: Option<BTreeSet<String>>,
    /// The most access allowed to the memories. If absent, they can't be used.
    pub memories: Option<Access>,
}

impl Default for Ceiling {
    fn default() -> Self {
        Self { folders: BTreeMap::new(), tools: Some(BTreeSet::new()), skills: Some(BTreeSet::new()), memories: None }
    }
}

impl Ceiling {
    /// Returns true if the ceiling excludes `need`, in which case no permanent grant would help.
    pub fn leaves_out(&self, need: &Need) -> bool {
        let lacks = |keys: &Option<BTreeSet<String>>, name: &str| {
            keys.as_ref().is_some_and(|keys| !keys.iter().any(|key| key_matches(key, name)))
        };
        match need {
            Need::Folder { name, access } => self.folders.get(name) < Some(access),
            Need::Memories { access } => self.memories < Some(*access),
            Need::Tool { name } => lacks(&self.tools, name),
            Need::Skill { name } => lacks(&self.skills, name),
            _ => false,
        }
    }
}

/// The limits that an automation sets for the whole life of a thread.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ThreadLimits {
    pub reach: Option<Ceiling>,
    pub budget: Budget,
    pub quiet: bool,
    /// The IANA time zone of the schedule. The thread is told dates and times in this zone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Schedule,
    /// One occurrence that replaces all the scheduled times that were missed.
    CatchUp,
    Webhook,
    Manual,
}

/// One occurrence of an automation. It is stored with its thread's first entries, so a crash leaves both or neither.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "cause", rename_all = "kebab-case")]
pub enum Firing {
    /// A schedule was due at `due`, and is due again at `next`.
    Schedule { due: Timestamp, next: Option<Timestamp> },
    /// Like `schedule`, but this one occurrence replaces all the times that were missed.
    CatchUp { due: Timestamp, next: Option<Timestamp> },
    /// A webhook was called. The digests are of the delivery's id, and of its signature if that was its only proof.
    Webhook { delivery: Option<Digest>, signature: Option<Digest> },
    /// The user started the automation by hand.
    Manual,
}

impl Firing {
    pub fn cause(&self) -> Cause {
        match self {
            Self::Schedule { .. } => Cause::Schedule,
            Self::CatchUp { .. } => Cause::CatchUp,
            Self::Webhook { .. } => Cause::Webhook,
            Self::Manual => Cause::Manual,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Occurrence {
    pub at: Timestamp,
    pub cause: Cause,
    pub due: Option<Timestamp>,
    /// Absent if the occurrence was skipped because the previous one was still running.
    pub thread: Option<ThreadId>,
    /// The status of the run that the occurrence started. Later runs in the same thread don't change it.
    pub status: Option<Status>,
    /// Whether the occurrence's thread has been erased.
    #[serde(default)]
    pub erased: bool,
}

/// Where to send notifications of what arrives in the inbox.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notifier {
    pub kind: NotifierKind,
    pub host: String,
    /// The full address is a secret, because anyone who has it can post there, and with ntfy can listen too.
    pub address: SecretSource,
    pub action: bool,
    pub unread: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum NotifierKind {
    Ntfy,
    Webhook,
}
