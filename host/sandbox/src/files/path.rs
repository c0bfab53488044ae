//! Paths as callers spell them.

use calzone_core::{Result, err, limits, text};
use unicode_normalization::UnicodeNormalization;

/// These top-level names are reserved for the host's own folders, so no scratch file can have them.
pub const RESERVED: [&str; 4] = ["local", "skills", "memories", "attachments"];

/// Returns an absolute path without `.`, `..` or empty names. `..` may not leave the path's top folder.
pub fn normalise(path: &str) -> Result<String> {
    if path.len() > limits::PATH.bytes() {
        let start = text::clip(path, 60);
        return Err(err!(Limit, "The path {start} is longer than the limit of {}.", limits::PATH));
    }
    if path.contains('\0') {
        return Err(err!(Invalid, "A path can't hold a NUL character."));
    }
    let mut names: Vec<&str> = Vec::new();
    for name in path.split('/').filter(|name| !matches!(*name, "" | ".")) {
        let floor = if matches!(names.first(), Some(&("local" | "skills"))) { 2 } else { 0 };
        match name {
            ".." if names.len() <= floor => return Err(err!(Denied, "{path} climbs out of its folder.")),
            ".." => drop(names.pop()),
            _ => names.push(name),
        }
    }
    if names.len() > limits::FOLDER_DEPTH {
        let start = text::clip(path, 60);
        return Err(err!(Limit, "The path {start} is deeper than the limit of {} folders.", limits::FOLDER_DEPTH));
    }
    Ok(format!("/{}", names.join("/")))
}

pub fn join(folder: &str, name: &str) -> String {
    format!("{}/{name}", folder.trim_end_matches('/'))
}

/// Returns one spelling (NFC) for names that look alike. macOS and archives store accents apart from their letters.
pub fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// Returns the text in three forms: unchanged, composed (NFC) and decomposed (NFD).
pub fn spellings(text: &str) -> [String; 3] {
    [text.to_owned(), composed(text), text.nfd().collect()]
}
