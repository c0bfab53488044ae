//! Makes and syncs folders, so that what is written into a new one outlasts a power cut.
//!
//! A new folder can be seen before its name is on the disk. Another call may write into it meanwhile, and would lose
//! its file with the folder. So each sync also covers the folders that are being made at that moment.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Arc;

use calzone_durable::Synced;
use cap_fs_ext::DirExt;
use cap_std::fs::Dir;
use parking_lot::Mutex;

/// The folders that may have a new folder's name still to sync, each with its device.
static UNSYNCED: Mutex<Vec<(u64, Arc<std::fs::File>)>> = Mutex::new(Vec::new());

/// Opens the last of these folders, each in the one before, and makes those that are missing.
pub fn make_folders(top: Dir, names: impl IntoIterator<Item = impl AsRef<Path>>) -> io::Result<Dir> {
    names.into_iter().try_fold(top, |folder, name| {
        folder.open_dir_nofollow(&name).or_else(|_| match make_in(&folder, || folder.create_dir(&name)) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
            _ => folder.open_dir_nofollow(&name),
        })
    })
}

/// Runs `make`, which makes a folder in `parent`, and syncs the new name.
pub fn make_in(parent: &Dir, make: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let (device, parent) = open(parent)?;
    UNSYNCED.lock().push((device, parent.clone()));
    let made = make().and_then(|()| sync_one(&parent));
    UNSYNCED.lock().retain(|(_, it)| !Arc::ptr_eq(it, &parent));
    made
}

/// Returns once the names in the folder are on the disk, and those of any folders that are being made above it.
pub fn sync(folder: &Dir) -> io::Result<()> {
    with_the_unsynced(folder)?.iter().try_for_each(|it| sync_one(it))
}

/// Other devices are left out, so that a network drive which hangs holds up no other write.
fn with_the_unsynced(folder: &Dir) -> io::Result<Vec<Arc<std::fs::File>>> {
    let (device, folder) = open(folder)?;
    Ok(UNSYNCED.lock().iter().filter(|it| it.0 == device).map(|it| it.1.clone()).chain([folder]).collect())
}

/// The handle may be an `O_PATH` one, which can't be synced, so the folder is opened again.
fn open(folder: &Dir) -> io::Result<(u64, Arc<std::fs::File>)> {
    let opened = folder.open(".")?.into_std();
    Ok((opened.metadata()?.dev(), Arc::new(opened)))
}

fn sync_one(folder: &std::fs::File) -> io::Result<()> {
    match folder.sync() {
        Err(error) if matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) => Ok(()),
        other => other,
    }
}

#[test]
fn a_sync_inside_a_folder_that_is_still_being_made_covers_its_name() {
    let root = tempfile::tempdir().unwrap();
    let parent = Dir::open_ambient_dir(&root, cap_std::ambient_authority()).unwrap();
    let covers_the_parent = || {
        let synced = with_the_unsynced(&parent.open_dir("new").unwrap()).unwrap();
        synced.iter().any(|it| it.metadata().unwrap().ino() == root.path().metadata().unwrap().ino())
    };
    make_in(&parent, || parent.create_dir("new").inspect(|()| assert!(covers_the_parent()))).unwrap();
    assert!(!covers_the_parent());
}
