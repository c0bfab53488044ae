//! Reads a ZIP into memory.

use std::io::{Cursor, Read};

use calzone_core::{Code, Error, Result, err, limits, text};
use zip::ZipArchive;

use crate::files::too_large;
use crate::folder::{Contents, is_junk};

const FILE_TYPE: u32 = 0o170_000;
const LINK: u32 = 0o120_000;

fn damaged(cause: impl std::fmt::Display) -> Error {
    err!(Invalid, "The ZIP can't be read: {cause}.").hint("Download or make it again, with no password.")
}

impl Contents {
    /// Reads a ZIP, leaving out links. An archive with a path that leads out of its folder is refused.
    pub fn of_zip(bytes: &[u8]) -> Result<Self> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if archive.len() > limits::ARCHIVE_ENTRIES {
            return Err(err!(Limit, "The ZIP holds more than the limit of {} entries.", limits::ARCHIVE_ENTRIES));
        }
        let mut contents = Self::default();
        let mut capacity = limits::ARCHIVE.0;
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(damaged)?;
            // Windows' own zipper once wrote backslashes.
            let name = entry.name().map_err(damaged)?.replace('\\', "/");
            let mode = entry.unix_mode().unwrap_or(0);
            let is_link = mode & FILE_TYPE == LINK;
            let escapes =
                name.starts_with('/') || name.get(1..2) == Some(":") || name.split('/').any(|part| part == "..");
            if escapes || (is_link && name.ends_with(".wasm")) {
                let why = format!("The ZIP's entry {:?} leads out of its folder.", text::clip(&name, 100));
                return Err(Code::Invalid.because(why).hint("Don't trust this file."));
            }
            let path = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/");
            if is_link {
                contents.skipped.push(path);
            } else if !name.ends_with('/') && !path.is_empty() && !is_junk(&path) {
                // The size that an entry gives for itself may be a lie.
                let declared = entry.size();
                let mut bytes = Vec::new();
                let most = if declared > capacity { 0 } else { capacity + 1 };
                entry.take(most).read_to_end(&mut bytes).map_err(damaged)?;
                let over = || too_large("Unpacked, the ZIP", limits::ARCHIVE);
                capacity = capacity.checked_sub(declared.max(bytes.len() as u64)).ok_or_else(over)?;
                contents.files.insert(path, (bytes, mode & 0o100 != 0));
            }
        }
        Ok(contents)
    }
}
