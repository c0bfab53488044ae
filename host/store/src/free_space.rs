//! Checks whether the data folder can be written, and says what to tell the user if not.

use std::path::Path;

use calzone_core::{Error, Result, err, limits};
use rusqlite::{Connection, ErrorCode};

use crate::Store;

impl Store {
    /// Returns the reason while the journal can't be written. All work waits during that time.
    pub fn trouble(&self) -> Option<Error> {
        self.writer.trouble.borrow().clone()
    }

    pub async fn until_writable(&self) {
        let _ = self.writer.trouble.clone().wait_for(Option::is_none).await;
    }

    pub async fn until_trouble(&self) -> Error {
        let found = self.writer.trouble.clone().wait_for(Option::is_some).await.ok().and_then(|it| it.clone());
        found.unwrap_or_else(|| Error::internal("The journal's writer has ended."))
    }

    /// Call this before an effect that precedes its entry. It also detects a full disk that no write has hit yet.
    pub fn require_free_space(&self) -> Result<()> {
        self.trouble().map_or_else(|| require(self.file.parent().unwrap_or(&self.file)), Err)
    }

    pub async fn try_a_write(&self) -> Result<()> {
        self.require_free_space()?;
        self.writer.run(|db| probe(db)).await
    }
}

/// Returns the free space in bytes, as `df` reports it.
pub fn free_space(folder: &Path) -> Option<u64> {
    disk_of(folder).map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// Returns nothing if the file system doesn't count its blocks.
fn disk_of(folder: &Path) -> Option<rustix::fs::StatVfs> {
    rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)
}

/// Fails if the disk is nearly full. SQLite could go on in its existing log for a while, but effects would fail.
pub fn require(folder: &Path) -> Result<()> {
    // Some blocks are kept for root.
    let ours =
        |disk: &rustix::fs::StatVfs| if rustix::process::geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
    match disk_of(folder).is_some_and(|disk| ours(&disk).saturating_mul(disk.f_frsize) < limits::LEAST_FREE_SPACE.0) {
        true => Err(full()),
        false => Ok(()),
    }
}

/// Tests the database with a write that is larger than most, and leaves nothing behind.
pub fn probe(db: &Connection) -> rusqlite::Result<()> {
    db.execute_batch(
        "INSERT OR REPLACE INTO settings VALUES ('probe', hex(zeroblob(32768)));
         DELETE FROM settings WHERE name = 'probe';",
    )
}

/// Returns the error for the user if this failure may be temporary, or nothing if trying again would not help.
pub fn temporary_error(error: &rusqlite::Error) -> Option<Error> {
    let hint = match error.sqlite_error_code()? {
        ErrorCode::DiskFull => return Some(full()),
        ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked => "Close the program that has calzone.sqlite open.",
        ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied | ErrorCode::SystemIoFailure => {
            "Check the disk, quota and permissions of the data folder."
        }
        _ => return None,
    };
    let error = err!(Unwritable, "Work is paused, because the database can't be written: {error}.");
    Some(error.hint(format!("{hint} Work then goes on by itself.")))
}

fn full() -> Error {
    let error = err!(Unwritable, "Work is paused, because the disk of the data folder is full.");
    error.hint("Free some space, and it goes on by itself. The folder cache in there may be deleted.")
}
