//! Writes new contents to a path so that the file keeps its attributes and its hard links.

use std::fs::{File, Permissions};
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::PermissionsExt;

use calzone_core::{Attributes, Code, Node, err};
use calzone_durable::Synced;
use cap_fs_ext::{FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, MetadataExt, OpenOptions, OpenOptionsExt};

use super::apply::temporary_for;
use super::attributes;
use super::folders::sync;
use super::locate::{Location, open_file};
use super::plan::{Content, Planned};

type Traits = (u32, Attributes);

fn traits_of(node: Option<&Node>) -> Option<Traits> {
    let Node::File { mode, attributes, .. } = node? else { return None };
    Some((*mode, *attributes.clone()?))
}

impl Planned {
    /// A rename is atomic, so it is preferred. But it would cut the file off from its hard links, and would make
    /// another user's file ours, so such files are written in place.
    pub(super) fn write(&self, folder: &Dir, content: &Content) -> io::Result<()> {
        let replaced = traits_of(self.lost.as_ref().map(|it| &it.node));
        let restored = traits_of(self.restores.as_ref());
        let wanted = match (replaced.clone(), restored.clone()) {
            (Some((mode, now)), None) => Some((mode, attributes::without_privileges(now))),
            // The user may have narrowed the file's permissions since, and an undo must not widen them again.
            (Some((mode, now)), Some((old_mode, old))) if (mode, now.owner) == (old_mode, old.owner) => {
                let mut extended = old.extended;
                extended.retain(|name, _| name.starts_with("security."));
                extended.extend(now.extended);
                Some((mode, Attributes { special_bits: old.special_bits, extended, ..now }))
            }
            (now, old) => now.or(old),
        };
        let finish = |file: &File| {
            if let (None, Some(Node::File { mode, .. })) = (&wanted, &self.restores) {
                let _ = file.set_permissions(Permissions::from_mode(*mode));
            }
            let has_all = wanted.as_ref().is_none_or(|(mode, it)| attributes::give(file, *mode, it));
            restored.iter().for_each(|(_, old)| attributes::give_times(file, old));
            has_all
        };
        if self.target.metadata.as_ref().is_none_or(|it| it.nlink() == 1) {
            let is_private = wanted.is_some() || self.restores.is_some();
            if self.put(folder, &mut content.reader(), is_private, |file| Ok(finish(file) || replaced.is_none()))? {
                return Ok(());
            }
        }
        let file = self.overwrite(folder, content)?;
        // Nothing more can be set on another user's file, and the kernel has already dropped its privileges.
        let user = rustix::process::geteuid();
        if user.is_root() || replaced.is_some_and(|(_, it)| it.owner == user.as_raw()) {
            finish(&file);
        }
        file.sync()
    }

    /// Writes beside the target and renames, so a reader sees the old bytes or the new. A file that `is_private` is
    /// closed to others until `finish` gives it its mode. If `finish` returns false, nothing is changed.
    fn put(
        &self,
        folder: &Dir,
        bytes: &mut dyn Read,
        is_private: bool,
        finish: impl FnOnce(&File) -> io::Result<bool>,
    ) -> io::Result<bool> {
        let temporary = temporary_for(&self.target.name);
        let _ = folder.remove_file(&temporary);
        let mut options = OpenOptions::new();
        options.write(true).create_new(true).mode(if is_private { 0o600 } else { 0o666 });
        let mut file = folder.open_with(&temporary, &options)?.into_std();
        let fill = || {
            io::copy(bytes, &mut file)?;
            if !finish(&file)? {
                return folder.remove_file(&temporary).map(|()| false);
            }
            file.sync()?;
            self.rename(folder, &temporary, folder).map(|()| true)
        };
        fill().inspect_err(|_| drop(folder.remove_file(&temporary)))
    }

    /// The part beyond the old end is written first, so that a full disk leaves the old contents whole.
    fn overwrite(&self, folder: &Dir, content: &Content) -> io::Result<File> {
        let mut options = OpenOptions::new();
        options.write(true).follow(FollowSymlinks::No).nonblock(true);
        let mut file = folder.open_with(&self.target.name, &options)?.into_std();
        self.lost.iter().try_for_each(|lost| lost.confirm(folder))?;
        let old_size = file.seek(SeekFrom::End(0))?;
        let mut bytes = content.reader();
        let start = io::copy(&mut bytes.by_ref().take(old_size), &mut io::sink())?;
        let end = io::copy(&mut bytes, &mut file).inspect_err(|_| drop(file.set_len(old_size)))?;
        let mut rewrite = || {
            file.rewind()?;
            io::copy(&mut content.reader().take(start), &mut file)?;
            file.set_len(start + end)
        };
        rewrite().map_err(|cause| {
            let what = format!("{} may be half written: {cause}.", self.target.place.path);
            io::Error::other(Code::OutcomeUnknown.because(what).hint("Write it again."))
        })?;
        Ok(file)
    }

    /// Careful programs change a file by renaming a new one over it, which must not open it to more people.
    pub(super) fn narrow_to_replaced(&self, source: &Location) -> io::Result<()> {
        let new_mode = source.metadata.as_ref().filter(|it| it.is_file()).map(|it| it.mode() & 0o777);
        if let Some((new_mode, (mode, old))) = new_mode.zip(traits_of(self.lost.as_ref().map(|it| &it.node)))
            && new_mode & !mode != 0
        {
            let file = open_file(&source.parent, &source.name)?;
            attributes::give(&file, new_mode & mode, &attributes::without_privileges(old));
        }
        Ok(())
    }

    /// Moves a file to another disk by copying it and removing the original.
    pub(super) fn copy_over(&self, source: &Location, folder: &Dir) -> io::Result<()> {
        let Some(metadata) = source.metadata.as_ref().filter(|it| it.is_file()) else {
            let error =
                err!(Invalid, "{} is on another disk, and only files can move between disks.", source.place.path);
            return Err(io::Error::other(error.hint("Move its files one by one.")));
        };
        let mut original = open_file(&source.parent, &source.name)?;
        let wanted = attributes::read(metadata, Some(&original))?;
        let finish = |file: &File| {
            if attributes::likeness(&source.parent.symlink_metadata(&source.name)?) != attributes::likeness(metadata) {
                return Err(io::Error::other("its source changed while it was copied"));
            }
            attributes::give(file, metadata.mode() & 0o777, &wanted);
            attributes::give_times(file, &wanted);
            Ok(true)
        };
        self.put(folder, &mut original, true, finish)?;
        sync(folder)?;
        source.parent.remove_file(&source.name)
    }
}
