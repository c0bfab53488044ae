//! Opening connections, and migrations.

use std::path::Path;

use calzone_core::{Code, Result};
use rusqlite::{Connection, OpenFlags};

/// `user_version` counts how many of these have run. A released one is never edited.
const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/1.sql"),
    include_str!("../migrations/2.sql"),
    include_str!("../migrations/3.sql"),
    include_str!("../migrations/4.sql"),
    include_str!("../migrations/5.sql"),
    include_str!("../migrations/6.sql"),
];
/// The snippets and the search index of a database older than this are built from its journal.
const SEARCHABLE_SINCE: usize = 2;

pub fn open(file: &Path) -> Result<Connection> {
    let unusable = |error| {
        let error = Code::Unavailable.because(format!("{} can't be opened: {error}.", file.display()));
        error.hint("Restore it from a backup, or set CALZONE_HOME to another folder.")
    };
    // Through a connection that can't write, so that a newer database is left as it is.
    let version = match file.exists() {
        true => reader(file).and_then(|db| version(&db)).map_err(unusable)?,
        false => 0,
    };
    if version > MIGRATIONS.len() {
        let (file, known) = (file.display(), MIGRATIONS.len());
        let message =
            format!("{file} is from a newer Calzone: its format is {version}, and this release reads up to {known}.");
        return Err(Code::Unavailable.because(message).hint("Upgrade Calzone. The database was not changed."));
    }
    migrate(file, version).map_err(unusable)
}

fn version(db: &Connection) -> rusqlite::Result<usize> {
    db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).map(|it| it as usize)
}

fn migrate(file: &Path, version: usize) -> rusqlite::Result<Connection> {
    let mut db = Connection::open(file)?;
    db.execute_batch(
        "PRAGMA journal_mode = WAL;
         PRAGMA synchronous = FULL;
         PRAGMA fullfsync = ON;
         PRAGMA secure_delete = ON;
         PRAGMA journal_size_limit = 16777216;",
    )?;
    db.set_prepared_statement_cache_capacity(64);
    if version < MIGRATIONS.len() {
        let transaction = db.transaction()?;
        MIGRATIONS[version..].iter().try_for_each(|migration| transaction.execute_batch(migration))?;
        if version < SEARCHABLE_SINCE {
            crate::projection::catch_up(&transaction)?;
        }
        transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
        transaction.commit()?;
    }
    Ok(db)
}

pub fn reader(file: &Path) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let db = Connection::open_with_flags(file, flags)?;
    // In KiB. The rows of a few common words overflow the usual 2 MB.
    db.pragma_update(None, "cache_size", -8192).map(|()| db)
}
