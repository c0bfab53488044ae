//! What each automation that watches a folder or a mailbox has seen.

use calzone_core::{AutomationId, Change, Entry, Item, Result, ThreadId};
use jiff::Timestamp;
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};

use crate::{Store, json_at, timestamp, to_json};

const PUT: &str = "INSERT OR REPLACE INTO watched_items VALUES (?, ?, ?, ?, ?)";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// A folder or an account whose earlier contents have been recorded, so that anything else in it is new.
    Source,
    Seen,
    /// A file that was seen and is no longer there.
    Gone,
    /// A path that one of the automation's own runs is writing.
    Own,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Watched {
    pub role: Role,
    pub item: Item,
    pub at: Timestamp,
}

impl Store {
    pub async fn watched(&self, id: AutomationId) -> Result<Vec<Watched>> {
        let row = |row: &Row<'_>| {
            let item = Item { key: row.get(1)?, stamp: row.get(2)? };
            Ok(Watched { role: json_at(row, 0)?, item, at: timestamp(row.get(3)?)? })
        };
        let sql = "SELECT role, key, stamp, at FROM watched_items WHERE automation = ?";
        self.read(move |db| db.prepare_cached(sql)?.query_map([id.0], row)?.collect()).await
    }

    /// Lists the automations that watch a folder and have had a run at work at any time from `since` on.
    pub async fn folder_watchers_at_work(&self, since: Timestamp) -> Result<Vec<AutomationId>> {
        let sql = "SELECT id FROM automations WHERE form ->> 'kind' = 'folder' AND EXISTS (
            SELECT 1 FROM occurrences JOIN threads ON threads.id = thread WHERE automation = automations.id
                AND (outcome IS NULL AND status != 'waiting' OR updated_at >= ?))";
        let id = |row: &Row<'_>| row.get(0).map(AutomationId);
        self.read(move |db| db.prepare_cached(sql)?.query_map([since.as_millisecond()], id)?.collect()).await
    }

    pub async fn update_watched(&self, id: AutomationId, removed: Vec<Watched>, added: Vec<Watched>) -> Result<()> {
        if removed.is_empty() && added.is_empty() {
            return Ok(());
        }
        let update = move |db: &mut Connection| {
            let db = db.transaction()?;
            for Watched { role, item, .. } in removed {
                let sql = "DELETE FROM watched_items WHERE automation = ? AND role = ? AND key = ?";
                db.prepare_cached(sql)?.execute(params![id.0, to_json(&role)?, item.key])?;
            }
            added.iter().try_for_each(|it| put(&db, &id, it.role, &it.item, it.at))?;
            db.commit()
        };
        self.writer.run(update).await
    }
}

pub fn put(db: &Connection, id: &AutomationId, role: Role, item: &Item, at: Timestamp) -> rusqlite::Result<()> {
    db.prepare_cached(PUT)?.execute(params![id.0, to_json(&role)?, item.key, item.stamp, at.as_millisecond()]).map(drop)
}

/// Records a change that a thread of a folder's automation is about to make, so that the change starts no run.
pub fn note_change(db: &Connection, thread: &ThreadId, entry: &Entry) -> rusqlite::Result<()> {
    let Some(change) = entry.event.change().filter(|it| it.target().is_the_users()) else { return Ok(()) };
    let sql = "SELECT id FROM occurrences JOIN automations ON id = automation WHERE thread = ? AND form ->> 'kind' = 'folder'";
    let mut watchers = db.prepare_cached(sql)?;
    for id in watchers.query_map([&thread.0], |row| row.get(0).map(AutomationId))? {
        let id = id?;
        // The next look may already find another file under a name that the run has freed.
        if let Change::Move { from: left, .. } | Change::Delete { at: left, .. } = change {
            let at_the_path = "automation = ?1 AND role = ?2 AND key = ?3";
            let gone = format!("UPDATE OR REPLACE watched_items SET role = ?4, at = ?5 WHERE {at_the_path}");
            let at = entry.at.as_millisecond();
            db.execute(&gone, params![id.0, to_json(&Role::Seen)?, left.host, to_json(&Role::Gone)?, at])?;
            let unmark = format!("DELETE FROM watched_items WHERE {at_the_path}");
            db.execute(&unmark, params![id.0, to_json(&Role::Own)?, left.host])?;
        }
        if let Change::Write { at: made, .. } | Change::Move { to: made, .. } = change {
            put(db, &id, Role::Own, &Item { key: made.host.clone(), stamp: String::new() }, entry.at)?;
        }
    }
    Ok(())
}
