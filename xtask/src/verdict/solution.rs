//! Runs a solution as often as it takes to be sure of the verdict and its cause.
//!
//! Whatever helps to find a bug also costs time and memory: overflow checks, debugging code, a
//! backtrace, overhearing a dialogue. None of that may be held against the solution's limits.

use super::{Case, Outcome, Referee, Terms, Verdict, dialogue, panics, report};
use crate::executable::{Build, Executable, Order};
use crate::fixtures::Fixture;
use crate::judges::Judge;
use crate::runner::{Fault, Limits, MEGABYTE};
use anyhow::{Context, Result};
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
    order: Order<'a>,
    checked: Option<Binary>,
    /// The build that a judge would make. Most runs never need it, so it is made on demand.
    release: OnceLock<Binary>,
    building: Mutex<()>,
    was_too_slow: AtomicBool,
}

impl<'a> Solution<'a> {
    pub fn build(referee: &Referee<'a>, build: Build) -> Result<Self> {
        let order = Order {
            stack: referee.judge.and_then(Judge::stack_bytes),
            ..Order::new(referee.program(), build)
        };
        Ok(Self::new(order, Executable::build(order)?))
    }

    /// For one that has been built as a judge would build it.
    pub fn at(referee: &Referee<'a>, executable: &Path) -> Self {
        let order = Order::new(referee.program(), Build::RELEASE);
        Self::new(order, Executable::at(executable))
    }

    fn new(order: Order<'a>, executable: Executable) -> Self {
        let (checked, release) = match order.build.release {
            true => (None, OnceLock::from(Binary::new(executable))),
            false => (Some(Binary::new(executable)), OnceLock::new()),
        };
        Self {
            order,
            checked,
            release,
            building: Mutex::default(),
            was_too_slow: AtomicBool::new(false),
        }
    }

    pub fn judge_fixture(&self, referee: &Referee, fixture: &Fixture) -> Result<(Case, Outcome)> {
        let (case, special) = (Case::read(fixture)?, referee.special(fixture)?);
        let outcome = self.judge(special.as_ref().unwrap_or(referee), &case);
        let mut outcome = outcome.with_context(|| format!("cannot judge case {}", fixture.name))?;
        let workspace = referee.program().workspace;
        report::note_origin(&mut outcome, fixture, workspace);
        report::note_missing_answer(&mut outcome, fixture, workspace);
        Ok((case, outcome))
    }

    pub fn judge(&self, referee: &Referee, case: &Case) -> Result<Outcome> {
        let Some(checked) = &self.checked else {
            return self.as_judge(referee, case);
        };
        // A slow solution is slow on many cases, and need not be waited for twice on each.
        if self.was_too_slow.load(Relaxed)
            && let real = self.as_judge(referee, case)?
            && is_too_slow(&real)
        {
            return Ok(real);
        }

        let first = checked.judge(referee, case, referee.limits())?;
        if ran_out(&first)? {
            return self.retry(checked, referee, case, first);
        }
        if first.failed() || !referee.has_interactor() {
            return Ok(first);
        }
        // Some readers take all input at once in the judge's build, which hangs a dialogue.
        let real = self.as_judge(referee, case)?;
        Ok(match real.failed() {
            true => noted(
                real,
                "only the release build, which is what a judge runs, fails",
            ),
            false => Outcome {
                usage: real.usage,
                ..first
            },
        })
    }

    /// The checked build broke a limit in its `first` run, and that may be the cost of the checks.
    fn retry(
        &self,
        checked: &Binary,
        referee: &Referee,
        case: &Case,
        first: Outcome,
    ) -> Result<Outcome> {
        let real = self.as_judge(referee, case)?;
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
            time: referee.limits().time * PATIENCE,
            ..roomy(referee)
        };
        let second = checked.judge(referee, case, patient)?;
        Ok(match (ran_out(&second)?, second.failed()) {
            (true, _) => noted(
                real,
                "overflow and assertions went unchecked, as the checked build is far over the limits",
            ),
            (false, true) => Outcome {
                usage: real.usage,
                ..second
            },
            (false, false) => noted(
                real,
                "these figures are from the release build, as the checked build is over a limit",
            ),
        })
    }

    fn as_judge(&self, referee: &Referee, case: &Case) -> Result<Outcome> {
        let mut real = self.release()?.judge(referee, case, referee.limits())?;
        self.was_too_slow.store(is_too_slow(&real), Relaxed);
        if let Some(judge) = referee.judge
            && let Some(stack) = judge.stack_bytes()
            && overflowed_stack(&real)?
        {
            let (title, megabytes) = (&judge.title, stack / MEGABYTE);
            (real.ruling).note(format!("on {title}, the stack has {megabytes} MB"));
        }
        Ok(real)
    }

    fn release(&self) -> Result<&Binary> {
        let _alone = self.building.lock();
        if let Some(built) = self.release.get() {
            return Ok(built);
        }
        let built = Executable::build(Order {
            build: Build::RELEASE,
            shows_warnings: false,
            ..self.order
        })?;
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
        if let Verdict::Failed(Fault::Exit(_)) = outcome.verdict() {
            panics::explain(&mut outcome, referee.program(), |backtrace| {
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
    matches!(outcome.verdict(), Verdict::Failed(Fault::Time(_)))
}

/// Whether it ran out of time, memory, output or stack.
fn ran_out(outcome: &Outcome) -> Result<bool> {
    match outcome.verdict() {
        Verdict::Failed(Fault::Exit(_)) => overflowed_stack(outcome),
        verdict => Ok(matches!(verdict, Verdict::Failed(_))),
    }
}

fn overflowed_stack(outcome: &Outcome) -> Result<bool> {
    Ok(outcome.failed() && (outcome.errors.tail(1024)?).contains("has overflowed its stack"))
}

fn noted(mut outcome: Outcome, note: &str) -> Outcome {
    outcome.ruling.note(note);
    outcome
}
