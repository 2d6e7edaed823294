//! What macOS does in its own way.

use crate::runner::Limits;
use std::fs::File;
use std::io;
use std::mem::zeroed;
use std::os::fd::OwnedFd;
use std::process::Command;

pub const MAXRSS_UNIT: u64 = 1;

/// What rustc needs to give a solution the judge's stack, or else the most that Arm allows.
pub fn stack_flags(bytes: Option<u64>) -> Vec<String> {
    let bytes = bytes.unwrap_or(u64::MAX).min(512 << 20);
    vec![format!("-Clink-arg=-Wl,-stack_size,{bytes:#x}")]
}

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
