//! Entries as rows.

use calzone_core::{CallId, Digest, Entry, Event, Recorded, Result, RunId, Seq, ThreadId};
use rusqlite::{Connection, Row, params};

use crate::{Store, json_at, timestamp, to_json, unreadable};

/// The format of the `event` column.
const VERSION: u32 = 1;
const SELECT: &str = "SELECT seq, thread, run, parent, principal, at, event FROM entries";

impl Store {
    /// Returns up to `most` entries that follow `after`, from one thread or from all, oldest first.
    pub async fn entries(&self, thread: Option<ThreadId>, after: Seq, most: u32) -> Result<Vec<Recorded>> {
        self.read(move |db| page(db, thread.as_ref(), after, most)).await
    }

    pub async fn thread_names_blob(&self, thread: ThreadId, blob: Digest) -> Result<bool> {
        let sql = "SELECT 1 FROM thread_blobs WHERE thread = ? AND blob = ?";
        self.read(move |db| db.prepare_cached(sql)?.exists(params![thread.0, blob.0])).await
    }
}

pub fn page(db: &Connection, thread: Option<&ThreadId>, after: Seq, most: u32) -> rusqlite::Result<Vec<Recorded>> {
    let of_thread = if thread.is_some() { "thread = ?1" } else { "?1 IS NULL" };
    let sql = format!("{SELECT} WHERE {of_thread} AND seq > ?2 ORDER BY seq LIMIT ?3");
    db.prepare_cached(&sql)?.query_map(params![thread.map(|id| &id.0), after.0, most], recorded)?.collect()
}

pub fn insert(db: &Connection, thread: &ThreadId, entry: &Entry) -> rusqlite::Result<Seq> {
    let sql = "INSERT INTO entries (thread, run, parent, principal, at, version, event) VALUES (?, ?, ?, ?, ?, ?, ?)";
    let row = params![
        thread.0,
        entry.run.0,
        entry.parent.map(|call| call.0),
        entry.principal.to_string(),
        entry.at.as_millisecond(),
        VERSION,
        to_json(&entry.event)?,
    ];
    db.prepare_cached(sql)?.insert(row).map(Seq)
}

pub fn newest(db: &Connection) -> rusqlite::Result<Seq> {
    db.query_row("SELECT coalesce(max(seq), 0) FROM entries", [], |row| row.get(0)).map(Seq)
}

pub fn event_at(db: &Connection, seq: i64) -> rusqlite::Result<Event> {
    let mut query = db.prepare_cached(&format!("{SELECT} WHERE seq = ?"))?;
    Ok(query.query_row([seq], recorded)?.entry.event)
}

fn recorded(row: &Row<'_>) -> rusqlite::Result<Recorded> {
    let entry = Entry {
        run: RunId(row.get(2)?),
        parent: row.get::<_, Option<u32>>(3)?.map(CallId),
        principal: row.get::<_, String>(4)?.try_into().map_err(unreadable)?,
        at: timestamp(row.get(5)?)?,
        event: json_at(row, 6)?,
    };
    Ok(Recorded { seq: Seq(row.get(0)?), thread: ThreadId(row.get(1)?), entry })
}
