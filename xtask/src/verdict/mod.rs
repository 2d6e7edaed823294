//! Gives a solution its verdict on a case. `test`, `stress` and `bundle` all judge here.
//!
//! A [`Solution`] decides which of its builds to run, and how often. The [`Referee`] judges one
//! such run, by [`compare`] or through a [`validator`].

mod compare;
mod dialogue;
mod difference;
pub mod excerpt;
mod named_files;
mod panics;
mod referee;
pub mod report;
mod solution;
mod validator;

pub use named_files::{NamedFiles, Stage};
pub use referee::Referee;
pub use solution::Solution;

use crate::fixtures::Fixture;
use crate::problem::cases;
use crate::runner::{Fault, Spool, Usage};
use crate::workspace::Program;
use anyhow::{Context, Result};
use report::Report;
use std::path::Path;

/// Runs all of `program`'s fixtures, of which there may be none, through `executable`.
///
/// On Linux its stack is `stack` bytes, or else the memory limit. Elsewhere the linker decides:
/// for a deep one, compile it with [`crate::runner::STACK_FLAGS`].
pub fn run_fixtures(program: Program, executable: &Path, stack: Option<u64>) -> Result<Report> {
    let fixtures = cases::of(program)?;
    let mut report = Report::default();
    if fixtures.is_empty() {
        return Ok(report);
    }
    let referee = Referee::new(program, stack)?;
    let solution = Solution::at(program, executable);
    let way_past = "`--quick` bundles without running the fixtures";
    for fixture in &fixtures {
        let (case, outcome) =
            judge_fixture(&referee, &solution, fixture).map_err(|error| match error
                .is::<referee::NoInteractor>(
            ) {
                true => anyhow::anyhow!("{error:#}; {way_past}"),
                false => error,
            })?;
        if outcome.failed() {
            report.details += &report::describe(&fixture.name, &case, &outcome, false)?;
        }
        if matches!(outcome.verdict, Verdict::Wrong(_)) && referee.compares() {
            report.advice = Some(format!(
                "`cargo xtask test {0}` looks for overflow too;\n\
                 if the problem has many right answers, or is interactive, a comparison cannot judge it:\n\
                 use `cargo xtask add checker {0}` or `cargo xtask add interactor {0}`;\n{way_past}",
                program.name()
            ));
        }
        report.add(&outcome);
    }
    Ok(report)
}

pub fn judge_fixture(
    referee: &Referee,
    solution: &Solution,
    fixture: &Fixture,
) -> Result<(Case, Outcome)> {
    let case = Case {
        input: Spool::holding(fixture.input.read()?)?,
        answer: fixture.read_answer()?.map(Spool::holding).transpose()?,
    };
    let special = fixture
        .rules
        .as_ref()
        .map(|rules| referee.with(rules))
        .transpose()?;
    let outcome = solution.judge(special.as_ref().unwrap_or(referee), &case);
    Ok((
        case,
        outcome.with_context(|| format!("case {}", fixture.name))?,
    ))
}

pub struct Case {
    pub input: Spool,
    pub answer: Option<Spool>,
}

pub enum Verdict {
    Accepted,
    /// It ended well, and there is nothing to judge its output by.
    Unchecked,
    /// With the first difference, or what the checker or the interactor said.
    Wrong(String),
    /// With what the checker or the interactor said of the score.
    Partial(String),
    Failed(Fault),
}

pub struct Outcome {
    pub verdict: Verdict,
    pub usage: Usage,
    pub output: Spool,
    pub errors: Spool,
    /// What the solution and the interactor said, in place of the output.
    pub dialogue: Option<Spool>,
    /// Remarks that help to read the verdict.
    pub notes: Vec<String>,
}

impl Outcome {
    pub fn failed(&self) -> bool {
        !matches!(self.verdict, Verdict::Accepted | Verdict::Unchecked)
    }
}
