//! All the scratch spaces of one thread, taken as a whole.

use std::fs::File;
use std::io;

use calzone_core::{Code, Error, Result, ThreadId, limits};
use cap_fs_ext::DirExt;
use cap_std::ambient_authority;
use cap_std::fs::Dir;

use super::locate::open_file;
use super::{Disk, about};

impl Disk {
    pub fn remove_scratch(&self, thread: &ThreadId) -> Result<()> {
        unless_missing(self.spaces()?.remove_dir_all(&thread.0)).map_err(about("The scratch space"))
    }

    /// Leaves nothing behind if it fails.
    pub fn copy_scratch(&self, from: &ThreadId, to: &ThreadId) -> Result<()> {
        let (spaces, mut room) = (self.spaces()?, limits::FORKED_FILES.0);
        let copied = unless_missing(copy_folder(&spaces, &from.0, &spaces, &to.0, &mut room));
        copied.map_err(about("The scratch space")).inspect_err(|_| drop(self.remove_scratch(to)))
    }

    fn spaces(&self) -> Result<Dir> {
        Dir::open_ambient_dir(&self.scratch, ambient_authority()).map_err(Error::internal)
    }
}

fn copy_folder(parent: &Dir, name: &str, new_parent: &Dir, new_name: &str, room: &mut u64) -> io::Result<()> {
    let from = parent.open_dir_nofollow(name)?;
    new_parent.create_dir(new_name)?;
    let to = new_parent.open_dir_nofollow(new_name)?;
    for entry in from.entries()? {
        let entry = entry?;
        let name = entry.file_name().display().to_string();
        // The thread may still be running, so a file can go while it is copied.
        unless_missing(match entry.file_type()?.is_dir() {
            true => copy_folder(&from, &name, &to, &name, room),
            false => open_file(&from, &name).and_then(|file| copy_file(file, &to, &name, room)),
        })?;
    }
    to.open(".")?.sync_all()?;
    new_parent.open(".")?.sync_all()
}

fn copy_file(mut file: File, to: &Dir, name: &str, room: &mut u64) -> io::Result<()> {
    let too_much = || {
        let limit = limits::FORKED_FILES;
        let error =
            Code::Limit.because(format!("The thread's scratch files are over the limit of {limit} for a fork."));
        io::Error::other(error.hint("Have it delete some first."))
    };
    *room = room.checked_sub(file.metadata()?.len()).ok_or_else(too_much)?;
    let mut copy = to.create(name)?.into_std();
    io::copy(&mut file, &mut copy)?;
    copy.sync_all()
}

fn unless_missing(done: io::Result<()>) -> io::Result<()> {
    done.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
