//! `/memories` and `/attachments`, which lie in the data folder and need no grant of a folder.

use calzone_core::{Access, Detail, Need, Place, Remedy, Result, err, rest_of};
use cap_std::ambient_authority;
use cap_std::fs::Dir;

use super::locate::Location;
use super::path::{composed, join};
use super::{Disk, Kind, Listed, Tree, about, is_a_folder, missing};

pub const MEMORIES: &str = "/memories";
pub const ATTACHMENTS: &str = "/attachments";

impl Disk {
    pub(super) fn is_memory(&self, host: &str) -> bool {
        rest_of(host, &self.memories).is_some()
    }
}

impl Tree {
    /// Lists those of `/attachments` and `/memories` that this caller can see.
    pub(super) fn mounts(&self) -> impl Iterator<Item = Listed> {
        let attachments = (self.reach.attachments && !self.attachments.is_empty()).then_some(ATTACHMENTS);
        let memories = self.reach.memories.map(|_| MEMORIES);
        attachments.into_iter().chain(memories).map(|path| Listed::new(path.into(), Kind::Folder))
    }

    /// Lists the files of all memories, newest first.
    pub fn memories(&self) -> Result<Vec<Listed>> {
        let waiting = std::sync::Arc::new(());
        let scope = super::Scope { path: MEMORIES, heeds_gitignore: false, deadline: &super::Deadline::of(&waiting) };
        let paths = self.glob("**", &scope, calzone_core::limits::MEMORIES)?.found;
        let mut files: Vec<_> =
            paths.iter().filter(|it| !it.contains("/.")).filter_map(|it| self.list(it).ok()?.pop()).collect();
        files.sort_by_key(|file| std::cmp::Reverse(file.modified));
        Ok(files)
    }

    pub(super) fn open_memories(&self, access: Access) -> Result<Dir> {
        self.may_use_memories(access)?;
        let path = std::path::Path::new(&self.disk.memories);
        let make = |_| {
            let home = Dir::open_ambient_dir(path.parent().unwrap_or(path), ambient_authority())?;
            super::folders::make_folders(home, path.file_name())
        };
        Dir::open_ambient_dir(path, ambient_authority()).or_else(make).map_err(about(MEMORIES))
    }

    pub(super) fn may_use_memories(&self, access: Access) -> Result<()> {
        let is_allowed = self.reach.memories >= Some(access);
        self.note(Need::Memories { access }, !is_allowed);
        if is_allowed {
            return Ok(());
        }
        let what = if self.reach.memories.is_some() { "is read-only for" } else { "is not open to" };
        let error = err!(Denied, "{MEMORIES} {what} this caller.").detail(Detail::NotGranted);
        Err(match self.plugin.clone() {
            Some(plugin) => {
                let remedy = Remedy::AllowPlugin { plugin, need: Need::Memories { access } };
                error.remedy("If memories are switched on, the user can allow that.", remedy)
            }
            None => error.remedy(
                "If they are off, ask for /memories with request_access. The user can also switch memories on.",
                Remedy::SwitchOnMemories,
            ),
        })
    }

    pub(super) fn list_attachments(&self) -> Result<Vec<Listed>> {
        self.may_read_attachments()?;
        self.attachments.iter().map(|(name, _)| self.stat(&join(ATTACHMENTS, name), true)).collect()
    }

    /// An attachment is a blob, so a file is stored once however many threads have it.
    pub(super) fn locate_attachment(&self, access: Access, path: &str, below: &[&str]) -> Result<Location> {
        if access == Access::Write {
            return Err(err!(Denied, "{path} can't be changed: attachments are read-only.").hint("Write a copy to /."));
        }
        self.may_read_attachments()?;
        let name = match below {
            [] => return Err(is_a_folder(path)),
            [name] => self.attachments.iter().find(|(other, _)| composed(other) == composed(name)),
            _ => None,
        };
        let name = name.ok_or_else(|| missing(path))?.1.to_string();
        let parent = Dir::open_ambient_dir(&self.disk.blobs, ambient_authority()).map_err(about(path))?;
        Ok(Location {
            place: Place { path: path.to_owned(), host: join(&self.disk.blobs, &name) },
            metadata: Some(parent.symlink_metadata(&name).map_err(about(path))?),
            parent,
            unmade: Vec::new(),
            name,
            in_scratch: false,
        })
    }

    fn may_read_attachments(&self) -> Result<()> {
        if !self.reach.attachments || !self.attachments.is_empty() {
            self.note(Need::Attachments, !self.reach.attachments);
        }
        let denied = err!(Denied, "This caller has no access to {ATTACHMENTS}.");
        match &self.plugin {
            _ if self.reach.attachments => Ok(()),
            Some(id) => {
                let remedy = Remedy::AllowPlugin { plugin: id.clone(), need: Need::Attachments };
                Err(denied.detail(Detail::NotGranted).remedy("The user can allow that.", remedy))
            }
            None => Err(denied),
        }
    }
}
