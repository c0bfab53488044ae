//! What the data folder holds, and whether that is whole.

use std::collections::BTreeMap;

use calzone_core::{Digest, Result};
use rusqlite::Connection;

use crate::{Blobs, Store, all};

impl Store {
    /// By the name of the status.
    pub async fn count_threads(&self) -> Result<BTreeMap<String, u32>> {
        self.read(|db| {
            all(db, "SELECT status, count(*) FROM threads WHERE listed = 1 GROUP BY status", |row| {
                <(String, u32)>::try_from(row)
            })
        })
        .await
    }

    /// The first thing that is wrong in the database's pages.
    pub async fn damage(&self) -> Result<Option<String>> {
        self.read(damage).await
    }

    /// How many blobs are named and not there. No deletion may be under way.
    pub async fn lost_blobs(&self) -> Result<usize> {
        let blobs = self.blobs.clone();
        self.read(move |db| lost_blobs(db, &blobs)).await
    }

    /// In bytes, with its log.
    pub fn database_size(&self) -> u64 {
        let size = |ending: &str| self.file.with_extension(ending).metadata().map_or(0, |it| it.len());
        size("sqlite") + size("sqlite-wal")
    }
}

pub fn damage(db: &Connection) -> rusqlite::Result<Option<String>> {
    db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0)).map(|first: String| (first != "ok").then_some(first))
}

pub fn lost_blobs(db: &Connection, blobs: &Blobs) -> rusqlite::Result<usize> {
    let named: Vec<Digest> =
        all(db, "SELECT blob FROM thread_blobs UNION SELECT blob FROM plugin_blobs", |row| row.get(0).map(Digest))?;
    Ok(named.into_iter().filter(|blob| !blobs.has(*blob)).count())
}
