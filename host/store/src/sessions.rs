//! The browsers that are signed in.

use calzone_core::{Digest, Result, SessionId};
use jiff::Timestamp;
use rusqlite::{Row, params};

use crate::{Store, timestamp};

#[derive(Clone)]
pub struct StoredSession {
    pub id: SessionId,
    /// Only a hash is stored, so that a copy of the database signs nobody in.
    pub proof: Digest,
    pub device: String,
    pub created_at: Timestamp,
}

impl Store {
    /// Lists the sessions, oldest first.
    pub async fn sessions(&self) -> Result<Vec<StoredSession>> {
        let session = |row: &Row<'_>| {
            Ok(StoredSession {
                id: SessionId(row.get(0)?),
                proof: Digest(row.get(1)?),
                device: row.get(2)?,
                created_at: timestamp(row.get(3)?)?,
            })
        };
        let sql = "SELECT id, proof, device, created_at FROM sessions ORDER BY rowid";
        self.read(move |db| db.prepare(sql)?.query_map([], session)?.collect()).await
    }

    /// Replaces all sessions. They are few and seldom change, so they are written whole.
    pub async fn set_sessions(&self, sessions: Vec<StoredSession>) -> Result<()> {
        self.rearrange(move |db| {
            db.execute("DELETE FROM sessions", [])?;
            for it in sessions {
                let row = params![it.id.0, it.proof.0, it.device, it.created_at.as_millisecond()];
                db.execute("INSERT INTO sessions VALUES (?, ?, ?, ?)", row)?;
            }
            Ok(Ok(()))
        })
        .await
    }
}
