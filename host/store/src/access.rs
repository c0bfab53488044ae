//! Queries across threads: the access that was used or denied, thread grants, and expired approvals.

use calzone_core::{ApprovalId, InstallationId, Need, Result, ThreadGrant, ThreadId};
use jiff::Timestamp;
use rusqlite::Row;

use crate::{Store, all, json_at, timestamp};

/// The limit is per holder, so that one plugin that tries everything can't crowd out the others.
const MOST_PER_HOLDER: u32 = 200;

pub struct StoredUse {
    /// The plugin that used the access, or nothing for the main agent.
    pub holder: Option<InstallationId>,
    pub need: Need,
    pub denied: bool,
    pub threads: u32,
    pub last_at: Timestamp,
    /// Absent if the last use was in a direct call.
    pub last_thread: Option<ThreadId>,
}

impl Store {
    /// Lists the access that was used or denied in one thread, or in all threads, newest first.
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

    /// Lists every thread grant with its thread's id and title, newest first.
    pub async fn thread_grants(&self) -> Result<Vec<(ThreadId, String, ThreadGrant)>> {
        let sql = "SELECT thread, title, loan FROM loans JOIN threads ON threads.id = thread ORDER BY loans.rowid DESC";
        self.read(|db| all(db, sql, |row| Ok((ThreadId(row.get(0)?), row.get(1)?, json_at(row, 2)?)))).await
    }

    /// Returns the open approvals that have expired, and the time when the next one will.
    pub async fn expired_approvals(&self, now: Timestamp) -> Result<(Vec<ApprovalId>, Option<Timestamp>)> {
        self.due("(SELECT * FROM approvals WHERE open)", "expires_at", now, ApprovalId).await
    }
}

fn stored_use(row: &Row<'_>) -> rusqlite::Result<StoredUse> {
    Ok(StoredUse {
        holder: Some(InstallationId(row.get(0)?)).filter(|id| !id.0.is_empty()),
        need: json_at(row, 1)?,
        denied: row.get(2)?,
        threads: row.get(3)?,
        last_at: timestamp(row.get(4)?)?,
        last_thread: row.get::<_, Option<String>>(5)?.map(ThreadId),
    })
}
