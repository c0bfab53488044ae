//! The data folder as one `.tar.gz`: `pack` writes it while the server runs, and `restore` puts it back.

mod pack;
mod restore;

use std::io::{self, Read};
use std::path::Path;

use calzone_core::{Error, Result, err};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use self::pack::{Snapshot, take};
pub use self::restore::{Manner, Restored, restore};
use crate::Store;

const FORMAT: u32 = 1;
/// The last file of the archive.
const MANIFEST: &str = "backup.json";
const BLOBS: &str = "blobs";
/// A backup holds these, the database and the blobs. The token, secrets, logs and caches stay out.
const LOOSE: [&str; 7] = ["scratch", "skills", "agents", "memories", "servers", "set-aside", ".mcp.json"];

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub taken_at: Timestamp,
    pub threads: u32,
    pub waiting: u32,
    /// What the backup lacks, each item with the reason.
    pub left_out: Vec<String>,
}

impl Store {
    /// Returns true if the database was restored from a backup, and the user has yet to be asked about its runs.
    pub async fn was_restored(&self) -> Result<bool> {
        self.read(|db| db.prepare("SELECT 1 FROM settings WHERE name = 'restored'")?.exists([])).await
    }

    pub async fn forget_restoring(&self) -> Result<()> {
        self.writer.run(|db| db.execute_batch("DELETE FROM settings WHERE name = 'restored'")).await
    }
}

/// Returns the file name for a backup that is taken now.
pub fn file_name() -> String {
    format!("calzone-{}.tar.gz", jiff::Zoned::now().strftime("%Y-%m-%d-%H%M%S"))
}

/// Verifies a backup by reading it to its end, where the checksum is. This function blocks.
pub fn check(backup: impl Read) -> Result<Manifest> {
    read(backup, |_, _| Ok(()))
}

fn read<R: Read>(
    backup: R,
    mut each: impl FnMut(&Path, &mut tar::Entry<'_, flate2::read::GzDecoder<R>>) -> Result<()>,
) -> Result<Manifest> {
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(backup));
    let mut manifest = None::<Manifest>;
    for entry in archive.entries().map_err(broken)? {
        let mut entry = entry.map_err(broken)?;
        let path = entry.path().map_err(broken)?.into_owned();
        match path.strip_prefix(".").unwrap_or(&path) {
            path if path == Path::new(MANIFEST) => manifest = serde_json::from_reader(entry.take(1 << 20)).ok(),
            path if path == Path::new("") => {}
            path => each(path, &mut entry)?,
        }
    }
    io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(broken)?;
    match manifest.ok_or_else(|| broken(format!("it has no {MANIFEST}")))? {
        newer if newer.format > FORMAT => {
            Err(err!(Invalid, "A newer Calzone made that backup.").hint("Upgrade Calzone."))
        }
        manifest => Ok(manifest),
    }
}

fn broken(why: impl std::fmt::Display) -> Error {
    let why = calzone_core::text::line(&why.to_string(), 300);
    err!(Invalid, "That is not a whole backup: {why}.")
        .hint("Use a file as `calzone backup` wrote it. If a browser has unpacked it to a .tar, gzip that again.")
}
