//! Making a planned change, atomically and durably, and telling after a crash whether it was made.

use std::fs::{File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{PermissionsExt, fchown};
use std::path::Path;

use calzone_core::{Change, Code, Digest, Place, Result};
use cap_fs_ext::DirExt;
use cap_std::ambient_authority;
use cap_std::fs::{Dir, DirBuilder, DirBuilderExt, Metadata, MetadataExt, OpenOptions};
use rustix::fs::{RenameFlags, renameat_with};
use rustix::io::Errno;

use super::locate::{LastLink, Location, open_file};
use super::plan::{Planned, Step};
use super::survey::survey;
use super::{Disk, Tree, about};

impl Planned {
    pub fn apply(self) -> Result<()> {
        self.carry_out().map_err(about(&self.target.place.path))
    }

    fn carry_out(&self) -> io::Result<()> {
        let folder = make_folders(self.target.parent.try_clone()?, &self.target.unmade)?;
        match &self.step {
            Step::Write(content) => {
                self.put(&folder, &mut content.reader(), self.target.metadata.as_ref(), |_| Ok(()))?
            }
            Step::Delete => self.lost.iter().try_for_each(|lost| lost.remove(&folder))?,
            Step::MakeFolder => {
                // Its owner must be able to fill it.
                let mut builder = DirBuilder::new();
                folder
                    .create_dir_with(&self.target.name, builder.mode(self.mode.map_or(0o777, |mode| mode | 0o700)))?;
            }
            Step::MoveFrom(source) => {
                match self.rename(&source.parent, &source.name, &folder) {
                    Err(error) if error.kind() == io::ErrorKind::CrossesDevices => self.copy_over(source, &folder)?,
                    other => other?,
                }
                sync(&source.parent)?;
            }
        }
        sync(&folder)
    }

    /// Writes beside the target and renames, so a reader sees the old bytes or the new.
    fn put(
        &self,
        folder: &Dir,
        bytes: &mut dyn Read,
        like: Option<&Metadata>,
        finish: impl FnOnce(&File) -> io::Result<()>,
    ) -> io::Result<()> {
        let temporary = temporary_for(&self.target.name);
        let _ = folder.remove_file(&temporary);
        let mut file = folder.open_with(&temporary, OpenOptions::new().write(true).create_new(true))?.into_std();
        let fill = || {
            if let Some(like) = like {
                // Only root may give a file away, and some file systems have no modes.
                let _ = fchown(&file, Some(like.uid()), Some(like.gid()));
                let _ = file.set_permissions(Permissions::from_mode(like.mode() & 0o777));
            }
            if let Some(mode) = self.mode {
                let _ = file.set_permissions(Permissions::from_mode(mode));
            }
            io::copy(bytes, &mut file)?;
            finish(&file)?;
            file.sync_all()?;
            self.rename(folder, &temporary, folder)
        };
        fill().inspect_err(|_| drop(folder.remove_file(&temporary)))
    }

    /// Replaces only what was surveyed and kept.
    fn rename(&self, from: &Dir, name: &str, to: &Dir) -> io::Result<()> {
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

    fn copy_over(&self, source: &Location, folder: &Dir) -> io::Result<()> {
        let Some(metadata) = source.metadata.as_ref().filter(|it| it.is_file()) else {
            let error = Code::Invalid
                .because(format!("{} is on another disk, and only files can move between disks.", source.place.path));
            return Err(io::Error::other(error.hint("Move its files one by one.")));
        };
        let modified = metadata.modified()?;
        let keep_time = |file: &File| {
            let now = source.parent.symlink_metadata(&source.name)?;
            match (now.len(), now.modified()?) == (metadata.len(), modified) {
                true => file.set_modified(modified.into_std()),
                false => Err(io::Error::other("its source changed while it was copied")),
            }
        };
        self.put(folder, &mut open_file(&source.parent, &source.name)?, Some(metadata), keep_time)?;
        sync(folder)?;
        source.parent.remove_file(&source.name)
    }
}

/// Named after its target, so that it can be found after a crash.
fn temporary_for(name: &str) -> String {
    format!(".calzone-{:.16}.tmp", Digest::of(name).to_string())
}

/// Opens the last of these folders, each in the one before, and makes those that are missing.
pub fn make_folders(top: Dir, names: impl IntoIterator<Item = impl AsRef<Path>>) -> io::Result<Dir> {
    names.into_iter().try_fold(top, |folder, name| {
        match folder.create_dir(&name) {
            Ok(()) => sync(&folder)?,
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) => return Err(error),
        }
        folder.open_dir_nofollow(name)
    })
}

pub fn sync(folder: &Dir) -> io::Result<()> {
    // The handle itself may be one that only names the folder, which can't be synced.
    match folder.open(".").and_then(|opened| opened.sync_all()) {
        Err(error) if matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) => Ok(()),
        other => other,
    }
}

impl Disk {
    /// Removes the half-written file that a crash may have left beside the target of a change.
    pub async fn clear_up(&self, target: Place) {
        let lock = self.locks.take(vec![target.host.clone()]).await;
        let remove = move || {
            let (_lock, (folder, name)) = (lock, target.host.rsplit_once('/')?);
            Path::new(folder).canonicalize().ok().filter(|real| real == folder)?;
            Dir::open_ambient_dir(folder, ambient_authority()).ok()?.remove_file(temporary_for(name)).ok()
        };
        let _ = tokio::task::spawn_blocking(remove).await;
    }
}

impl Tree {
    /// Whether a journaled change was made. Absent when the disk shows neither its start nor its end.
    pub fn was_made(&self, change: &Change) -> Option<bool> {
        let at = |place: &Place, last_link| self.locate(&place.path, last_link).ok().filter(|it| it.place == *place);
        match change {
            Change::Write { at: place, before, after, .. } => {
                let now = survey(&at(place, LastLink::Follow)?).ok()?.map(|it| it.node);
                let made = now.as_ref().and_then(|node| node.file()).is_some_and(|(blob, _)| blob == *after);
                (made || now == *before).then_some(made)
            }
            Change::Delete { at: place, before } => match survey(&at(place, LastLink::Keep)?).ok()? {
                None => Some(true),
                Some(now) => (now.nodes() == *before).then_some(false),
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
        }
    }
}
