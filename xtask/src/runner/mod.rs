//! Runs one process under limits, and leaves nothing of it behind.
//!
//! All process control that depends on the operating system is in `unix/` and `windows.rs`.

pub mod interrupt;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
mod spool;

#[cfg(target_os = "linux")]
pub use platform::launcher;
pub use platform::stack_flags;
pub use spool::Spool;

use anyhow::{Context, Result};
use platform::Process;
use std::fmt;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::RwLock;
use std::thread;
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

impl Usage {
    /// The longer time and the larger memory.
    pub fn max(self, other: Self) -> Self {
        Self {
            time: self.time.max(other.time),
            memory: self.memory.max(other.memory),
        }
    }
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

/// Where a process's answer goes.
pub enum Output<'a> {
    /// To standard output, which is kept.
    Standard,
    Pipe(Stdio),
    /// To a file that the process makes, and that counts towards the output limit.
    File(&'a Path),
}

pub struct Run {
    pub fault: Option<Fault>,
    pub usage: Usage,
    /// Standard output, unless it went to a pipe.
    pub output: Spool,
    pub errors: Spool,
}

/// Held for reading while a process starts.
static STARTING: RwLock<()> = RwLock::new(());

/// For writing an executable. A process that is starting holds every file that we have open, and a
/// file cannot be run while anything has it open for writing.
pub fn while_nothing_starts<T>(write: impl FnOnce() -> T) -> T {
    let _alone = STARTING.write();
    write()
}

/// Runs `command` on our own terminal, with a deep stack and no limits.
pub fn attend(mut command: Command, limits: Limits) -> Result<ExitStatus> {
    interrupt::check()?;
    platform::prepare(&mut command, limits)?;
    let mut child = command.spawn().with_context(|| cannot_run(&command))?;
    loop {
        let status = child.try_wait()?;
        interrupt::check().inspect_err(|_| drop(child.kill().and_then(|()| child.wait())))?;
        match status {
            Some(status) => return Ok(status),
            None => thread::sleep(WATCH_INTERVAL / 5),
        }
    }
}

fn cannot_run(command: &Command) -> String {
    format!("cannot run {}", command.get_program().display())
}

/// Runs `command` until it exits or breaks a limit, then kills whatever it started. Ctrl-C gives
/// an error.
pub fn run(command: Command, input: Stdio, destination: Output, limits: Limits) -> Result<Run> {
    interrupt::check()?;
    let (output, errors) = (Spool::new()?, Spool::new()?);
    let (pipe, file) = match destination {
        Output::Standard => (output.stdio()?, None),
        Output::Pipe(pipe) => (pipe, None),
        Output::File(path) => (output.stdio()?, Some(path)),
    };
    let breach = |usage: Usage| {
        let filed = file
            .and_then(|path| path.metadata().ok())
            .map_or(0, |file| file.len());
        let written = output.size().unwrap_or(0) + errors.size().unwrap_or(0) + filed;
        (usage.memory > limits.memory)
            .then_some(Fault::Memory(limits.memory))
            .or((written > OUTPUT_LIMIT).then_some(Fault::Output))
            .or((usage.time > limits.time).then_some(Fault::Time(limits.time)))
    };

    let (failure, streams) = (cannot_run(&command), [input, pipe, errors.stdio()?]);
    let starting = STARTING.read();
    let start = Instant::now();
    let process = Process::spawn(command, streams, limits).context(failure)?;
    drop(starting);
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
        errors,
        output,
    })
}
