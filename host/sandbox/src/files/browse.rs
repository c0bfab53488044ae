//! Lists the host's folders for the user to choose from. No guest or model can call this.

use std::fs::DirEntry;
use std::path::Path;

use calzone_core::{Result, err, limits};
use serde::Serialize;
use utoipa::ToSchema;

use super::Disk;

#[derive(Serialize, ToSchema)]
pub struct HostFolder {
    /// Absolute, with links resolved.
    pub path: String,
    pub parent: Option<String>,
    /// By name.
    pub folders: Vec<Subfolder>,
    /// There are more than are listed.
    pub more: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Subfolder {
    pub name: String,
    pub path: String,
}

impl Disk {
    pub fn browse(&self, typed: &str) -> Result<HostFolder> {
        let path = self.resolve(typed, "opened")?;
        let unreadable = |error| err!(Denied, "{path} can't be opened: {error}.").hint("Check its permissions.");
        let subfolder = |entry: DirEntry| {
            let kind = entry.file_type().ok()?;
            let is_folder = kind.is_dir() || (kind.is_symlink() && entry.path().is_dir());
            let name = entry.file_name().into_string().ok()?;
            let path = entry.path().to_str()?.to_owned();
            (is_folder && !self.hides(&path)).then_some(Subfolder { name, path })
        };
        let entries = std::fs::read_dir(&path).map_err(unreadable)?.take(limits::SEARCHED_ENTRIES);
        let mut folders: Vec<Subfolder> = entries.flatten().filter_map(subfolder).collect();
        folders.sort_by_cached_key(|folder| (folder.name.starts_with('.'), folder.name.to_lowercase()));
        let more = folders.len() > limits::BROWSED_FOLDERS;
        folders.truncate(limits::BROWSED_FOLDERS);
        let parent = Path::new(&path).parent().map(|parent| parent.display().to_string());
        Ok(HostFolder { path, parent, folders, more })
    }
}
