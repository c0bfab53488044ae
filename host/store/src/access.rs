//! What was used, denied and lent, across threads, and the approvals that run out.

use calzone_core::{ApprovalId, InstallationId, Need, Result, ThreadGrant, ThreadId};
use jiff::Timestamp;
use rusqlite::Row;

use crate::{Store, all, from_json, timestamp};

/// For each holder, so that one which tries everything can't crowd out the others.
const MOST_PER_HOLDER: u32 = 200;

pub struct StoredUse {
    /// Absent for the main agent.
    pub holder: Option<InstallationId>,
    pub need: Need,
    pub denied: bool,
    pub threads: u32,
    pub last_at: Timestamp,
    /// Absent if that was a direct call.
    pub last_thread: Option<ThreadId>,
}

impl Store {
    /// Of one thread or of all, newest first.
    pub async fn uses(&self, thread: Option<ThreadId>) -> Result<Vec<StoredUse>> {
        let of_thread = if thread.is_some() { "thread = ?1" } else { "?1 IS NULL" };
        // With max(), SQLite takes a bare column from the row that holds the maximum.
        let sql = format!(
            "SELECT holder, need, denied, count, last, (SELECT id FROM threads WHERE id = thread AND listed)
             FROM (SELECT *, row_number() OVER (PARTITION BY holder, denied ORDER BY last DESC) AS rank
                   FROM (SELECT holder, need, denied, count(*) AS count, max(at) AS last, thread
                         FROM reached WHERE {of_thread} GROUP BY holder, need, denied))
             WHERE rank <= {MOST_PER_HOLDER} ORDER BY last DESC"
        );
        self.read(move |db| db.prepare_cached(&sql)?.query_map([thread.map(|id| id.0)], stored_use)?.collect()).await
    }

    /// Each with its thread and that thread's title, newest first.
    pub async fn thread_grants(&self) -> Result<Vec<(ThreadId, String, ThreadGrant)>> {
        let sql = "SELECT thread, title, loan FROM loans JOIN threads ON threads.id = thread ORDER BY loans.rowid DESC";
        self.read(|db| {
            all(db, sql, |row| Ok((ThreadId(row.get(0)?), row.get(1)?, from_json(row.get_ref(2)?.as_str()?)?)))
        })
        .await
    }

    /// The open approvals that have run out, and when the next one will.
    pub async fn expired_approvals(&self, now: Timestamp) -> Result<(Vec<ApprovalId>, Option<Timestamp>)> {
        self.due("(SELECT * FROM approvals WHERE open)", "expires_at", now, ApprovalId).await
    }
}

fn stored_use(row: &Row<'_>) -> rusqlite::Result<StoredUse> {
    Ok(StoredUse {
        holder: Some(InstallationId(row.get(0)?)).filter(|id| !id.0.is_empty()),
        need: from_json(row.get_ref(1)?.as_str()?)?,
        denied: row.get(2)?,
        threads: row.get(3)?,
        last_at: timestamp(row.get(4)?)?,
        last_thread: row.get::<_, Option<String>>(5)?.map(ThreadId),
    })
}
