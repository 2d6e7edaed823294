//! What Linux does in its own way.

use super::retry;
use crate::runner::Limits;
use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::fs::read_to_string;
use std::io;
use std::mem::zeroed;
use std::os::fd::FromRawFd;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::LazyLock;

pub const MAXRSS_UNIT: u64 = 1024;

/// The user's `LD_LIBRARY_PATH`, less the build and toolchain folders that `cargo xtask` adds.
/// Searching those makes a small program take a third longer.
static LIBRARY_PATH: LazyLock<Option<OsString>> = LazyLock::new(|| {
    let (path, xtask) = (env::var_os("LD_LIBRARY_PATH")?, env::current_exe().ok()?);
    let build = xtask.parent()?;
    let kept = env::split_paths(&path).filter(|folder| {
        let toolchain = folder.join("rustlib").exists() || folder.join("../../../rustlib").exists();
        !toolchain && !folder.starts_with(build)
    });
    env::join_paths(kept).ok()
});

/// What rustc needs to give a solution its stack: nothing, as [`prepare`] does it.
pub fn stack_flags(_: Option<u64>) -> Vec<String> {
    Vec::new()
}

/// Lets a solution's stack fill its memory limit, as on judges.
///
/// A child's peak starts at the size of the memory it came from. With `pre_exec` that is a
/// fork of our present heap, where the faster `posix_spawn` charges it our own peak.
pub fn prepare(command: &mut Command, limits: Limits) -> io::Result<()> {
    command.envs(LIBRARY_PATH.iter().map(|path| ("LD_LIBRARY_PATH", path)));
    if !limits.strict {
        return allow_stack(limits.stack);
    }
    // SAFETY: the closure makes only system calls, on values that outlive them.
    unsafe {
        command.pre_exec(move || {
            allow_stack(limits.stack)?;
            // Dumping the core of a crash would be timed as part of the run.
            retry(|| libc::setrlimit(libc::RLIMIT_CORE, &zeroed()))?;
            die_with_parent()
        })
    };
    Ok(())
}

/// Nobody would enforce the limits if we were killed outright.
pub fn die_with_parent() -> io::Result<()> {
    // SAFETY: no pointers.
    retry(|| unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) })
}

/// Sets the limit of the calling process, which the programs that it runs inherit.
fn allow_stack(bytes: u64) -> io::Result<()> {
    // SAFETY: zeroes are a valid `rlimit`, and it outlives both calls.
    unsafe {
        let mut stack: libc::rlimit = zeroed();
        retry(|| libc::getrlimit(libc::RLIMIT_STACK, &mut stack))?;
        stack.rlim_cur = stack.rlim_max.min(bytes as libc::rlim_t);
        retry(|| libc::setrlimit(libc::RLIMIT_STACK, &stack))
    }
}

/// `None` before Linux 5.3.
pub fn exit_descriptor(id: libc::pid_t) -> Option<OwnedFd> {
    // SAFETY: no pointers, and a descriptor that comes back is ours alone.
    match unsafe { libc::syscall(libc::SYS_pidfd_open, id, 0) } {
        -1 => None,
        descriptor => Some(unsafe { OwnedFd::from_raw_fd(descriptor as libc::c_int) }),
    }
}

/// The memory of the largest among a process and its descendants, as in `ru_maxrss`.
pub fn memory(id: libc::pid_t) -> u64 {
    let children = read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap_or_default();
    (children.split_whitespace().flat_map(str::parse).map(memory))
        .fold(status_bytes(&id.to_string(), "VmRSS:"), u64::max)
}

/// A size from the status of `process`, or 0 if that is gone.
pub fn status_bytes(process: &str, field: &str) -> u64 {
    let status = read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kilobytes = status
        .split_whitespace()
        .skip_while(|&word| word != field)
        .nth(1);
    kilobytes
        .and_then(|kilobytes| kilobytes.parse().ok())
        .unwrap_or(0)
        * 1024
}

/// In memory: creating a file on a disk takes as long as a small solution runs.
pub fn nameless_file() -> io::Result<File> {
    // SAFETY: the name is a C string, and a descriptor that comes back is ours alone.
    match unsafe { libc::memfd_create(c"xtask".as_ptr(), libc::MFD_CLOEXEC) } {
        -1 => Err(io::Error::last_os_error()),
        descriptor => Ok(unsafe { File::from_raw_fd(descriptor) }),
    }
}
