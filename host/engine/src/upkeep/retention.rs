//! Erases the threads that are past keeping, or whose time in the Trash is over.

use std::sync::Arc;
use std::time::Duration;

use calzone_core::{
    Approval, ApprovalId, ApprovalKind, Code, Decision, DecisionKind, Event, Filing, Result, ThreadId, limits,
};
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use utoipa::ToSchema;

use crate::Engine;
use crate::changes::{OnlyCopy, name_copies};
use crate::open_thread::Pen;

const LOOK_EVERY: Duration = Duration::from_secs(3600);
/// The user's own deletions and forks wait for this many at most.
const AT_ONCE: u32 = 100;

#[derive(Serialize, ToSchema)]
pub struct Storage {
    pub database_bytes: u64,
    /// On the disk of the data folder.
    pub free_bytes: Option<u64>,
    /// How many threads a retention of the `days` that were asked about would delete now.
    pub would_delete: Option<u32>,
}

pub fn kept_since(days: u32) -> Result<Timestamp> {
    match (1..=limits::RETENTION_DAYS).contains(&days) {
        true => Ok(Timestamp::now() - SignedDuration::from_hours(24 * i64::from(days))),
        false => {
            Err(Code::Invalid
                .because(format!("Threads are kept from 1 to {} days, or for ever.", limits::RETENTION_DAYS)))
        }
    }
}

impl Engine {
    pub async fn storage(&self, days: Option<u32>) -> Result<Storage> {
        let would_delete = match days {
            Some(days) => Some(self.store.count_past_keeping(kept_since(days)?).await?),
            None => None,
        };
        Ok(Storage {
            database_bytes: self.store.database_size(),
            free_bytes: calzone_store::free_space(&self.home),
            would_delete,
        })
    }

    /// The user may go on with it, or pin it, at this very moment. One that holds the only copy of a deleted file asks instead.
    async fn delete_if_still_old(self: &Arc<Self>, id: &ThreadId, kept_since: Option<Timestamp>) -> Result<bool> {
        let thread = self.open(id).await?;
        let (length, is_listed) = thread.read(|state| (state.length, state.listed));
        thread.synced_to(length).await?;
        let mut copies = self.only_copies(id).await?;
        copies.retain(|it| it.deleted);
        if !self.store.is_past_keeping(kept_since, id.clone()).await? {
            return Ok(false);
        } else if !copies.is_empty() && !is_listed {
            // A direct call has no row to ask in, so it is kept.
            return self.file(id, Filing { pinned: Some(true), ..Filing::default() }).await.map(|()| false);
        }
        let listed = thread.write(|pen| {
            let is_as_it_was = pen.length == length;
            if is_as_it_was && !copies.is_empty() {
                pen.put_for_run(Event::Approval { approval: Box::new(erasure_card(&copies)) });
            }
            (is_as_it_was && copies.is_empty()).then(|| std::mem::take(&mut pen.listed))
        });
        let Some(listed) = listed else { return thread.synced().await.map(|()| false) };
        self.store.delete(id.clone()).await.inspect_err(|_| thread.write(|pen| pen.listed = listed)).map(|()| true)
    }

    /// Gives whether the card was still open.
    pub(crate) async fn decide_erasure(
        self: &Arc<Self>,
        id: &ThreadId,
        card: &ApprovalId,
        decision: DecisionKind,
    ) -> Result<bool> {
        let thread = self.open(id).await?;
        if thread.read(|state| state.asks_to_erase.as_ref() != Some(card)) {
            return Ok(false);
        } else if decision == DecisionKind::Approve {
            return self.delete(id.clone(), true).await.map(|()| true);
        }
        thread.write(keep_thread);
        thread.synced().await.map(|()| true)
    }

    /// Gives whether there may be more.
    async fn delete_some_old(self: &Arc<Self>) -> Result<bool> {
        let days = self.registry().permits.preferences.retention_days;
        let (_turn, kept_since) = (self.deleting.lock().await, days.map(kept_since).transpose()?);
        let (mut deleted, mut handled) = (Vec::new(), 0);
        for id in self.store.threads_past_keeping(kept_since, AT_ONCE).await? {
            match self.delete_if_still_old(&id, kept_since).await {
                Ok(is_deleted) => {
                    deleted.extend(is_deleted.then_some(id));
                    handled += 1;
                }
                Err(error) => tracing::error!(thread = id.0, cause = %error, "An old thread can't be deleted."),
            }
        }
        let count = deleted.len();
        if count > 0 {
            tracing::info!(threads = count, days, "Old threads are deleted.");
            self.erase(deleted).await?;
        }
        Ok(count > 0 || handled == AT_ONCE)
    }
}

fn erasure_card(copies: &[OnlyCopy]) -> Approval {
    let files = if copies.len() == 1 { "a file".to_owned() } else { format!("{} files", copies.len()) };
    let title = format!("This old thread holds the only copy of {files} that it deleted. Erase it for good?");
    let mut approval = Approval::new(ApprovalKind::Erase, title);
    approval.card.notes = vec![
        format!("Erasing it loses {}.", name_copies(copies)),
        "Undo brings back what it deleted. If you keep the thread, it is pinned, and stays until you delete it.".into(),
    ];
    approval
}

/// Answers an open question whether to erase the thread with a no.
pub fn keep_thread(pen: &mut Pen<'_>) {
    if let Some(approval) = pen.asks_to_erase.clone() {
        let decision =
            Decision { kind: DecisionKind::Reject, arguments: None, message: None, always: false, expired: false };
        pen.put_for_run(Event::Decision { approval, decision });
    }
}

pub async fn delete_old_threads(engine: Arc<Engine>) {
    loop {
        let has_more = engine.delete_some_old().await;
        if !has_more
            .inspect_err(|error| tracing::error!(cause = %error, "Old threads can't be deleted."))
            .unwrap_or(false)
        {
            let _ = tokio::time::timeout(LOOK_EVERY, engine.retention_set.notified()).await;
        }
    }
}
