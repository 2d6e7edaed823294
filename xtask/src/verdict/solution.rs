//! Runs a solution as often as it takes to be sure of the verdict and its cause.
//!
//! Whatever helps to find a bug also costs time and memory: overflow checks, debugging code, a
//! backtrace, overhearing a dialogue. None of that may be held against the solution's limits.

use super::referee::Terms;
use super::{Case, Outcome, Referee, Verdict, dialogue, panics};
use crate::executable::{Build, Executable};
use crate::runner::{Fault, Limits};
use crate::workspace::Program;
use anyhow::Result;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, Once, OnceLock};
use std::time::Duration;

/// macOS scans an executable when it first starts, and holds it up meanwhile.
const FIRST_START_IS_SLOW: bool = cfg!(target_os = "macos");
const SCAN_TIME: Duration = Duration::from_secs(3);

/// How many times its time limit a checked build gets, once the judge's build has kept it.
const PATIENCE: u32 = 3;

pub struct Solution<'a> {
    program: Program<'a>,
    checked: Option<Binary>,
    /// The judge's kind of build. Most runs never need it, so it is made on demand.
    release: OnceLock<Binary>,
    building: Mutex<()>,
    was_too_slow: AtomicBool,
}

impl<'a> Solution<'a> {
    pub fn build(program: Program<'a>, build: Build) -> Result<Self> {
        Ok(Self::new(
            program,
            Executable::build(program, build)?,
            build,
        ))
    }

    /// For one that has been built as a judge would build it.
    pub fn at(program: Program<'a>, executable: &Path) -> Self {
        Self::new(program, Executable::at(executable), Build::RELEASE)
    }

    fn new(program: Program<'a>, executable: Executable, build: Build) -> Self {
        let (checked, release) = match build.release {
            true => (None, OnceLock::from(Binary::new(executable))),
            false => (Some(Binary::new(executable)), OnceLock::new()),
        };
        Self {
            program,
            checked,
            release,
            building: Mutex::default(),
            was_too_slow: AtomicBool::new(false),
        }
    }

    pub fn judge(&self, referee: &Referee, case: &Case) -> Result<Outcome> {
        let limits = referee.limits();
        let as_judge = || {
            let real = self.release()?.judge(referee, case, limits)?;
            self.was_too_slow.store(is_too_slow(&real), Relaxed);
            anyhow::Ok(real)
        };
        let Some(checked) = &self.checked else {
            return as_judge();
        };
        // A slow solution is slow on many cases, and need not be waited for twice on each.
        if self.was_too_slow.load(Relaxed)
            && let real = as_judge()?
            && is_too_slow(&real)
        {
            return Ok(real);
        }

        let first = checked.judge(referee, case, limits)?;
        if !ran_out(&first)? {
            if first.failed() || !referee.has_interactor() {
                return Ok(first);
            }
            // Some readers take all input at once in the judge's build, which hangs a dialogue.
            let real = as_judge()?;
            return Ok(match real.failed() {
                true => noted(real, "only the judge's kind of build fails"),
                false => Outcome {
                    usage: real.usage,
                    ..first
                },
            });
        }
        let real = as_judge()?;
        if ran_out(&real)? {
            // What the debugging code printed may show where it was stuck.
            return Ok(match real.errors.size()? {
                0 => Outcome {
                    errors: first.errors,
                    ..real
                },
                _ => real,
            });
        }
        let patient = Limits {
            time: limits.time * PATIENCE,
            ..roomy(referee)
        };
        let second = checked.judge(referee, case, patient)?;
        Ok(match (ran_out(&second)?, second.failed()) {
            (true, _) => noted(
                real,
                "overflow and assertions went unchecked, as that build is far over the limits",
            ),
            (false, true) => Outcome {
                usage: real.usage,
                ..second
            },
            (false, false) => noted(
                real,
                "these figures are of the judge's kind of build; the checked one is over a limit",
            ),
        })
    }

    fn release(&self) -> Result<&Binary> {
        let _alone = self.building.lock();
        if let Some(built) = self.release.get() {
            return Ok(built);
        }
        let built = Executable::build_quietly(self.program, Build::RELEASE)?;
        Ok(self.release.get_or_init(|| Binary::new(built)))
    }
}

/// One build of the solution.
struct Binary {
    executable: Executable,
    first_start: Once,
}

impl Binary {
    fn new(executable: Executable) -> Self {
        Self {
            executable,
            first_start: Once::new(),
        }
    }

    fn judge(&self, referee: &Referee, case: &Case, limits: Limits) -> Result<Outcome> {
        let run = |limits, overhear, backtrace: &str| {
            let command = || {
                let mut command = self.executable.command();
                command.env("RUST_BACKTRACE", backtrace);
                command
            };
            referee.judge(&command, case, Terms { limits, overhear })
        };
        if FIRST_START_IS_SLOW {
            let limits = Limits {
                time: limits.time + SCAN_TIME,
                ..limits
            };
            self.first_start.call_once(|| drop(run(limits, false, "0")));
        }

        let mut outcome = run(limits, true, "0")?;
        if dialogue::was_slowed(&outcome)? {
            let dialogue = outcome.dialogue;
            outcome = Outcome {
                dialogue,
                ..run(limits, false, "0")?
            };
        }
        if let Verdict::Failed(Fault::Exit(_)) = outcome.verdict {
            panics::explain(&mut outcome, referee.program, |backtrace| {
                run(roomy(referee), false, backtrace)
            })?;
        }
        Ok(outcome)
    }
}

/// For a run that is only to show something, and is not held to the limits.
fn roomy(referee: &Referee) -> Limits {
    let generous = referee.generous_limits();
    let stack = referee.limits().stack * 4;
    Limits {
        stack,
        memory: generous.memory * 2,
        strict: true,
        ..generous
    }
}

fn is_too_slow(outcome: &Outcome) -> bool {
    matches!(outcome.verdict, Verdict::Failed(Fault::Time(_)))
}

/// Whether it ran out of time, memory, output or stack.
fn ran_out(outcome: &Outcome) -> Result<bool> {
    Ok(match outcome.verdict {
        Verdict::Failed(Fault::Exit(_)) => outcome
            .errors
            .tail(1024)?
            .contains("has overflowed its stack"),
        Verdict::Failed(_) => true,
        _ => false,
    })
}

fn noted(mut outcome: Outcome, note: &str) -> Outcome {
    outcome.notes.push(note.into());
    outcome
}
