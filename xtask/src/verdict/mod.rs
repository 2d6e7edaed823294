//! Gives a solution its verdict on a case. `test`, `stress` and `bundle` all judge here.

mod compare;
pub mod report;
mod testlib;

use crate::executable::Executable;
use crate::fixtures::{self, Fixture};
use crate::runner::{self, Fault, Limits, MEGABYTE, Spool, Usage};
use crate::workspace::Program;
use anyhow::{Context, Result};
use report::Report;
use std::path::Path;
use std::time::Duration;

/// Runs all of `program`'s fixtures, of which there may be none, through `executable`.
///
/// On Linux its stack is `stack` bytes, or else the memory limit. Elsewhere the linker decides:
/// for a deep one, compile it with [`runner::STACK_FLAGS`].
pub fn run_fixtures(program: Program, executable: &Path, stack: Option<u64>) -> Result<Report> {
    let fixtures = fixtures::list(&program.fixture_folder())?;
    if fixtures.is_empty() {
        return Ok(Report::default());
    }
    let (mut referee, solution) = (Referee::new(program)?, Executable::at(executable));
    referee.limits.stack = stack.unwrap_or(referee.limits.stack);
    let mut report = Report::default();
    for fixture in &fixtures {
        report.add(fixture.name(), referee.run_fixture(&solution, fixture)?);
    }
    Ok(report)
}

pub struct Case {
    pub input: Spool,
    pub answer: Option<Spool>,
}

pub enum Verdict {
    Accepted,
    /// It ended well, and there is no answer to hold this output against.
    Unchecked(String),
    /// With the first difference, or what the checker or the interactor said.
    Wrong(String),
    Failed(Fault),
}

pub struct Outcome {
    pub verdict: Verdict,
    pub usage: Usage,
    /// The end of the solution's standard error.
    pub errors: String,
}

impl Outcome {
    pub fn failed(&self) -> bool {
        matches!(self.verdict, Verdict::Wrong(_) | Verdict::Failed(_))
    }
}

/// One problem's rules.
pub struct Referee {
    pub limits: Limits,
    tolerance: Option<f64>,
    checker: Option<Executable>,
    interactor: Option<Executable>,
}

impl Referee {
    /// Reads the problem's metadata, and builds its checker and interactor if need be.
    pub fn new(solution: Program) -> Result<Self> {
        let problem = solution.problem()?;
        let folder = solution.package.manifest_path.as_std_path().parent();
        let prepare = |line: &Option<String>| {
            line.as_ref()
                .map(|line| Executable::parse(line, solution, folder))
                .transpose()
        };
        Ok(Self {
            limits: problem.limits(),
            tolerance: problem.float_tolerance,
            checker: prepare(&problem.checker).context("cannot prepare the checker")?,
            interactor: prepare(&problem.interactor).context("cannot prepare the interactor")?,
        })
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    /// For the programs around the solution, which may be slow but must not hang.
    pub fn generous_limits(&self) -> Limits {
        Limits {
            time: (self.limits.time * 5).max(Duration::from_secs(10)),
            memory: self.limits.memory.max(2048 * MEGABYTE),
            stack: 256 * MEGABYTE,
            strict: false,
        }
    }

    pub fn run_fixture(&self, solution: &Executable, fixture: &Fixture) -> Result<Outcome> {
        let input = Spool::holding(fixture.read_input()?)?;
        let answer = fixture.read_answer()?.map(Spool::holding).transpose()?;
        let outcome = self.run(solution, &Case { input, answer });
        outcome.with_context(|| format!("case {}", fixture.name()))
    }

    /// An error means that there is no verdict: a checker broke, say, or the user pressed Ctrl-C.
    pub fn run(&self, solution: &Executable, case: &Case) -> Result<Outcome> {
        let (run, verdict) = match &self.interactor {
            Some(interactor) => testlib::interact(self, interactor, solution, case)?,
            None => {
                let run = runner::run(solution.command(), case.input.stdio()?, None, self.limits)?;
                let verdict = match run.fault {
                    Some(fault) => Verdict::Failed(fault),
                    None => self.check(case, &run.output)?,
                };
                (run, verdict)
            }
        };
        Ok(Outcome {
            verdict,
            usage: run.usage,
            errors: run.errors,
        })
    }

    fn check(&self, case: &Case, output: &Spool) -> Result<Verdict> {
        Ok(match (&case.answer, &self.checker) {
            (None, _) => Verdict::Unchecked(report::excerpt(&output.bytes()?)),
            (Some(_), Some(checker)) => testlib::check(self, checker, case, output)?,
            (Some(answer), None) => {
                compare::first_difference(&answer.bytes()?, &output.bytes()?, self.tolerance)
                    .map_or(Verdict::Accepted, Verdict::Wrong)
            }
        })
    }
}
