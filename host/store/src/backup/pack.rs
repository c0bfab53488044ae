use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use calzone_core::{Error, Result, err, text};
use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, OpenOptions};
use flate2::Compression;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use rusqlite::Connection;
use tar::{Builder, EntryType, Header};
use tempfile::TempDir;

use super::{BLOBS, FORMAT, LOOSE, MANIFEST, Manifest};
use crate::{Blobs, DATABASE, Store, failed, schema};

const DEEPEST: usize = 200;
/// A path must still be short enough to create once a restore has put it below a data folder.
const LONGEST_PATH: usize = 3000;
pub const MOST_LISTED_OMISSIONS: usize = 100;

/// A copy of the database at one moment. No blob may be removed until the snapshot is packed.
pub struct Snapshot {
    home: PathBuf,
    blobs: Arc<Blobs>,
    temp_dir: TempDir,
    manifest: Manifest,
}

/// Takes a backup without a server, since starting one would resume runs. The caller must have locked `home`.
pub async fn take(home: &Path, to: impl Write) -> Result<()> {
    let store = Store::open(home)?;
    let written = store.snapshot().await?.pack(to);
    written.map_err(|error| err!(Failed, "The backup can't be written: {error}."))
}

impl Store {
    pub async fn snapshot(&self) -> Result<Snapshot> {
        let file = self.file.clone();
        let blobs = self.blobs.clone();
        let take = move || {
            // The copy goes in the folder that is emptied at startup, so a crash leaves nothing behind.
            let temp_dir = tempfile::tempdir_in(blobs.unfinished()).map_err(|error| Error::not_stored(&error))?;
            let no_free_space = |error: rusqlite::Error| match crate::free_space::temporary_error(&error) {
                Some(_) => Error::not_stored(&io::ErrorKind::StorageFull.into())
                    .hint("A backup needs room in the data folder for a copy of the database."),
                None => failed(error),
            };
            let manifest = copy(&file, &temp_dir.path().join(DATABASE), &blobs).map_err(no_free_space)?;
            Ok(Snapshot { home: file.parent().unwrap_or(&file).to_owned(), blobs, temp_dir, manifest })
        };
        tokio::task::spawn_blocking(take).await.map_err(Error::internal)?
    }
}

fn copy(from: &Path, to: &Path, blobs: &Blobs) -> rusqlite::Result<Manifest> {
    let taken_at = Timestamp::now();
    schema::reader(from)?.execute("VACUUM INTO ?", [to.to_string_lossy()])?;
    let db = Connection::open(to)?;
    // A browser that is signed out later must not come back with a restore.
    db.execute("DELETE FROM sessions", [])?;
    let sql = "SELECT count(*), count(*) FILTER (WHERE status = 'waiting') FROM threads WHERE listed";
    let (threads, waiting) = db.query_row(sql, [], |row| row.try_into())?;
    let lost = crate::health::lost_blobs(&db, blobs)?;
    let left_out = Vec::from_iter((lost > 0).then(|| format!("{lost} of the blobs: the data folder has lost them")));
    Ok(Manifest { format: FORMAT, taken_at, threads, waiting, left_out })
}

impl Snapshot {
    /// Writes the whole backup to `to`. This method blocks.
    pub fn pack(mut self, to: impl Write) -> io::Result<()> {
        let mut archive = Builder::new(GzEncoder::new(to, Compression::fast()));
        archive.append_path_with_name(self.temp_dir.path().join(DATABASE), DATABASE)?;
        std::fs::remove_file(self.temp_dir.path().join(DATABASE))?;
        for blob in self.blobs.all() {
            archive.append_path_with_name(self.blobs.path(blob), format!("{BLOBS}/{blob}"))?;
        }
        for name in LOOSE {
            // The user may have linked any of these to a folder of their own.
            let Ok(real) = self.home.join(name).canonicalize() else { continue };
            let Some((parent, leaf)) = real.parent().zip(real.file_name()) else { continue };
            let parent = Dir::open_ambient_dir(parent, cap_std::ambient_authority())?;
            self.add(&mut archive, &parent, leaf, Path::new(name))?;
        }
        let manifest = serde_json::to_vec_pretty(&self.manifest)?;
        archive.append_data(&mut header(EntryType::Regular, 0o600, manifest.len() as u64), MANIFEST, &*manifest)?;
        archive.into_inner()?.finish()?.flush()
    }

