//! Runs one process under limits, and leaves nothing of it behind.
//!
//! All process control that depends on the operating system is in `unix.rs` and `windows.rs`.

pub mod interrupt;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
mod spool;

pub use platform::STACK_FLAGS;
pub use spool::Spool;

use anyhow::{Context, Result};
use platform::Process;
use std::fmt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

pub const MEGABYTE: u64 = 1 << 20;

/// For standard output and standard error together. Judges allow less.
const OUTPUT_LIMIT: u64 = 256 * MEGABYTE;

/// How often a running process is held against its limits.
const WATCH_INTERVAL: Duration = Duration::from_millis(10);

#[derive(Clone, Copy)]
pub struct Limits {
    /// By the wall clock.
    pub time: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// In bytes. Only Linux can set it once a program is linked.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub stack: u64,
    /// Whether they are a solution's, which is worth a slower start to treat as a judge would.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub strict: bool,
}

/// What a process took.
#[derive(Clone, Copy)]
pub struct Usage {
    pub time: Duration,
    pub memory: u64,
}

/// How a process failed to end well.
#[derive(Clone, Copy)]
pub enum Fault {
    Time(Duration),
    Memory(u64),
    Output,
    Exit(ExitStatus),
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Time(limit) => write!(formatter, "ran for over {} ms", limit.as_millis()),
            Self::Memory(limit) => write!(formatter, "used over {} MB", limit / MEGABYTE),
            Self::Output => write!(formatter, "wrote over {} MB", OUTPUT_LIMIT / MEGABYTE),
            Self::Exit(status) => write!(formatter, "ended with {status}"),
        }
    }
}

pub struct Run {
    pub fault: Option<Fault>,
    pub usage: Usage,
    /// Standard output, unless it went to a pipe.
    pub output: Spool,
    /// The end of standard error.
    pub errors: String,
}

/// Runs `command` until it exits or breaks a limit, then kills whatever it started.
///
/// Its standard output goes to `pipe` if there is one. Ctrl-C gives an error.
pub fn run(mut command: Command, input: Stdio, pipe: Option<Stdio>, limits: Limits) -> Result<Run> {
    interrupt::check()?;
    let (output, errors) = (Spool::new()?, Spool::new()?);
    let pipe = pipe.map_or_else(|| output.stdio(), Ok)?;
    command.stdin(input).stdout(pipe).stderr(errors.stdio()?);
    let breach = |usage: Usage| {
        let written = output.size().unwrap_or(0) + errors.size().unwrap_or(0);
        (usage.memory > limits.memory)
            .then_some(Fault::Memory(limits.memory))
            .or((written > OUTPUT_LIMIT).then_some(Fault::Output))
            .or((usage.time > limits.time).then_some(Fault::Time(limits.time)))
    };

    let start = Instant::now();
    let process = Process::spawn(&mut command, limits)
        .with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let mut watched_memory = 0;
    while !process.exits_within(WATCH_INTERVAL) {
        watched_memory = process.memory().max(watched_memory);
        let usage = Usage {
            time: start.elapsed(),
            memory: watched_memory,
        };
        if breach(usage).is_some() || interrupt::check().is_err() {
            break;
        }
    }
    let time = start.elapsed();
    let (status, memory) = process.finish()?;
    interrupt::check()?;

    let usage = Usage {
        time,
        memory: memory.max(watched_memory),
    };
    let fault = breach(usage).or((!status.success()).then_some(Fault::Exit(status)));
    Ok(Run {
        fault,
        usage,
        errors: errors.tail(64 << 10)?,
        output,
    })
}
