//! Reads a file's owner, mode, times and extended attributes, and gives them to another file.

use std::collections::BTreeMap;
use std::fs::{File, FileTimes, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, fchown};

use calzone_core::{Attributes, Likeness};
use cap_std::fs::{Dir, Metadata, MetadataExt};
use jiff::Timestamp;
use rustix::fs::{AtFlags, Gid, Timespec, Timestamps, Uid};
use xattr::FileExt;

/// The bits that run a program as its owner or its group.
const SETUID_AND_SETGID: u32 = 0o6000;
const GROUP_ACCESS: u32 = 0o070;
/// This extended attribute gives a program some of root's rights.
const CAPABILITIES: &str = "security.capability";

fn timestamp(seconds: i64, nanoseconds: i64) -> Timestamp {
    Timestamp::new(seconds, nanoseconds as i32).unwrap_or_default()
}

/// A link can't be opened, so it has no `file` and gets no extended attributes.
pub fn read(metadata: &Metadata, file: Option<&File>) -> io::Result<Attributes> {
    Ok(Attributes {
        owner: metadata.uid(),
        group: metadata.gid(),
        special_bits: metadata.mode() & 0o7000,
        accessed: timestamp(metadata.atime(), metadata.atime_nsec()),
        modified: timestamp(metadata.mtime(), metadata.mtime_nsec()),
        extended: file.map(extended).transpose()?.unwrap_or_default(),
    })
}

fn extended(file: &File) -> io::Result<BTreeMap<String, String>> {
    let names = match file.list_xattr() {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => return Ok(BTreeMap::new()),
        names => names?,
    };
    let mut all = BTreeMap::new();
    for name in names {
        all.extend(file.get_xattr(&name)?.map(|value| (name.display().to_string(), hex::encode(value))));
    }
    Ok(all)
}

pub fn likeness(metadata: &Metadata) -> Likeness {
    let created = metadata.created().ok().and_then(|time| time.into_std().try_into().ok());
    Likeness { created, modified: timestamp(metadata.mtime(), metadata.mtime_nsec()), size: metadata.len() }
}

/// A program's privileges must not pass to new contents. The kernel drops them on a write for the same reason.
pub fn without_privileges(mut attributes: Attributes) -> Attributes {
    attributes.special_bits &= !SETUID_AND_SETGID;
    attributes.extended.remove(CAPABILITIES);
    attributes
}

/// Gives a file or folder this mode and these attributes, except the times. Returns whether it now has them all. If the
/// system refuses any of them, other users end up with less access, never more.
pub fn give(file: &File, mode: u32, wanted: &Attributes) -> bool {
    // Only root may give a file away, but its owner may choose any of their own groups.
    let has_group = fchown(file, None, Some(wanted.group)).is_ok();
    let has_owner = fchown(file, Some(wanted.owner), None).is_ok();
    // A new file inherits its folder's default ACL.
    let present = extended(file).unwrap_or_default();
    for name in present.keys().filter(|name| !wanted.extended.contains_key(*name)) {
        let _ = file.remove_xattr(name);
    }
    for (name, value) in wanted.extended.iter().filter(|(name, value)| present.get(*name) != Some(value)) {
        let _ = hex::decode(value).map(|value| file.set_xattr(name, &value));
    }
    let now = extended(file).unwrap_or_default();
    let acl = |all: &BTreeMap<String, String>| all.get("system.posix_acl_access").cloned();
    // With an ACL the group's bits are only a mask. Without that ACL, or for another group, they would be a grant.
    let mode = if has_group && acl(&now) == acl(&wanted.extended) { mode } else { mode & !GROUP_ACCESS };
    let lost_bits = if has_group && has_owner { 0 } else { SETUID_AND_SETGID };
    // Some file systems have no modes.
    let _ = file.set_permissions(Permissions::from_mode(mode | (wanted.special_bits & !lost_bits)));
    has_group && has_owner && now == wanted.extended
}

/// Only a file's owner may set its times, so a failure is no reason to give up its contents.
pub fn give_times(file: &File, wanted: &Attributes) {
    let _ = file.set_times(FileTimes::new().set_accessed(wanted.accessed.into()).set_modified(wanted.modified.into()));
}

/// Gives a link this owner and these times, as far as the system allows.
pub fn give_to_link(folder: &Dir, name: &str, wanted: &Attributes) {
    let owner = Uid::from_raw(wanted.owner);
    let group = Gid::from_raw(wanted.group);
    let _ = rustix::fs::chownat(folder, name, Some(owner), Some(group), AtFlags::SYMLINK_NOFOLLOW);
    let time = |it: Timestamp| Timespec { tv_sec: it.as_second(), tv_nsec: it.subsec_nanosecond().into() };
    let times = Timestamps { last_access: time(wanted.accessed), last_modification: time(wanted.modified) };
    let _ = rustix::fs::utimensat(folder, name, &times, AtFlags::SYMLINK_NOFOLLOW);
}
