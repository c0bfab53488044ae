//! Which threads are past keeping.

use calzone_core::{Result, ThreadId};
use jiff::Timestamp;

use crate::Store;

/// A thread that is unread, pinned or not finished stays, however old.
const PAST_KEEPING: &str = "FROM threads WHERE updated_at < ?1 AND status IN ('done', 'failed', 'cancelled') AND NOT pinned AND NOT (unread AND listed)";

impl Store {
    pub async fn threads_past_keeping(&self, before: Timestamp, most: u32) -> Result<Vec<ThreadId>> {
        let (sql, row) = (format!("SELECT id {PAST_KEEPING} LIMIT ?2"), (before.as_millisecond(), most));
        self.read(move |db| db.prepare(&sql)?.query_map(row, |row| row.get(0).map(ThreadId))?.collect()).await
    }

    pub async fn is_past_keeping(&self, before: Timestamp, id: ThreadId) -> Result<bool> {
        let (sql, row) = (format!("SELECT 1 {PAST_KEEPING} AND id = ?2"), (before.as_millisecond(), id.0));
        self.read(move |db| db.prepare_cached(&sql)?.exists(row)).await
    }

    /// Of those in the inbox.
    pub async fn count_past_keeping(&self, before: Timestamp) -> Result<u32> {
        let sql = format!("SELECT count(*) {PAST_KEEPING} AND listed");
        self.read(move |db| db.query_row(&sql, [before.as_millisecond()], |row| row.get(0))).await
    }
}
