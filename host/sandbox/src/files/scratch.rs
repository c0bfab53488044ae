//! Copies and removes all the scratch spaces of one thread together.

use std::fs::File;
use std::io;

use calzone_core::{Error, Result, ThreadId, err, limits};
use calzone_durable::{Synced, sync_folder};
use cap_fs_ext::DirExt;
use cap_std::ambient_authority;
use cap_std::fs::Dir;

use super::locate::open_file;
use super::{Disk, about};

/// The folder that a copy is built in. It can't clash with a thread's, since no thread id has a dot.
const UNFINISHED: &str = ".unfinished";

impl super::Tree {
    /// Writes a file that the host made to scratch space, and returns its path. No change is journaled.
    pub fn keep(&self, folder: &str, name: &str, mut bytes: impl io::Read) -> Result<String> {
        let path = format!("/{folder}/{name}");
        let mut write = || {
            let names = self.scratch.split('/').chain(folder.split('/'));
            let folder = super::folders::make_folders(self.disk.spaces().map_err(io::Error::other)?, names)?;
            // Write under another name first, so that the file is complete once it exists.
            let draft = format!(".{}", ThreadId::random());
            let mut file = folder.open_with(&draft, cap_std::fs::OpenOptions::new().write(true).create_new(true))?;
            let kept = io::copy(&mut bytes, &mut file).and_then(|_| folder.rename(&draft, &folder, name));
            kept.inspect_err(|_| drop(folder.remove_file(&draft)))
        };
        write().map_err(super::in_the_data_folder(&path)).map(|()| path)
    }

    /// Like [`Self::keep`], but the file gets this time, and is on the disk when this returns.
    pub fn keep_durably(&self, path: &str, bytes: &[u8], modified: jiff::Timestamp) -> Result<()> {
        let (folder, name) = path.trim_start_matches('/').rsplit_once('/').ok_or_else(Error::bug)?;
        let path = self.keep(folder, name, bytes)?;
        let sync = || {
            let file = self.scratch_folder().join(&path[1..]);
            File::open(&file)?.set_modified(modified.into())?;
            file.ancestors().take_while(|it| it.starts_with(&self.disk.scratch)).try_for_each(sync_folder)
        };
        sync().map_err(super::in_the_data_folder(&path))
    }

    pub fn size_of(&self, path: &str) -> Option<u64> {
        self.stat(path, false).ok().map(|it| it.size)
    }
}

impl Disk {
    pub fn remove_scratch(&self, thread: &ThreadId) -> Result<()> {
        unless_missing(remove_folder(&self.spaces()?, &thread.0)).map_err(about("The scratch space"))
    }

    /// Removes a partial copy that a crash left behind.
    pub fn remove_unfinished_copy(&self) -> Result<()> {
        self.remove_scratch(&ThreadId(UNFINISHED.into()))
    }

    /// Only one copy may run at a time. A copy that fails leaves nothing behind.
    pub fn copy_scratch(&self, from: &ThreadId, to: &ThreadId) -> Result<()> {
        let spaces = self.spaces()?;
        let mut capacity = limits::FORKED_FILES.0;
        let mut copy = || {
            spaces.create_dir(UNFINISHED)?;
            copy_folder(&spaces.open_dir_nofollow(&from.0)?, &spaces.open_dir(UNFINISHED)?, 0, &mut capacity)?;
            spaces.rename(UNFINISHED, &spaces, &to.0)?;
            spaces.open(".")?.sync()
        };
        self.remove_unfinished_copy()?;
        let copied = unless_missing(copy()).map_err(about("The scratch space"));
        self.remove_unfinished_copy().and(copied)
    }

    pub(super) fn spaces(&self) -> Result<Dir> {
        Dir::open_ambient_dir(&self.scratch, ambient_authority()).map_err(Error::internal)
    }
}

/// By moving folders into each other, a guest can nest them deeper than any stack or open-file limit
/// allows. So each level is lifted to the top before it is emptied.
pub(super) fn remove_folder(parent: &Dir, name: &str) -> io::Result<()> {
    let top = parent.open_dir_nofollow(name)?;
    let mut folders = vec![".".to_owned()];
    while let Some(name) = folders.pop() {
        let folder = top.open_dir_nofollow(&name)?;
        for entry in folder.entries()?.collect::<io::Result<Vec<_>>>()? {
            if entry.file_type()?.is_dir() {
                let lifted = ThreadId::random().0;
                folder.rename(entry.file_name(), &top, &lifted)?;
                folders.push(lifted);
            } else {
                entry.remove_file()?;
            }
        }
        if name != "." {
            top.remove_dir(name)?;
        }
    }
    parent.remove_dir(name)
}

fn over(limit: impl std::fmt::Display) -> io::Error {
    let error = err!(Limit, "The thread's scratch files are over the limit of {limit} for a fork.");
    io::Error::other(error.hint("Have it delete some first."))
}

fn copy_folder(from: &Dir, to: &Dir, depth: usize, capacity: &mut u64) -> io::Result<()> {
    // The first level is not part of a path: it names whose space this is.
    if depth > limits::FOLDER_DEPTH + 1 {
        return Err(over(format!("{} folders deep", limits::FOLDER_DEPTH)));
    }
    for entry in from.entries()? {
        let entry = entry?;
        let name = entry.file_name().display().to_string();
        // The thread may still be running, so a file can disappear while it is copied.
        unless_missing(match entry.file_type()?.is_dir() {
            true => from.open_dir_nofollow(&name).and_then(|inner| {
                to.create_dir(&name)?;
                copy_folder(&inner, &to.open_dir(&name)?, depth + 1, capacity)
            }),
            // A skill's script may have left a link or a pipe.
            false if !entry.file_type()?.is_file() => Ok(()),
            false => open_file(from, &name).and_then(|file| copy_file(file, to, &name, capacity)),
        })?;
    }
    to.open(".")?.sync()
}

fn copy_file(mut file: File, to: &Dir, name: &str, capacity: &mut u64) -> io::Result<()> {
    *capacity = capacity.checked_sub(file.metadata()?.len()).ok_or_else(|| over(limits::FORKED_FILES))?;
    let mut copy = to.create(name)?.into_std();
    io::copy(&mut file, &mut copy)?;
    copy.sync()
}

fn unless_missing(done: io::Result<()>) -> io::Result<()> {
    done.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
