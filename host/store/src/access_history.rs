//! The record of every change to grants, plugins, skills and servers.
//!
//! The registry describes the current access as sentences. The store compares those with the ones that it was last
//! given, so an edit that was made on disk while the server was down is recorded too.

use std::collections::BTreeMap;

use calzone_core::{Digest, Result, limits};
use jiff::Timestamp;
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Store, all, json_at, setting, timestamp, to_json};

/// Sentences that describe the current access, each with a digest of the details it omits, such as a skill's text.
pub type Statements = BTreeMap<String, Digest>;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct AccessChange {
    pub at: Timestamp,
    pub change: AccessChangeKind,
    /// A sentence that became true, stopped being true, or describes something that was edited.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum AccessChangeKind {
    Added,
    Changed,
    Removed,
}

impl Store {
    /// Returns the newest change first.
    pub async fn access_history(&self) -> Result<Vec<AccessChange>> {
        let row = |row: &Row<'_>| {
            Ok(AccessChange { at: timestamp(row.get(0)?)?, change: json_at(row, 1)?, text: row.get(2)? })
        };
        self.read(move |db| all(db, "SELECT at, change, text FROM access_history ORDER BY number DESC", row)).await
    }

    /// Records a change that was made on the disk. [`Store::set_config`] records its own, in the same transaction.
    pub async fn record_access(&self, now: Statements) -> Result<()> {
        if self.read(|db| setting::<Option<Statements>>(db, "statements")).await?.as_ref() == Some(&now) {
            return Ok(());
        }
        self.rearrange(move |db| record(db, &now).map(Ok)).await
    }
}

pub fn record(db: &Connection, now: &Statements) -> rusqlite::Result<()> {
    // The first record is only a baseline, so what the data folder already held is not reported as a change.
    let before = setting::<Option<Statements>>(db, "statements")?.unwrap_or_else(|| now.clone());
    let removed = before.keys().filter(|text| !now.contains_key(*text)).map(|text| (AccessChangeKind::Removed, text));
    let different = now.iter().filter(|(text, digest)| before.get(*text) != Some(digest)).map(|(text, _)| {
        (if before.contains_key(text) { AccessChangeKind::Changed } else { AccessChangeKind::Added }, text)
    });
    for (change, text) in removed.chain(different) {
        let row = params![Timestamp::now().as_millisecond(), to_json(&change)?, text];
        db.execute("INSERT INTO access_history VALUES (NULL, ?, ?, ?)", row)?;
    }
    let sql = "DELETE FROM access_history WHERE number <= (SELECT max(number) FROM access_history) - ?";
    db.execute(sql, [limits::ACCESS_CHANGES])?;
    db.execute("INSERT OR REPLACE INTO settings VALUES ('statements', ?)", [to_json(now)?]).map(drop)
}
