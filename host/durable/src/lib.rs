//! Makes files and folders outlast a power cut. Every function blocks.
//!
//! A file's contents last once the file is [synced](Synced::sync), and its name once its folder is. The same holds for a
//! new folder's name, which [`create_folders`] sees to.

mod platform;

use std::fs::{DirBuilder, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::sync::Mutex;

use rustix::fs::{AtFlags, CWD};

pub trait Synced: AsFd {
    /// Returns once what was written is on the disk.
    fn sync(&self) -> io::Result<()> {
        match File::from(self.as_fd().try_clone_to_owned()?).sync_all() {
            Err(error) if platform::refuses_a_full_sync(&error) => Ok(rustix::fs::fsync(self)?),
            synced => synced,
        }
    }
}

impl<T: AsFd> Synced for T {}

pub fn sync_folder(path: &Path) -> io::Result<()> {
    File::open(path)?.sync()
}

/// Makes a folder and any that are missing above it, with these permissions.
pub fn create_folders(path: &Path, mode: u32) -> io::Result<()> {
    // One caller must not find, and rely on, a folder that another has made but not yet synced.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let missing = Vec::from_iter(path.ancestors().take_while(|it| !it.exists()));
    DirBuilder::new().recursive(true).mode(mode).create(path)?;
    missing.iter().filter_map(|it| it.parent()).filter(|it| it.exists()).try_for_each(sync_folder)
}

/// A private file that gets its name only once it is complete.
pub enum Draft {
    /// It has no name at all, so nothing is left of it if its process is killed.
    Nameless(File),
    /// Only Linux has nameless files, and not on every file system.
    Hidden(tempfile::NamedTempFile),
}

impl Draft {
    pub fn new_in(folder: &Path) -> io::Result<Self> {
        platform::nameless_in(folder)
            .map(Self::Nameless)
            .map_or_else(|| tempfile::NamedTempFile::new_in(folder).map(Self::Hidden), Ok)
    }

    pub fn file(&self) -> &File {
        match self {
            Self::Nameless(file) => file,
            Self::Hidden(file) => file.as_file(),
        }
    }

    /// Names the file, in the folder that it was made in. It fails if that name is taken.
    pub fn finish_as(self, path: &Path) -> io::Result<File> {
        self.file().sync()?;
        let file = match self {
            Self::Nameless(file) => {
                let own = format!("/proc/self/fd/{}", file.as_raw_fd());
                rustix::fs::linkat(CWD, own, CWD, path, AtFlags::SYMLINK_FOLLOW).map(|()| file)?
            }
            Self::Hidden(file) => file.persist_noclobber(path)?,
        };
        path.parent().map_or(Ok(()), sync_folder).map(|()| file)
    }
}
