//! What clients read. All of it comes from the disk, so it is never ahead of what would survive a crash.

use std::sync::Arc;

use calzone_core::{
    Approval, ApprovalId, ApprovalKind, Card, Code, DecisionKind, Queue, Recorded, Result, Seq, ThreadId, ThreadPage,
    ThreadRow, limits, text,
};
use calzone_store::{StoredApproval, StoredThread};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::{broadcast, watch};
use utoipa::ToSchema;

use crate::open_thread::no_such_thread;
use crate::{Delta, Engine};

const DEFAULT_PAGE: u32 = 50;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ThreadView {
    #[serde(flatten)]
    pub row: ThreadRow,
    /// The text of the last answer.
    pub reply: Option<String>,
    /// Why the last run failed, and what to do.
    pub error: Option<String>,
    /// When its first timer runs out.
    pub wakes_at: Option<Timestamp>,
    /// The open ones, those of its scripts and skills included.
    pub approvals: Vec<ApprovalView>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ApprovalView {
    pub id: ApprovalId,
    pub thread: ThreadId,
    pub kind: ApprovalKind,
    pub tool: Option<String>,
    pub arguments: Value,
    pub decisions: Vec<DecisionKind>,
    #[serde(flatten)]
    pub card: Card,
}

impl Engine {
    pub async fn threads(&self, queue: Queue, words: &str, cursor: &str, most: Option<u32>) -> Result<ThreadPage> {
        let most = most.unwrap_or(DEFAULT_PAGE);
        if !(1..=limits::PAGE_THREADS).contains(&most) {
            return Err(Code::Invalid.because(format!("The limit must be from 1 to {}.", limits::PAGE_THREADS)));
        }
        let foreign = |_| {
            Code::Invalid.because("The cursor is not one that this server gave out.").hint("Pass the last page's next.")
        };
        let cursor = (!cursor.is_empty()).then(|| cursor.parse().map_err(foreign)).transpose()?;
        self.store.threads(queue, words.trim().to_owned(), cursor, most).await
    }

    pub async fn thread(&self, id: &ThreadId) -> Result<ThreadView> {
        let stored = self.store.thread(id.clone()).await?.ok_or_else(|| no_such_thread(id))?;
        let StoredThread { row, reply, error, wakes_at, approvals: open } = stored;
        let mut approvals = Vec::new();
        for approval in open {
            approvals.push(self.view(id.clone(), approval).await?);
        }
        Ok(ThreadView { row, reply, error, wakes_at, approvals })
    }

    /// Open or not.
    pub async fn approval(&self, id: &ApprovalId) -> Result<ApprovalView> {
        let StoredApproval { thread, approval, .. } = self.stored_approval(id).await?;
        self.view(thread, approval).await
    }

    pub async fn set_unread(&self, id: &ThreadId, unread: bool) -> Result<()> {
        self.store.set_unread(id.clone(), unread).await?.then_some(()).ok_or_else(|| no_such_thread(id))
    }

    /// Up to `most` entries that follow `after`, of one thread or of all.
    pub async fn entries(&self, thread: Option<ThreadId>, after: Seq, most: u32) -> Result<Vec<Recorded>> {
        self.store.entries(thread, after, most).await
    }

    /// The sequence number of the newest entry.
    pub fn newest(&self) -> watch::Receiver<Seq> {
        self.store.newest()
    }

    pub fn deltas(&self) -> broadcast::Receiver<Arc<Delta>> {
        self.deltas.subscribe()
    }

    pub(crate) async fn stored_approval(&self, id: &ApprovalId) -> Result<StoredApproval> {
        let missing = || {
            Code::NotFound
                .because(format!("There is no approval {}.", text::line(&id.0, 60)))
                .hint("List them with: calzone inbox --action")
        };
        self.store.approval(id.clone()).await?.ok_or_else(missing)
    }

    async fn view(
        &self,
        thread: ThreadId,
        Approval { id, kind, tool, arguments, card, .. }: Approval,
    ) -> Result<ApprovalView> {
        let (arguments, decisions) = (self.fetch(&arguments).await?, kind.decisions().to_vec());
        Ok(ApprovalView { id, thread, kind, tool, arguments, decisions, card })
    }
}
