//! What every command shows beside its results: errors, warnings, and what it is waiting for.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{IsTerminal, stderr};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};
use std::{env, thread};

/// A shorter wait is over before anyone wonders about it.
const PATIENCE: Duration = Duration::from_secs(1);
const REDRAW_INTERVAL: Duration = Duration::from_millis(200);
/// A line that wraps cannot be erased.
const LONGEST_STATUS: usize = 64;

static STATUS: Mutex<Status> = Mutex::new(Status {
    waits: BTreeMap::new(),
    width: 0,
});

/// The last line of the terminal.
struct Status {
    /// The latest wait is the last.
    waits: BTreeMap<usize, (Instant, String)>,
    /// How many columns the line takes now.
    width: usize,
}

impl Status {
    fn lock() -> MutexGuard<'static, Self> {
        STATUS.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Names the latest wait, with the time since the first began.
    fn draw(&mut self) {
        let mut waits = self.waits.values();
        let Some(first) = waits.next() else { return };
        let (elapsed, (_, what)) = (first.0.elapsed(), waits.last().unwrap_or(first));
        if elapsed >= PATIENCE {
            let what = &what[..what.floor_char_boundary(LONGEST_STATUS)];
            let line = format!("{what}... {} s", elapsed.as_secs());
            self.width = self.width.max(line.len());
            anstream::eprint!("\r{line:0$}", self.width);
        }
    }

    fn erase(&mut self) {
        if self.width > 0 {
            anstream::eprint!("\r{:1$}\r", "", std::mem::take(&mut self.width));
        }
    }
}

/// While it lives, a terminal shows what the command is waiting for. Waits may nest.
#[must_use = "the wait ends when it is dropped"]
pub struct Wait(usize);

impl Wait {
    /// `what` is a phrase such as "building p1000".
    pub fn start(what: impl Into<String>) -> Self {
        static PAINTER: Once = Once::new();
        PAINTER.call_once(|| {
            if stderr().is_terminal() {
                thread::spawn(|| {
                    loop {
                        thread::sleep(REDRAW_INTERVAL);
                        Status::lock().draw();
                    }
                });
            }
        });
        let mut status = Status::lock();
        let key = status.waits.keys().next_back().map_or(0, |last| last + 1);
        status.waits.insert(key, (Instant::now(), what.into()));
        Self(key)
    }

    pub fn update(&self, what: impl Into<String>) {
        if let Some((_, text)) = Status::lock().waits.get_mut(&self.0) {
            *text = what.into();
        }
    }
}

impl Drop for Wait {
    fn drop(&mut self) {
        let mut status = Status::lock();
        status.waits.remove(&self.0);
        status.erase();
    }
}

/// Runs `print` with the line of any [`Wait`] out of the way.
pub fn above_status<T>(print: impl FnOnce() -> T) -> T {
    let mut status = Status::lock();
    status.erase();
    print()
}

pub fn complain(error: &anyhow::Error) {
    above_status(|| eprintln!("error: {error:#}"));
}

pub fn warn(message: String) {
    say_once(format!("warning: {message}"));
}

pub fn note(message: String) {
    say_once(format!("note: {message}"));
}

fn say_once(line: String) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if (SAID.lock()).is_ok_and(|mut said| said.insert(line.clone())) {
        above_status(|| eprintln!("{line}"));
    }
}

/// How the user runs this tool, such as `cargo xtask` or `xtask`. A hint starts with it.
pub fn invocation() -> String {
    // `cargo run` gives a program the name of its package.
    if env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == env!("CARGO_PKG_NAME")) {
        return "cargo xtask".into();
    }
    let typed = PathBuf::from(env::args_os().next().unwrap_or_default());
    let path = env::var_os("PATH").unwrap_or_default();
    // PowerShell passes the whole path of a program that it found by name.
    let is_on_path = env::split_paths(&path).any(|folder| typed.parent() == Some(&folder));
    let name = typed.file_stem().filter(|_| is_on_path);
    quoted(&name.map_or(&*typed, Path::new).display().to_string())
}

/// A path as one word of a command in a hint.
pub fn quoted(path: &str) -> String {
    match path.contains(' ') {
        true => format!("\"{path}\""),
        false => path.into(),
    }
}