    /// Adds a file or folder. No link is followed, because untrusted programs may be writing here at the same time.
    fn add(&mut self, archive: &mut Builder<impl Write>, parent: &Dir, leaf: &OsStr, path: &Path) -> io::Result<()> {
        match self.open_entry(parent, leaf, path) {
            Ok(Found::Folder(folder, names)) => {
                archive.append_data(&mut header(EntryType::Directory, 0o700, 0), path, io::empty())?;
                names.iter().try_for_each(|name| self.add(archive, &folder, name, &path.join(name)))
            }
            Ok(Found::File(mut header, file)) => {
                // An archive states a file's size ahead of its bytes, and this one may change meanwhile.
                let size = header.size()?;
                let mut bytes = file.take(size);
                archive.append_data(&mut header, path, (&mut bytes).chain(io::repeat(0)).take(size))?;
                if bytes.limit() > 0 {
                    self.leave_out(path, "its end, since it shrank while it was copied");
                }
                Ok(())
            }
            Ok(Found::Link(target)) => {
                if !["scratch", "servers", "set-aside"].iter().any(|top| path.starts_with(top)) {
                    self.leave_out(path, &format!("what this link leads to, {}", target.display()));
                }
                archive.append_link(&mut header(EntryType::Symlink, 0o777, 0), path, target)
            }
            Ok(Found::Other) => Ok(()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            Err(error) => {
                self.leave_out(path, &error.to_string());
                Ok(())
            }
        }
    }

    fn leave_out(&mut self, path: &Path, why: &str) {
        let omission = format!("{}: {}", text::line(&path.to_string_lossy(), 200), text::line(why, 500));
        self.manifest.left_out.extend((self.manifest.left_out.len() < MOST_LISTED_OMISSIONS).then_some(omission));
    }

    fn open_entry(&self, parent: &Dir, leaf: &OsStr, path: &Path) -> io::Result<Found> {
        let kind = parent.symlink_metadata(leaf)?.file_type();
        if path.iter().count() > DEEPEST || path.as_os_str().len() > LONGEST_PATH {
            Err(io::Error::other(format!("its path is over {DEEPEST} folders or {LONGEST_PATH} bytes")))
        } else if kind.is_symlink() {
            parent.read_link_contents(leaf).map(Found::Link)
        } else if kind.is_dir() {
            let folder = parent.open_dir_nofollow(leaf)?;
            let names = folder.entries()?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<_>>()?;
            Ok(Found::Folder(folder, names))
        } else if kind.is_file() {
            let file = parent
                .open_with(leaf, OpenOptions::new().read(true).follow(FollowSymlinks::No).nonblock(true))?
                .into_std();
            let mut header = Header::new_gnu();
            header.set_metadata(&file.metadata()?);
            header.set_entry_type(EntryType::Regular);
            Ok(Found::File(Box::new(header), file))
        } else {
            Ok(Found::Other)
        }
    }
}

enum Found {
    Folder(Dir, Vec<std::ffi::OsString>),
    File(Box<Header>, File),
    Link(PathBuf),
    /// A socket or a pipe.
    Other,
}

fn header(kind: EntryType, mode: u32, size: u64) -> Header {
    let mut header = Header::new_gnu();
    header.set_entry_type(kind);
    header.set_mode(mode);
    header.set_size(size);
    header.set_mtime(Timestamp::now().as_second().unsigned_abs());
    header
}
