//! The process between the host and a native program. Its standard input is a socket to the host.
//!
//! The supervisor stays outside the sandbox. Its child sets the sandbox up, starts the program and reaps its processes.
//! When that child ends or the socket closes, the supervisor kills every process that is left.
#![expect(unsafe_code, reason = "only a fork keeps the rights that a new user namespace gives")]

use std::io::{self, BufRead, IoSlice, PipeReader};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd};
use std::process::Command;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use rustix::process::{Pid, Signal, WaitOptions, WaitStatus, kill_process, kill_process_group, wait, waitpid};

#[cfg(target_os = "linux")]
use super::linux;
use super::spec::LaunchSpec;

pub const PREFIX: &str = "calzone: ";
/// The exit code that a shell uses for a command that could not be run.
const NOT_RUN: u8 = 126;

/// Runs the program and returns its exit code. This must be called before the process has a second thread.
pub fn supervise() -> u8 {
    watch().unwrap_or_else(|error| {
        eprintln!("{PREFIX}{error}");
        NOT_RUN
    })
}

fn watch() -> io::Result<u8> {
    let host = io::stdin();
    let mut line = String::new();
    host.lock().read_line(&mut line)?;
    let spec: LaunchSpec = serde_json::from_str(&line)?;
    // Leave the terminal's session, so that Ctrl-C sends no signal here and the program can't type into the terminal.
    rustix::process::setsid()?;
    #[cfg(target_os = "linux")]
    let listener = linux::prepare(spec.policy.as_ref())?;
    #[cfg(not(target_os = "linux"))]
    let listener: Option<std::net::TcpListener> = None;

    let (input, input_writer) = io::pipe()?;
    let (child_is_gone, held_by_child) = io::pipe()?;
    let handed: Vec<_> = [input_writer.as_fd()].into_iter().chain(listener.as_ref().map(AsFd::as_fd)).collect();
    hand_over(host.as_fd(), &handed)?;
    drop((input_writer, listener));
    // SAFETY: this process has only one thread, so the forked child may run any code.
    let child = match unsafe { libc::fork() } {
        -1 => return Err(io::Error::last_os_error()),
        id => Pid::from_raw(id),
    };
    let Some(child) = child else {
        std::mem::forget(held_by_child);
        return run(&spec, input);
    };
    drop((input, held_by_child));

    let mut either = [PollFd::new(&host, PollFlags::IN), PollFd::new(&child_is_gone, PollFlags::IN)];
    while poll(&mut either, None) == Err(rustix::io::Errno::INTR) {}
    let _ = (kill_process_group(child, Signal::KILL), kill_process(child, Signal::KILL));
    let status = waitpid(Some(child), WaitOptions::empty())?;
    #[cfg(target_os = "linux")]
    linux::end_orphans();
    Ok(status.map_or(NOT_RUN, |(_, status)| code(status)))
}

fn hand_over(host: BorrowedFd<'_>, handed: &[BorrowedFd<'_>]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut buffer = SendAncillaryBuffer::new(&mut space);
    buffer.push(SendAncillaryMessage::ScmRights(handed));
    Ok(sendmsg(host, &[IoSlice::new(&[0])], &mut buffer, SendFlags::empty()).map(drop)?)
}

fn run(spec: &LaunchSpec, input: PipeReader) -> io::Result<u8> {
    rustix::process::setpgid(None, None)?;
    #[cfg(target_os = "linux")]
    linux::confine(spec)?;
    #[cfg(not(target_os = "linux"))]
    spec.policy.as_ref().map_or(Ok(()), |_| Err(io::Error::other("it can't be confined on this system")))?;

    let Some(program) = &spec.program else { return Ok(0) };
    let started = Command::new(program).args(&spec.args).envs(&spec.env).current_dir(&spec.cwd).stdin(input).spawn();
    let id = started.map_err(|error| io::Error::other(format!("{} can't be run: {error}", program.display())))?.id();
    loop {
        match wait(WaitOptions::empty()) {
            Ok(Some((ended, status))) if ended.as_raw_pid().cast_unsigned() == id => return Ok(code(status)),
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
    }
}

fn code(status: WaitStatus) -> u8 {
    status.exit_status().or(status.terminating_signal().map(|signal| 128 + signal)).map_or(NOT_RUN, |code| code as u8)
}
