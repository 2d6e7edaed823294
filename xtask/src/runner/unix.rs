//! Processes on Linux and macOS: each has a process group, so its children die with it.

use super::Limits;
use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal};
use std::mem::zeroed;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use system::MAXRSS_UNIT;
pub use system::{STACK_FLAGS, nameless_file, prepare};
#[cfg(target_os = "linux")]
pub use system::{die_with_parent, status_bytes};

pub fn stop_signals() -> Vec<libc::c_int> {
    let mut signals = vec![libc::SIGINT, libc::SIGTERM, libc::SIGQUIT];
    // Under `nohup`, which redirects standard error, a hang-up must stay ignored.
    signals.extend(io::stderr().is_terminal().then_some(libc::SIGHUP));
    signals
}

pub struct Process {
    id: libc::pid_t,
    group: libc::pid_t,
    /// Becomes readable when the process exits, where the system offers that.
    exit: Option<OwnedFd>,
}

impl Process {
    pub fn spawn(command: Command, streams: [Stdio; 3], limits: Limits) -> anyhow::Result<Self> {
        let start = |mut command: Command| {
            let [input, output, errors] = streams;
            command.stdin(input).stdout(output).stderr(errors);
            prepare(command.process_group(0), limits)?;
            command.spawn()
        };
        #[cfg(target_os = "linux")]
        if limits.strict && super::launcher::is_needed() {
            let note = super::Spool::new()?;
            let mut launcher = start(super::launcher::wrap(&command, &note))?;
            let status = launcher.wait()?;
            anyhow::ensure!(status.success(), "its launcher ended with {status}");
            return Ok(Self::new(
                note.tail(16)?.parse()?,
                launcher.id().cast_signed(),
            ));
        }
        let id = start(command)?.id().cast_signed();
        Ok(Self::new(id, id))
    }

    fn new(id: libc::pid_t, group: libc::pid_t) -> Self {
        let exit = system::exit_descriptor(id);
        Self { id, group, exit }
    }

    /// Resident bytes at this moment.
    pub fn memory(&self) -> u64 {
        system::memory(self.id)
    }

    /// May give up early. It does not reap the process, and `finish` reports any failure to wait.
    pub fn exits_within(&self, timeout: Duration) -> bool {
        // With no descriptor to wake us, nap for a millisecond.
        let (fd, timeout) = match &self.exit {
            Some(exit) => (exit.as_raw_fd(), timeout.as_millis() as libc::c_int),
            None => (-1, 1),
        };
        let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        // SAFETY: zeroes are a valid `siginfo_t`, and both pointers outlive their calls.
        unsafe {
            libc::poll(
                &mut libc::pollfd {
                    fd,
                    events: libc::POLLIN,
                    revents: 0,
                },
                1,
                timeout,
            );
            let mut exit: libc::siginfo_t = zeroed();
            libc::waitid(libc::P_PID, self.id.cast_unsigned(), &mut exit, options) == -1
                || exit.si_pid() != 0
        }
    }

    /// Kills whatever still runs. Returns the exit status and the peak resident bytes.
    pub fn finish(self) -> io::Result<(ExitStatus, u64)> {
        // SAFETY: no pointers. The ids are still ours, since the process has not been reaped.
        unsafe {
            libc::killpg(self.group, libc::SIGKILL);
            libc::kill(self.id, libc::SIGKILL);
        }
        // SAFETY: zeroes are a valid `rusage`.
        let (mut status, mut usage) = (0, unsafe { zeroed::<libc::rusage>() });
        // SAFETY: both pointers outlive the call.
        retry(|| unsafe { libc::wait4(self.id, &mut status, 0, &mut usage) })?;
        Ok((
            ExitStatus::from_raw(status),
            usage.ru_maxrss as u64 * MAXRSS_UNIT,
        ))
    }
}

/// Repeats a system call for as long as signals cut it short.
fn retry(mut call: impl FnMut() -> libc::c_int) -> io::Result<()> {
    while call() == -1 {
        let error = io::Error::last_os_error();
        if error.kind() != ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(())
}

#[cfg(target_os = "linux")]
mod system {
    use super::*;
    use std::env;
    use std::ffi::OsString;
    use std::fs::read_to_string;
    use std::os::fd::FromRawFd;
    use std::sync::LazyLock;

    /// What rustc needs to give a solution a deep stack: nothing, as `prepare` does it.
    pub const STACK_FLAGS: &[&str] = &[];
    pub const MAXRSS_UNIT: u64 = 1024;

    /// The user's `LD_LIBRARY_PATH`, less the build and toolchain folders that `cargo xtask` adds.
    /// Searching those makes a small program take a third longer.
    static LIBRARY_PATH: LazyLock<Option<OsString>> = LazyLock::new(|| {
        let (path, xtask) = (env::var_os("LD_LIBRARY_PATH")?, env::current_exe().ok()?);
        let build = xtask.parent()?;
        let kept = env::split_paths(&path).filter(|folder| {
            let toolchain =
                folder.join("rustlib").exists() || folder.join("../../../rustlib").exists();
            !toolchain && !folder.starts_with(build)
        });
        env::join_paths(kept).ok()
    });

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

    /// That of the largest among a process and its descendants, as in `ru_maxrss`.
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
}

#[cfg(target_os = "macos")]
mod system {
    use super::*;

    /// What rustc needs to give a solution a deep stack: 512 MB, the most that Arm allows.
    pub const STACK_FLAGS: &[&str] = &["-Clink-arg=-Wl,-stack_size,0x20000000"];
    pub const MAXRSS_UNIT: u64 = 1;

    pub fn prepare(_: &mut Command, _: Limits) -> io::Result<()> {
        Ok(())
    }

    pub fn exit_descriptor(_: libc::pid_t) -> Option<OwnedFd> {
        None
    }

    pub fn memory(id: libc::pid_t) -> u64 {
        // SAFETY: zeroes are a valid `rusage_info_v0`, which is what this flavour fills in.
        unsafe {
            let mut usage: libc::rusage_info_v0 = zeroed();
            libc::proc_pid_rusage(id, libc::RUSAGE_INFO_V0, (&raw mut usage).cast());
            usage.ri_resident_size
        }
    }

    pub fn nameless_file() -> io::Result<File> {
        tempfile::tempfile()
    }
}
