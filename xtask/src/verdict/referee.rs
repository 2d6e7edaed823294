//! Applies one problem's rules to one run of a solution.

use super::compare::Comparison;
use super::validator::Validator;
use super::{Case, NamedFiles, Outcome, Verdict, dialogue};
use crate::judges::{Fact, Judge};
use crate::problem::layers;
use crate::runner::{Limits, MEGABYTE, Spool};
use crate::settings::Settings;
use crate::terminal;
use crate::workspace::Program;
use anyhow::{Result, ensure};
use std::fmt;
use std::process::Command;
use std::time::Duration;

pub struct Referee<'a> {
    pub program: Program<'a>,
    problem: Settings,
    /// The judge's, where that is not the memory limit.
    stack: Option<u64>,
    checker: Option<Validator>,
    interactor: Option<Validator>,
}

/// How a solution is run this time.
#[derive(Clone, Copy)]
pub struct Terms {
    pub limits: Limits,
    /// Whether to record a dialogue, which slows each exchange down.
    pub overhear: bool,
}

impl<'a> Referee<'a> {
    /// Reads the problem's settings, and builds its checker and interactor if need be.
    pub fn new(program: Program<'a>, stack: Option<u64>) -> Result<Self> {
        for table in layers::strays(program) {
            terminal::warn(format!("{table} is not used, as there is no such program"));
        }
        Self::by(program, crate::problem::settings(program)?, stack)
    }

    /// The referee for a case that has `rules` of its own.
    pub fn with(&self, rules: &Settings) -> Result<Self> {
        let mut problem = self.problem.clone();
        // A case that asks for a plain comparison does not want the others' tolerance or checker.
        if rules.strict_layout.is_some() {
            (problem.float_tolerance, problem.checker) = (None, None);
        }
        Self::by(self.program, rules.clone().over(problem), self.stack)
    }

    fn by(program: Program<'a>, problem: Settings, stack: Option<u64>) -> Result<Self> {
        let widest = problem
            .float_tolerance
            .map(|bounds| bounds.absolute.max(bounds.relative));
        if let Some(tolerance) = widest.filter(|&tolerance| tolerance >= 1.0) {
            terminal::warn(format!(
                "a float-tolerance of {tolerance} lets almost any number pass; a millionth is written 1e-6"
            ));
        }
        let prepare = |role, line: &Option<String>| {
            let prepare = |line| Validator::new(role, line, program, problem.protocol);
            line.as_deref().map(prepare).transpose()
        };
        Ok(Self {
            checker: prepare("checker", &problem.checker)?,
            interactor: prepare("interactor", &problem.interactor)?,
            program,
            problem,
            stack,
        })
    }

    pub fn has_interactor(&self) -> bool {
        self.interactor.is_some()
    }

    /// Whether it needs an answer to judge by.
    pub fn compares(&self) -> bool {
        self.checker.is_none() && self.interactor.is_none()
    }

    pub fn limits(&self) -> Limits {
        let limits = self.problem.limits();
        Limits {
            stack: self.stack.unwrap_or(limits.stack),
            ..limits
        }
    }

    /// For the programs around the solution, which may be slow but must not hang.
    pub fn generous_limits(&self) -> Limits {
        let limits = self.limits();
        Limits {
            time: (limits.time * 5).max(Duration::from_secs(10)),
            memory: limits.memory.max(2048 * MEGABYTE),
            stack: 256 * MEGABYTE,
            strict: false,
        }
    }

    pub fn named_files(&self) -> NamedFiles<'_> {
        NamedFiles::of(&self.problem)
    }

    /// An error means that there is no verdict: a checker broke, say, or the user pressed Ctrl-C.
    pub fn judge(
        &self,
        solution: &dyn Fn() -> Command,
        case: &Case,
        terms: Terms,
    ) -> Result<Outcome> {
        if let Some(interactor) = &self.interactor {
            let generous = self.generous_limits();
            let (mut outcome, record) =
                dialogue::hold(solution, interactor, case, terms, generous)?;
            if let (Verdict::Accepted, Some(checker)) = (&outcome.verdict, &self.checker) {
                (outcome.verdict, outcome.notes) = checker.check(case, &record, generous)?;
            }
            return Ok(outcome);
        }
        let (run, missing) = self
            .named_files()
            .run(solution(), &case.input, terms.limits)?;
        let (verdict, notes) = match (run.fault, missing) {
            (Some(fault), _) => (Verdict::Failed(fault), Vec::new()),
            (None, Some(name)) => (
                Verdict::Wrong(format!(
                    "it wrote no `{name}`, where the judge looks for its answer\n"
                )),
                Vec::new(),
            ),
            (None, None) => self.check(case, &run.output)?,
        };
        let outcome = Outcome {
            verdict,
            usage: run.usage,
            output: run.output,
            errors: run.errors,
            dialogue: None,
            notes,
        };
        // A sample of an interactive problem is only one way in which the dialogue could go.
        ensure!(
            self.problem.interactive != Some(true) || !outcome.failed(),
            NoInteractor(self.program.name())
        );
        Ok(outcome)
    }

    fn check(&self, case: &Case, output: &Spool) -> Result<(Verdict, Vec<String>)> {
        match (&self.checker, &case.answer) {
            (Some(checker), _) => checker.check(case, output, self.generous_limits()),
            (None, Some(answer)) => {
                let (verdict, note) = self.comparison().judge(&answer.bytes()?, &output.bytes()?);
                Ok((verdict, Vec::from_iter(note)))
            }
            (None, None) => Ok((Verdict::Unchecked, Vec::new())),
        }
    }

    fn comparison(&self) -> Comparison {
        let problem = &self.problem;
        let habit =
            |fact: fn(&Judge) -> &Option<Fact<bool>>| Some(fact(problem.judge()?).as_ref()?.value);
        // A judge that allows an error uses a checker, which reads numbers however they are spaced.
        let strict_layout =
            habit(|judge| &judge.strict_layout).filter(|_| problem.float_tolerance.is_none());
        Comparison {
            tolerance: problem.float_tolerance,
            ignore_case: problem.ignore_case.or(habit(|judge| &judge.ignore_case)) == Some(true),
            strict_layout: problem.strict_layout.or(strict_layout),
        }
    }
}

/// The named program's problem is interactive, and nothing plays the judge's part.
#[derive(Debug)]
pub struct NoInteractor(pub String);

impl fmt::Display for NoInteractor {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "the problem is interactive, so a transcript cannot judge it; \
             `cargo xtask add interactor {}` starts a program that can",
            self.0
        )
    }
}
