use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use calzone_core::{Code, Error, Result, root_cause};
use jiff::Zoned;
use tar::EntryType;

use super::{BLOBS, LOOSE, Manifest, broken, read};

use crate::retention::damage;
use crate::{DATABASE, failed, schema};

const UNPACKED: &str = "restoring";

const LOGS_OF_THE_DATABASE: [&str; 2] = ["calzone.sqlite-wal", "calzone.sqlite-shm"];

pub struct Manner {
    /// What the folder holds is moved aside.
    pub replace: bool,
    /// The server that made the backup has done nothing since.
    pub go_on: bool,
}

pub struct Restored {
    pub manifest: Manifest,
    /// Where all that was replaced now is.
    pub aside: Option<PathBuf>,
    pub paused_automations: bool,
}

/// Blocks. The caller has locked `home`, which is not touched until the whole backup is unpacked and found good.
pub fn restore(home: &Path, backup: impl Read, Manner { replace, go_on }: Manner) -> Result<Restored> {
    // The database is first to go and last to come, so that it never lies beside another's files.
    let parts = || [DATABASE].into_iter().chain(LOGS_OF_THE_DATABASE).chain([BLOBS]).chain(LOOSE);
    let there: Vec<&str> = parts().filter(|name| home.join(name).symlink_metadata().is_ok()).collect();
    if !there.is_empty() && !replace {
        let error = Code::Conflict.because(format!("{} already holds Calzone's data.", home.display()));
        return Err(error.hint("Add --replace to move that aside, or set CALZONE_HOME to a new folder."));
    }
    let unpacked = home.join(UNPACKED);
    let _ = fs::remove_dir_all(&unpacked);
    let ready = unpack(backup, &unpacked).and_then(|manifest| Ok((manifest, prepare(&unpacked, go_on)?)));
    let (manifest, paused_automations) = ready.inspect_err(|_| drop(fs::remove_dir_all(&unpacked)))?;

    let aside =
        (!there.is_empty()).then(|| home.join(format!("replaced-{}", Zoned::now().strftime("%Y-%m-%d-%H%M%S%.3f"))));
    let swap = || -> io::Result<()> {
        if let Some(aside) = &aside {
            fs::create_dir(aside)?;
            there.iter().try_for_each(|name| fs::rename(home.join(name), aside.join(name)))?;
        }
        for name in parts().rev().filter(|name| unpacked.join(name).exists()) {
            fs::rename(unpacked.join(name), home.join(name))?;
        }
        fs::remove_dir(&unpacked)?;
        File::open(home)?.sync_all()
    };
    swap().map_err(|error| Error::not_stored(&error))?;
    Ok(Restored { manifest, aside, paused_automations })
}

fn unpack(backup: impl Read, to: &Path) -> Result<Manifest> {
    fs::create_dir(to).map_err(|error| Error::not_stored(&error))?;
    let manifest = read(backup, |entry| {
        let path = entry.path().map_err(broken)?.into_owned();
        let top = path.iter().next().and_then(|it| it.to_str()).unwrap_or_default();
        let is_expected = match entry.header().entry_type() {
            EntryType::Regular | EntryType::Directory => top == DATABASE || top == BLOBS || LOOSE.contains(&top),
            EntryType::Symlink => LOOSE.contains(&top) && path.iter().count() > 1,
            _ => false,
        };
        let unpacked = if is_expected { entry.unpack_in(to) } else { Ok(false) };
        match unpacked {
            Ok(true) => Ok(()),
            Ok(false) => Err(broken(format!("it holds {}", path.display()))),
            Err(error) if Error::not_stored(&error).code == Code::Unwritable => Err(Error::not_stored(&error)),
            Err(error) => Err(broken(root_cause(&error))),
        }
    })?;
    rustix::fs::sync();
    Ok(manifest)
}

/// Gives whether it paused any automation.
fn prepare(folder: &Path, go_on: bool) -> Result<bool> {
    let file = folder.join(DATABASE);
    if schema::known_version(&file)? == 0 {
        return Err(broken("it has no database"));
    }
    let db = schema::open(&file)?;
    damage(&db).map_err(failed)?.map_or(Ok(()), |what| Err(broken(what)))?;
    if go_on {
        return Ok(false);
    }
    let pause = "INSERT INTO settings SELECT 'preferences', '{\"automations_paused\":true}' WHERE EXISTS (SELECT 1 FROM automations)
                 ON CONFLICT DO UPDATE SET value = json_patch(value, excluded.value)";
    db.execute("INSERT OR REPLACE INTO settings VALUES ('restored', '')", []).map_err(failed)?;
    Ok(db.execute(pause, []).map_err(failed)? > 0)
}
