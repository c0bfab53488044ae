use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{FolderId, PlanProgress, Seq, ThreadId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Queue {
    #[default]
    All,
    Unread,
    Action,
    /// What is in the Trash is in no other queue.
    Trash,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Running,
    /// An approval is open, so the thread is in Action.
    Waiting,
    Sleeping,
    Done,
    Failed,
    Cancelled,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Waiting => "waiting",
            Self::Sleeping => "sleeping",
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
        }
    }

    pub fn has_ended(self) -> bool {
        matches!(self, Self::Done | Self::Failed | Self::Cancelled)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ThreadRow {
    pub id: ThreadId,
    pub title: String,
    pub status: Status,
    pub unread: bool,
    pub updated_at: Timestamp,
    /// One plain line: what it asks, why it failed, or else the last thing that was said.
    pub snippet: String,
    pub pinned: bool,
    pub folder: Option<FolderId>,
    /// Present while it is in the Trash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trashed_at: Option<Timestamp>,
    /// It sleeps until there is a model.
    pub needs_model: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<PlanProgress>,
    /// Where a search found it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hit: Option<Hit>,
}

/// A match in an entry, with a little of the text on each side.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Hit {
    pub seq: Seq,
    pub before: String,
    pub text: String,
    pub after: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ThreadPage {
    /// The pinned ones first, and then the newest. In a search, by their newest use of the rarest term.
    pub threads: Vec<ThreadRow>,
    /// In the whole queue. A search stops counting once it is past both 50 and the end of this page.
    pub total: u32,
    /// The cursor of the next page.
    pub next: Option<String>,
    /// The words of a search that begin too many others to find those, and were taken as whole words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub too_broad: Vec<String>,
}

/// Which threads to list.
#[derive(Clone, Debug)]
pub struct Selection {
    pub queue: Queue,
    pub folder: Option<FolderId>,
}

/// What the user changes about a thread's row. What is left out stays as it is.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Filing)]
pub struct ThreadUpdate {
    pub title: Option<String>,
    pub unread: Option<bool>,
    pub pinned: Option<bool>,
    /// True ends its run and moves it to the Trash. False brings it back.
    pub trashed: Option<bool>,
    /// Null takes the thread out of its folder.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<FolderId>)]
    pub folder: Option<Option<FolderId>>,
}

/// Tells a field that is null from one that is left out.
pub fn present<'de, D: serde::Deserializer<'de>, T: Deserialize<'de>>(value: D) -> Result<Option<T>, D::Error> {
    T::deserialize(value).map(Some)
}

/// How many threads each queue and folder holds.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Overview {
    pub all: u32,
    pub unread: u32,
    pub action: u32,
    #[serde(default)]
    pub trash: u32,
    /// By name.
    pub folders: Vec<InboxFolder>,
    /// Why work is paused, while the data folder takes no writes.
    pub trouble: Option<crate::Error>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct InboxFolder {
    pub id: FolderId,
    pub name: String,
    pub total: u32,
    pub unread: u32,
}
