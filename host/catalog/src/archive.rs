//! A plugin in a ZIP. Its two files are read into memory, and nothing is written anywhere.

use std::io::{Cursor, Read};

use calzone_core::limits::{self, Size};
use calzone_core::{Code, Error, Result, text};
use zip::ZipArchive;

use crate::package::{MANIFEST_FILE, Package, choose_component, too_large};

const FILE_TYPE: u32 = 0o170_000;
const LINK: u32 = 0o120_000;

fn damaged(cause: impl std::fmt::Display) -> Error {
    Code::Invalid
        .because(format!("The ZIP can't be read: {cause}."))
        .hint("Download or make it again, with no password.")
}

pub fn unpack(bytes: &[u8]) -> Result<Package> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let names = checked_names(&mut archive)?;
    // Zipping a folder puts all in one more, and macOS adds a folder of its own.
    let is_ours =
        |name: &&String| !name.starts_with("__MACOSX/") && (name.ends_with(".wasm") || name.ends_with(MANIFEST_FILE));
    let nearest = names.iter().filter(is_ours).min_by_key(|name| name.matches('/').count());
    let top = nearest.and_then(|name| name.rfind('/').map(|slash| &name[..=slash])).unwrap_or_default();
    let beside: Vec<String> = names
        .iter()
        .filter_map(|name| name.strip_prefix(top))
        .filter(|it| !it.contains('/'))
        .map(str::to_owned)
        .collect();

    let mut read = |name: &str, limit: Size| {
        let Some(index) = names.iter().position(|it| *it == format!("{top}{name}")) else { return Ok(None) };
        let mut bytes = Vec::new();
        // The size that an entry gives for itself may be a lie.
        archive.by_index(index).map_err(damaged)?.take(limit.0 + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() <= limit.bytes() {
            Ok(Some(bytes))
        } else {
            Err(too_large(&format!("Unpacked, {}", text::line(name, 200)), limit))
        }
    };
    let name = choose_component(&beside)?;
    Package::new(
        name,
        read(name, limits::COMPONENT)?.unwrap_or_default(),
        read(MANIFEST_FILE, limits::MANIFEST)?.as_deref(),
    )
}

/// An archive that would harm whoever unpacks it is refused, though we never do.
fn checked_names(archive: &mut ZipArchive<Cursor<&[u8]>>) -> Result<Vec<String>> {
    if archive.len() > limits::ARCHIVE_ENTRIES {
        return Err(
            Code::Limit.because(format!("The ZIP holds more than the limit of {} entries.", limits::ARCHIVE_ENTRIES))
        );
    }
    let (mut names, mut total) = (Vec::new(), 0_u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(damaged)?;
        // Windows' own zipper once wrote backslashes.
        let name = entry.name().map_err(damaged)?.replace('\\', "/");
        let climbs = name.starts_with('/') || name.get(1..2) == Some(":") || name.split('/').any(|part| part == "..");
        if climbs || (name.ends_with(".wasm") && entry.unix_mode().is_some_and(|mode| mode & FILE_TYPE == LINK)) {
            let error =
                Code::Invalid.because(format!("The ZIP's entry {:?} leads out of its folder.", text::clip(&name, 100)));
            return Err(error.hint("Don't trust this file."));
        }
        total = total.saturating_add(entry.size());
        names.push(name);
    }
    if total <= limits::ARCHIVE.0 { Ok(names) } else { Err(too_large("Unpacked, the ZIP", limits::ARCHIVE)) }
}
