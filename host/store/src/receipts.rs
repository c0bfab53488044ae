//! The first answer to each request that had an `Idempotency-Key`.

use calzone_core::{Digest, Receipt, RequestKey, Result, limits};
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, params};

use crate::{Store, json_at, to_json};

impl Store {
    pub async fn receipt(&self, key: Digest) -> Result<Option<Receipt>> {
        let sql = "SELECT request, answer FROM answered_requests WHERE key = ?";
        let receipt = move |row: &Row<'_>| {
            let of = RequestKey { key, request: Digest(row.get(0)?) };
            Ok(Receipt { of, answer: json_at(row, 1)? })
        };
        self.read(move |db| db.prepare_cached(sql)?.query_row([key.0], receipt).optional()).await
    }
}

/// Stores a receipt. It is deleted together with `owner`, which is the id of a thread or an automation.
pub fn record(db: &Connection, owner: &str, Receipt { of, answer }: &Receipt) -> rusqlite::Result<()> {
    let now = Timestamp::now();
    db.prepare_cached("DELETE FROM answered_requests WHERE at < ?")?
        .execute([(now - limits::RECEIPT_KEPT).as_millisecond()])?;
    let row = params![of.key.0, of.request.0, owner, to_json(answer)?, now.as_millisecond()];
    db.prepare_cached("INSERT OR IGNORE INTO answered_requests VALUES (?, ?, ?, ?, ?)")?.execute(row).map(drop)
}
