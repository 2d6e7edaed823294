//! Processes on Windows: each is in a job object, so its children die with it.

use super::Limits;
use std::ffi::c_int;
use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::ptr::{null, null_mut};
use std::time::Duration;
use windows_sys::Win32::Foundation::WAIT_TIMEOUT;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION as Information,
    JobObjectExtendedLimitInformation as CLASS, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::WaitForSingleObject;

pub use tempfile::tempfile as nameless_file;

/// What rustc needs to give a solution the judge's stack, or else that of Codeforces.
pub fn stack_flags(bytes: Option<u64>) -> Vec<String> {
    let bytes = bytes.unwrap_or(256 << 20);
    match cfg!(target_env = "msvc") {
        true => vec![format!("-Clink-arg=/STACK:{bytes}")],
        false => vec![format!("-Clink-arg=-Wl,--stack,{bytes}")],
    }
}

const SIZE: u32 = size_of::<Information>() as u32;

pub fn stop_signals() -> Vec<c_int> {
    signal_hook::consts::TERM_SIGNALS.to_vec()
}

pub fn prepare(_: &mut Command, _: Limits) -> io::Result<()> {
    Ok(())
}

pub struct Process {
    child: Child,
    job: OwnedHandle,
}

impl Process {
    pub fn spawn(
        mut command: Command,
        [input, output, errors]: [Stdio; 3],
        _: Limits,
    ) -> io::Result<Self> {
        command.stdin(input).stdout(output).stderr(errors);
        // SAFETY: both arguments are optional, and a handle that comes back is ours alone.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut information = Information::default();
        information.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (handle, information) = (job.as_raw_handle(), (&raw const information).cast());
        // SAFETY: the handle is open, and `information` is of the class and size given.
        if unsafe { SetInformationJobObject(handle, CLASS, information, SIZE) } == 0 {
            return Err(io::Error::last_os_error());
        }
        let mut child = command.spawn()?;
        // SAFETY: both handles are open.
        if unsafe { AssignProcessToJobObject(handle, child.as_raw_handle()) } == 0 {
            let error = io::Error::last_os_error();
            // A process that has already exited cannot join, and need not.
            if child.try_wait()?.is_none() {
                child.kill()?;
                return Err(error);
            }
        }
        Ok(Self { child, job })
    }

    /// The most bytes that any process of the job has had committed.
    pub fn memory(&self) -> u64 {
        let mut information = Information::default();
        let (job, buffer) = (self.job.as_raw_handle(), (&raw mut information).cast());
        // SAFETY: the handle is open, and `buffer` is of the class and size given.
        unsafe { QueryInformationJobObject(job, CLASS, buffer, SIZE, null_mut()) };
        information.PeakProcessMemoryUsed as u64
    }

    pub fn exits_within(&self, timeout: Duration) -> bool {
        let (handle, timeout) = (self.child.as_raw_handle(), timeout.as_millis() as u32);
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(handle, timeout) != WAIT_TIMEOUT }
    }

    /// Kills whatever still runs. Returns the exit status and the peak committed bytes.
    pub fn finish(mut self) -> io::Result<(ExitStatus, u64)> {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
        Ok((self.child.wait()?, self.memory()))
    }
}
