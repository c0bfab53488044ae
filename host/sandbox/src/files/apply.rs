//! Applies a planned change atomically and durably, and tells after a crash whether it was applied.

use std::io;
use std::path::Path;

use calzone_core::{Change, Digest, Node, Place, Result};
use calzone_durable::{Synced, sync_folder};
use cap_fs_ext::DirExt;
use cap_std::ambient_authority;
use cap_std::fs::{Dir, DirBuilder, DirBuilderExt, MetadataExt};
use rustix::fs::{RenameFlags, renameat_with};
use rustix::io::Errno;

use super::folders::{make_folders, make_in, sync};
use super::locate::LastLink;
use super::plan::{Planned, Step};
use super::survey::survey;
use super::{Disk, Tree, about, attributes};

impl Planned {
    pub fn apply(self) -> Result<()> {
        self.carry_out().map_err(about(&self.target.place.path))
    }

    fn carry_out(&self) -> io::Result<()> {
        let folder = make_folders(self.target.parent.try_clone()?, &self.target.unmade)?;
        match &self.step {
            Step::Write(content) => self.write(&folder, content)?,
            Step::Delete => self.lost.iter().try_for_each(|lost| lost.remove(&folder))?,
            Step::MakeFolder => {
                // The folder's owner must be able to fill it.
                let mode =
                    if let Some(Node::Folder { mode: Some(mode), .. }) = self.restores { mode | 0o700 } else { 0o777 };
                make_in(&folder, || folder.create_dir_with(&self.target.name, DirBuilder::new().mode(mode)))?;
                if let Some(old) = self.restores.as_ref().and_then(Node::attributes) {
                    attributes::give(&folder.open_dir_nofollow(&self.target.name)?.open(".")?.into_std(), mode, old);
                }
            }
            Step::MakeLink(target) => folder.symlink_contents(target, &self.target.name)?,
            Step::SetMode(mode) => set_mode(&folder, &self.target.name, *mode)?,
            Step::MoveFrom(source) => {
                self.narrow_to_replaced(source)?;
                match self.rename(&source.parent, &source.name, &folder) {
                    Err(error) if error.kind() == io::ErrorKind::CrossesDevices => self.copy_over(source, &folder)?,
                    other => other?,
                }
                // If the power fails between the two, the file has both names and not neither.
                return sync(&folder).and_then(|()| sync(&source.parent));
            }
        }
        sync(&folder)
    }

    /// Renames onto the target. This replaces only a file that was surveyed and backed up.
    pub(super) fn rename(&self, from: &Dir, name: &str, to: &Dir) -> io::Result<()> {
        let target = &self.target.name;
        if let Some(lost) = &self.lost {
            lost.confirm(to)?;
            return from.rename(name, to, target);
        }
        match renameat_with(from, name, to, target, RenameFlags::NOREPLACE) {
            // Some network and FUSE file systems lack the flag.
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => match to.symlink_metadata(target) {
                Ok(_) => Err(io::ErrorKind::AlreadyExists.into()),
                Err(_) => from.rename(name, to, target),
            },
            other => Ok(other?),
        }
    }
}

/// This drops setuid and setgid, and never follows a link.
pub fn set_mode(folder: &Dir, name: &str, mode: u32) -> io::Result<()> {
    let file = super::locate::open_file(folder, name)?;
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(mode))?;
    file.sync()
}

/// Names a temporary file after its target, so that it can be found after a crash.
pub fn temporary_for(name: &str) -> String {
    format!(".calzone-{:.16}.tmp", Digest::of(name).to_string())
}

impl Disk {
    /// Removes the half-written file that a crash may have left beside the target of a change.
    pub async fn clear_up(&self, target: Place) {
        let _lock = self.locks.take(vec![target.host.clone()]).await;
        self.clear_up_unlocked(target).await;
    }

    /// The caller must hold the target's lock.
    pub async fn clear_up_unlocked(&self, target: Place) {
        let remove = move || {
            // The change may have been made and not yet synced, with new folders above it, and is about to count as done.
            Path::new(&target.host).ancestors().skip(1).for_each(|folder| drop(sync_folder(folder)));
            let (folder, name) = target.host.rsplit_once('/')?;
            Path::new(folder).canonicalize().ok().filter(|real| real == folder)?;
            let folder = Dir::open_ambient_dir(folder, ambient_authority()).ok()?;
            folder.remove_file(temporary_for(name)).and_then(|()| sync(&folder)).ok()
        };
        let _ = tokio::task::spawn_blocking(remove).await;
    }
}

impl Tree {
    /// Whether a journaled change was made. Returns `None` if the disk matches neither the old state nor the new.
    pub fn was_made(&self, change: &Change) -> Option<bool> {
        let at = |place: &Place, last_link| self.locate(&place.path, last_link).ok().filter(|it| it.place == *place);
        match change {
            Change::Write { at: place, before, after, .. } => {
                let now = survey(&at(place, LastLink::Follow)?).ok()?.map(|it| it.node.without_attributes());
                let made = now.as_ref().and_then(|node| node.file()).is_some_and(|(blob, _)| blob == *after);
                (made || now == before.as_ref().map(Node::without_attributes)).then_some(made)
            }
            Change::Delete { at: place, before } => match survey(&at(place, LastLink::Keep)?).ok()? {
                None => Some(true),
                Some(now) => {
                    (Node::fingerprint_of_all(&now.nodes()) == Node::fingerprint_of_all(before)).then_some(false)
                }
            },
            Change::Move { from, to, inode, .. } => {
                let inode_at = |place| Some(at(place, LastLink::Keep)?.metadata.map(|it| it.ino()));
                match (inode_at(from)?, inode_at(to)?) {
                    (_, Some(there)) if there == *inode => Some(true),
                    (Some(here), None) if here == *inode => Some(false),
                    _ => None,
                }
            }
            Change::MakeFolder { at: place } => Some(at(place, LastLink::Keep)?.is_folder()),
            // Only a change set makes these, and it looks at the disk itself.
            Change::MakeLink { .. } | Change::SetMode { .. } => None,
        }
    }
}
