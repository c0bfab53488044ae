//! Deletes the threads that are past keeping.

use std::sync::Arc;
use std::time::Duration;

use calzone_core::{Code, Result, ThreadId, limits};
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use utoipa::ToSchema;

use crate::Engine;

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

    /// The user may go on with it, or pin it, at this very moment.
    async fn delete_if_still_old(self: &Arc<Self>, id: &ThreadId, before: Timestamp) -> Result<bool> {
        let thread = self.open(id).await?;
        let length = thread.read(|state| state.length);
        thread.synced_to(length).await?;
        let is_old = self.store.is_past_keeping(before, id.clone()).await?;
        let Some(listed) =
            thread.write(|pen| (is_old && pen.length == length).then(|| std::mem::take(&mut pen.listed)))
        else {
            return Ok(false);
        };
        self.store.delete(id.clone()).await.inspect_err(|_| thread.write(|pen| pen.listed = listed)).map(|()| true)
    }

    /// Gives how many it deleted.
    async fn delete_some_old(self: &Arc<Self>) -> Result<usize> {
        let Some(days) = self.registry().permits.preferences.retention_days else { return Ok(0) };
        let (_turn, before, mut deleted) = (self.deleting.lock().await, kept_since(days)?, Vec::new());
        for id in self.store.threads_past_keeping(before, AT_ONCE).await? {
            match self.delete_if_still_old(&id, before).await {
                Ok(is_deleted) => deleted.extend(is_deleted.then_some(id)),
                Err(error) => tracing::error!(thread = id.0, cause = %error, "An old thread can't be deleted."),
            }
        }
        let count = deleted.len();
        if count > 0 {
            tracing::info!(threads = count, days, "Old threads are deleted.");
            self.erase(deleted).await?;
        }
        Ok(count)
    }
}

pub async fn delete_old_threads(engine: Arc<Engine>) {
    loop {
        let deleted = engine.delete_some_old().await;
        if deleted.inspect_err(|error| tracing::error!(cause = %error, "Old threads can't be deleted.")).unwrap_or(0)
            == 0
        {
            let _ = tokio::time::timeout(LOOK_EVERY, engine.retention_set.notified()).await;
        }
    }
}
