//! Processes on Linux and macOS: each has a process group, so its children die with it.

#[cfg(target_os = "linux")]
pub mod launcher;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod system;

pub use system::{nameless_file, prepare, stack_flags};

use super::Limits;
use std::io::{self, ErrorKind, IsTerminal};
use std::mem::zeroed;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use system::MAXRSS_UNIT;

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
        if limits.strict && launcher::is_needed() {
            let note = nameless_file()?;
            let mut launcher = start(launcher::wrap(&command, &note))?;
            let status = launcher.wait()?;
            anyhow::ensure!(status.success(), "its launcher ended with {status}");
            return Ok(Self::new(
                io::read_to_string(note)?.parse()?,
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
