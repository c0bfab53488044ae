//! The one table of Pizza Bot's database that is imported.

use std::path::Path;

use calzone_core::{Result, err, limits};
use rusqlite::{Connection, Row};

pub struct Trigger {
    pub id: String,
    pub kind: String,
    pub prompt: Option<String>,
    pub enabled: bool,
    pub cron: Option<String>,
    pub timezone: Option<String>,
}

/// Reads the triggers from a copy of the database, since even a reader leaves files beside one that has a write-ahead
/// log. This function blocks.
pub fn triggers(file: &Path, temp_parent: &Path) -> Result<Vec<Trigger>> {
    let read = || -> Result<Vec<Trigger>, Box<dyn std::error::Error>> {
        let folder = tempfile::tempdir_in(temp_parent)?;
        for ending in ["", "-wal"] {
            let mut part = file.as_os_str().to_owned();
            part.push(ending);
            if Path::new(&part).is_file() {
                std::fs::copy(part, folder.path().join(format!("copy{ending}")))?;
            }
        }
        let db = Connection::open(folder.path().join("copy"))?;
        if !db.table_exists(None, "triggers")? {
            return Ok(Vec::new());
        }
        let trigger = |row: &Row<'_>| {
            Ok(Trigger {
                id: row.get(0)?,
                kind: row.get(1)?,
                prompt: row.get(2)?,
                enabled: row.get::<_, Option<bool>>(3)? == Some(true),
                cron: row.get(4)?,
                timezone: row.get(5)?,
            })
        };
        let mut query =
            db.prepare("SELECT ifnull(id || '', ''), ifnull(kind || '', ''), prompt || '', lower(enabled) IN ('1', 'true'), cron || '', timezone || ''
             FROM triggers LIMIT ?")?;
        Ok(query.query_map([limits::AUTOMATIONS as u32 + 1], trigger)?.collect::<Result<_, _>>()?)
    };
    read().map_err(|error| err!(Invalid, "Its triggers can't be read: {error}."))
}
