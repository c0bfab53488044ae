//! Attachments between their upload and the message that names them.

use calzone_core::{Attachment, AttachmentId, Result, limits};
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};

use crate::{Store, all, json_at, to_json};

impl Store {
    /// Records an upload. The caller must have stored its blobs already.
    pub async fn add_upload(&self, it: Attachment) -> Result<()> {
        let add = move |db: &mut Connection| {
            let db = db.transaction()?;
            let now = Timestamp::now().as_millisecond();
            db.execute("INSERT INTO uploads VALUES (?, ?, ?)", params![it.id.0, to_json(&it)?, now])?;
            for blob in it.blobs() {
                db.execute("INSERT OR IGNORE INTO thread_blobs VALUES ('upload:' || ?, ?)", params![it.id.0, blob.0])?;
            }
            db.commit()
        };
        self.writer.run(add).await
    }

    pub async fn upload(&self, id: AttachmentId) -> Result<Option<Attachment>> {
        let sql = "SELECT attachment FROM uploads WHERE id = ?";
        self.read(move |db| db.prepare_cached(sql)?.query_row([id.0], |row| json_at(row, 0)).optional()).await
    }

    /// Drops the uploads that are too old or too many, leaving their blobs to the sweep. Returns true if any were.
    pub async fn drop_stale_uploads(&self) -> Result<bool> {
        let oldest = (Timestamp::now() - limits::UPLOAD_KEPT).as_millisecond();
        let newest = format!("SELECT id FROM uploads ORDER BY at DESC LIMIT {}", limits::UPLOADS);
        let sql = format!("SELECT id FROM uploads WHERE at < {oldest} OR id NOT IN ({newest})");
        let stale: Vec<AttachmentId> = self.read(move |db| all(db, &sql, |row| row.get(0).map(AttachmentId))).await?;
        if stale.is_empty() {
            return Ok(false);
        }
        self.drop_uploads(stale).await.map(|()| true)
    }

    pub async fn drop_uploads(&self, ids: Vec<AttachmentId>) -> Result<()> {
        let drop_all = move |db: &mut Connection| {
            let db = db.transaction()?;
            for id in &ids {
                let loosen =
                    "INSERT OR IGNORE INTO loose_blobs SELECT blob FROM thread_blobs WHERE thread = 'upload:' || ?";
                db.execute(loosen, [&id.0]).and_then(|_| forget(&db, id))?;
            }
            db.commit()
        };
        self.writer.run(drop_all).await
    }
}

/// Forgets an upload. Once a thread has the file, only that thread may keep its blobs, so that deleting it erases them.
pub fn forget(db: &Connection, id: &AttachmentId) -> rusqlite::Result<()> {
    db.execute("DELETE FROM thread_blobs WHERE thread = 'upload:' || ?", [&id.0])?;
    db.execute("DELETE FROM uploads WHERE id = ?", [&id.0]).map(drop)
}
