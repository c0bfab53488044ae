//! Gives a program its own users, processes and network, and a file system that holds only its mounts.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::net::{Ipv4Addr, TcpListener, UdpSocket};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use calzone_core::Access;
use rustix::mount::{
    MountFlags, MountPropagationFlags, UnmountFlags, mount, mount_bind_recursive, mount_change, unmount,
};
use rustix::process::{getegid, geteuid, pivot_root};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use super::paths::{DEVICES, open_path};
use crate::process::spec::{PROXY_PORT, SandboxPolicy};

/// The new root is assembled here. Anything that this mount hides is reached through files opened beforehand.
const NEW_ROOT: &str = "/tmp";
const SCRATCH_OPTIONS: &std::ffi::CStr = c"size=1g,mode=1777";

pub fn enter(policy: &SandboxPolicy) -> io::Result<Option<TcpListener>> {
    let user = geteuid().as_raw();
    let group = getegid().as_raw();
    let network = if policy.is_online { UnshareFlags::empty() } else { UnshareFlags::NEWNET };
    // SAFETY: only unsharing the table of open files would be unsafe.
    unsafe { unshare_unsafe(UnshareFlags::NEWUSER | UnshareFlags::NEWPID | UnshareFlags::NEWIPC | network) }?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
    if !policy.is_online {
        raise_loopback()?;
    }
    policy.has_proxy.then(|| TcpListener::bind((Ipv4Addr::LOCALHOST, PROXY_PORT))).transpose()
}

fn raise_loopback() -> io::Result<()> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?;
    // SAFETY: all zeroes are a valid request.
    let mut request: libc::ifreq = unsafe { std::mem::zeroed() };
    request.ifr_name[..2].copy_from_slice(&[b'l' as _, b'o' as _]);
    request.ifr_ifru.ifru_flags = libc::IFF_UP as _;
    // SAFETY: the request outlives the call.
    checked(unsafe { libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request) }.into())
}

pub fn change_root(policy: &SandboxPolicy, cwd: &Path) -> io::Result<()> {
    // SAFETY: only unsharing the table of open files would be unsafe.
    unsafe { unshare_unsafe(UnshareFlags::NEWNS) }?;
    mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    let devices = DEVICES.map(|it| (PathBuf::from(it), Access::Read));
    let opened = devices.iter().chain(&policy.mounts).map(|(path, access)| Ok((open_path(path)?, path, *access)));
    let mounts: Vec<(OwnedFd, &PathBuf, Access)> = opened.collect::<io::Result<_>>()?;

    let staged = |path: &Path| Path::new(NEW_ROOT).join(path.strip_prefix("/").unwrap_or(path));
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    mount("tmpfs", NEW_ROOT, "tmpfs", plain, c"mode=755")?;
    mount_change(NEW_ROOT, MountPropagationFlags::UNBINDABLE)?;
    for place in ["/tmp", "/dev/shm"].map(|it| staged(it.as_ref())) {
        fs::create_dir_all(&place)?;
        mount("tmpfs", &place, "tmpfs", plain, SCRATCH_OPTIONS)?;
    }
    fs::create_dir(staged("/proc".as_ref()))?;
    mount("proc", staged("/proc".as_ref()), "proc", plain | MountFlags::NOEXEC | MountFlags::RDONLY, None)?;

    // Create the mount points before anything is mounted, so that none of them is made in a real folder.
    for (mount, path, _) in &mounts {
        match File::from(mount.try_clone()?).metadata()?.is_dir() {
            true => fs::create_dir_all(staged(path))?,
            false => {
                staged(path).parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(staged(path), ""))?
            }
        }
    }
    let streams = [("fd", ""), ("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2")];
    let streams =
        streams.map(|(name, number)| (Path::new("/dev").join(name), PathBuf::from(format!("/proc/self/fd{number}"))));
    for (link, target) in policy.links.clone().into_iter().chain(streams) {
        let _ = staged(&link).parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| symlink(target, staged(&link)));
    }
    let locked: Vec<&PathBuf> = policy.locked.iter().filter(|it| fs::create_dir_all(staged(it)).is_ok()).collect();
    // Lock only empty folders, since any other folder leads to a mount or a link.
    for folder in locked.into_iter().filter(|it| staged(it).read_dir().is_ok_and(|mut inside| inside.next().is_none()))
    {
        let mode = if ["/tmp", "/dev/shm"].iter().any(|it| folder == Path::new(it)) {
            0o1777
        } else if folder == cwd {
            0o111
        } else {
            0
        };
        fs::set_permissions(staged(folder), PermissionsExt::from_mode(mode))?;
    }

    for (mount, path, access) in &mounts {
        mount_bind_recursive(format!("/proc/self/fd/{}", mount.as_raw_fd()), staged(path))?;
        if *access == Access::Read {
            make_read_only(&staged(path), libc::AT_RECURSIVE)?;
        }
    }
    make_read_only(NEW_ROOT.as_ref(), 0)?;
    std::env::set_current_dir(NEW_ROOT)?;
    pivot_root(".", ".")?;
    unmount(".", UnmountFlags::DETACH)?;
    std::env::set_current_dir("/")
}

/// Landlock alone would let a file's mode and times be changed.
fn make_read_only(path: &Path, flags: libc::c_int) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    let change = libc::mount_attr { attr_set: libc::MOUNT_ATTR_RDONLY, attr_clr: 0, propagation: 0, userns_fd: 0 };
    // SAFETY: both pointers outlive the call, and the size is that of the second.
    checked(unsafe {
        libc::syscall(libc::SYS_mount_setattr, libc::AT_FDCWD, path.as_ptr(), flags, &change, size_of_val(&change))
    })
}

fn checked(returned: libc::c_long) -> io::Result<()> {
    if returned == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
