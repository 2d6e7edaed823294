//! Starts a solution on Linux without charging it for our memory.
//!
//! The kernel counts towards a process's peak the heap that it had before `exec`, which is a copy
//! of its parent's. So once our heap is larger than any program, a fresh copy of xtask starts the
//! solution instead, as a child of ours, and exits.

use super::system;
use crate::runner::MEGABYTE;
use std::convert::Infallible;
use std::ffi::OsString;
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::{self, Command};
use std::{env, fs, io};

/// The name that a launcher is called by.
const NAME: &str = "xtask-launcher";

/// About the peak of a Rust program that does nothing.
const HARMLESS_HEAP: u64 = 2 * MEGABYTE;

pub fn is_needed() -> bool {
    system::status_bytes("self", "RssAnon:") > HARMLESS_HEAP
}

/// Makes `command` run through a launcher, which leaves the new process's id in `note`. The
/// standard streams are not carried over.
pub fn wrap(command: &Command, note: &File) -> Command {
    let mut launcher = Command::new("/proc/self/exe");
    let note = format!("/proc/{}/fd/{}", process::id(), note.as_raw_fd());
    launcher
        .arg0(NAME)
        .arg(note)
        .arg(command.get_program())
        .args(command.get_args());
    launcher.envs(
        command
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    if let Some(folder) = command.get_current_dir() {
        launcher.current_dir(folder);
    }
    launcher
}

/// Does a launcher's job and exits, if this process is one.
pub fn act_if_called() {
    let mut arguments = env::args_os();
    if arguments.next().is_some_and(|name| name == NAME)
        && let [note, program, arguments @ ..] = &arguments.collect::<Vec<_>>()[..]
    {
        let Err(error) = launch(note, program, arguments);
        eprintln!("cannot run {}: {error}", program.display());
        process::exit(127);
    }
}

fn launch(note: &OsString, program: &OsString, arguments: &[OsString]) -> io::Result<Infallible> {
    let flags = libc::c_long::from(libc::CLONE_PARENT | libc::SIGCHLD);
    // SAFETY: with no new stack this is a fork, and the process has only the one thread.
    match unsafe { libc::syscall(libc::SYS_clone, flags, 0usize, 0usize, 0usize, 0usize) } {
        -1 => Err(io::Error::last_os_error()),
        0 => {
            system::die_with_parent()?;
            Err(Command::new(program).args(arguments).exec())
        }
        id => {
            fs::write(note, id.to_string())?;
            process::exit(0)
        }
    }
}
