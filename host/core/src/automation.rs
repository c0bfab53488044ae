//! A schedule or a webhook, and what it starts.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::manifest::key_matches;
use crate::{Access, Budget, Digest, Need, SecretSource, Status, ThreadId, limits};

/// All that the user says of an automation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AutomationForm {
    #[serde(flatten)]
    #[schema(value_type = TriggerFields)]
    pub trigger: Trigger,
    /// It is each thread's title. By default the start of the prompt, or the skill's id.
    pub name: Option<String>,
    /// By default true.
    pub enabled: Option<bool>,
    /// It has this or a `skill`.
    pub prompt: Option<String>,
    pub skill: Option<String>,
    pub input: Option<Value>,
    pub model: Option<String>,
    /// For each run. A measure that is left out is as in the settings.
    pub budget: Option<Budget>,
    /// Without one, its runs have all that the agent has.
    pub reach: Option<Ceiling>,
    /// A run that has nothing to report stays out of Unread.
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
    /// An IANA name. By default the server's zone, as it is when this is saved.
    pub timezone: Option<String>,
    /// An occurrence starts even while the last one runs.
    pub overlap: Option<bool>,
    /// A delivery can't bring a prompt of its own. By default true for a webhook that has a prompt.
    pub fixed_prompt: Option<bool>,
    /// How many deliveries it takes in a minute.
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
    /// By the name of the grant.
    pub folders: BTreeMap<String, Access>,
    /// Those of plugins and servers, each a name or the start of one and `*`. Null for all, and absent for none.
    pub tools: Option<BTreeSet<String>>,
    /// The same.
    pub skills: Option<BTreeSet<String>>,
    /// Absent for none.
    pub memories: Option<Access>,
}

impl Default for Ceiling {
    fn default() -> Self {
        Self { folders: BTreeMap::new(), tools: Some(BTreeSet::new()), skills: Some(BTreeSet::new()), memories: None }
    }
}

impl Ceiling {
    /// So that no lasting grant would help.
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

/// What an automation sets for a thread, for as long as that lasts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ThreadLimits {
    pub reach: Option<Ceiling>,
    pub budget: Budget,
    pub quiet: bool,
    /// A schedule's IANA name, in which the thread is told dates and times.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Schedule,
    /// It stands for every time that was missed.
    CatchUp,
    Webhook,
    Manual,
}

/// One occurrence. It is stored together with its thread's first entries, so a crash leaves both or neither.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "cause", rename_all = "kebab-case")]
pub enum Firing {
    /// A schedule was due at `due`, and is due again at `next`.
    Schedule { due: Timestamp, next: Option<Timestamp> },
    /// The same, standing for every time that was missed.
    CatchUp { due: Timestamp, next: Option<Timestamp> },
    /// With the digests of the id that the sender gave the delivery, and of its signature if that was its only proof.
    Webhook { delivery: Option<Digest>, signature: Option<Digest> },
    /// The user started it.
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
    /// Absent if it was skipped, because the last one still ran.
    pub thread: Option<ThreadId>,
    /// Of the run that it started. A later run in that thread doesn't change it.
    pub status: Option<Status>,
    /// Its thread has been erased.
    #[serde(default)]
    pub erased: bool,
}

/// Where to tell of what lands in the inbox.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notifier {
    pub kind: NotifierKind,
    pub host: String,
    /// Whoever has the whole address can post there, and with ntfy listen too.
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
