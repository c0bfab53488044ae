//! Resolves the path that a user typed to the folder that a grant holds.

use std::io;
use std::path::{Component, Path, PathBuf};

use calzone_core::{Result, err, limits};
use cap_std::ambient_authority;
use cap_std::fs::Dir;

use super::Disk;
use super::locate::look_up;

impl Disk {
    /// Returns the folder's absolute path, with `~` expanded and links resolved.
    pub fn grantable(&self, typed: &str) -> Result<String> {
        self.resolve(typed, "granted")
    }

    /// `to_be` is the verb that completes a refusal, as in "can't be granted".
    pub fn resolve(&self, typed: &str, to_be: &str) -> Result<String> {
        if typed.len() > limits::PATH.bytes() {
            return Err(err!(Limit, "The path is longer than the limit of {}.", limits::PATH));
        }
        let refused = |why: &str| err!(Invalid, "{typed} can't be {to_be}: {why}.");
        let path = crate::untilde(typed);
        if !path.is_absolute() {
            return Err(refused("it is not an absolute path").hint("Start it with / or ~."));
        }
        let path = as_stored(&path).canonicalize().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => refused("it does not exist").hint("Check the spelling, or create the folder."),
            _ => refused(&error.to_string()),
        })?;
        if !path.is_dir() {
            return Err(refused("it is not a folder").hint("Give the folder that holds it."));
        }
        match path.into_os_string().into_string() {
            Ok(path) if self.hides(&path) => Err(refused("it is private to Calzone or the system")),
            Ok(path) => Ok(path),
            Err(_) => Err(refused("its name is not UTF-8")),
        }
    }
}

/// Returns the path with its accents in the Unicode form that the disk uses.
fn as_stored(path: &Path) -> PathBuf {
    let stored = |folder: &Path, name: Component<'_>| {
        let name = name.as_os_str().to_str().filter(|name| !name.is_ascii())?;
        let folder = Dir::open_ambient_dir(folder, ambient_authority()).ok()?;
        Some(look_up(&folder, name.to_owned()).ok()?.0)
    };
    path.components().fold(PathBuf::new(), |folder, name| match stored(&folder, name) {
        Some(name) => folder.join(name),
        None => folder.join(name),
    })
}
