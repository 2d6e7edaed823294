//! Applies one problem's rules to one run of a solution.

use super::compare::Comparison;
use super::validator::{CaseFiles, Validator};
use super::{Case, NamedFiles, Outcome, Ruling, Terms, Verdict, dialogue, excerpt};
use crate::fixtures::Fixture;
use crate::judges::{Fact, Judge};
use crate::problem::{Problem, layers};
use crate::runner::{Limits, MEGABYTE, Spool};
use crate::settings::{Protocol, Settings};
use crate::terminal;
use crate::workspace::Program;
use anyhow::{Result, ensure};
use std::fmt;
use std::process::Command;
use std::time::Duration;

/// Kattis's problems have two or three. A validator that asks for this many never stops asking.
const MOST_PASSES: usize = 100;

pub struct Referee<'a> {
    problem: &'a Problem<'a>,
    settings: Settings,
    /// The judge whose stack the solution gets.
    pub judge: Option<&'static Judge>,
    checker: Option<Validator>,
    interactor: Option<Validator>,
}

impl<'a> Referee<'a> {
    /// Builds the problem's checker and interactor, if they are programs of its package.
    pub fn new(problem: &'a Problem<'a>, judge: Option<&'static Judge>) -> Result<Self> {
        for table in layers::strays(problem.program) {
            terminal::warn(format!("{table} is not used, as there is no such program"));
        }
        Self::by(problem, problem.settings.clone(), judge)
    }

    /// The referee for `fixture`, if that has rules of its own.
    pub fn special(&self, fixture: &Fixture) -> Result<Option<Self>> {
        let Some(rules) = &fixture.rules else {
            return Ok(None);
        };
        let mut settings = self.settings.clone();
        // A case that asks for a plain comparison does not want the others' tolerance or checker.
        if rules.strict_layout.is_some() {
            (settings.float_tolerance, settings.checker) = (None, None);
        }
        Self::by(self.problem, rules.clone().over(settings), self.judge).map(Some)
    }

    fn by(
        problem: &'a Problem<'a>,
        settings: Settings,
        judge: Option<&'static Judge>,
    ) -> Result<Self> {
        let widest = (settings.float_tolerance).map(|bounds| bounds.absolute.max(bounds.relative));
        if let Some(tolerance) = widest.filter(|&tolerance| tolerance >= 1.0) {
            terminal::warn(format!(
                "a float-tolerance of {tolerance} lets almost any number pass; a millionth is written 1e-6"
            ));
        }
        let is_scored = settings.protocol == Some(Protocol::Score);
        ensure!(
            !is_scored || settings.checker.is_some() || settings.interactor.is_some(),
            "`protocol = \"score\"` needs a `checker` that prints the score"
        );
        let limits = generous(settings.limits(judge));
        let prepare = |role, line: &Option<String>, protocol| {
            let prepare = |line| Validator::new(role, line, problem.program, protocol, limits);
            line.as_deref().map(prepare).transpose()
        };
        // Where there are both, the checker gives the score.
        let talks_by = (settings.protocol).filter(|_| !is_scored || settings.checker.is_none());
        Ok(Self {
            checker: prepare("checker", &settings.checker, settings.protocol)?,
            interactor: prepare("interactor", &settings.interactor, talks_by)?,
            problem,
            settings,
            judge,
        })
    }

    pub fn program(&self) -> Program<'a> {
        self.problem.program
    }

    pub fn has_interactor(&self) -> bool {
        self.interactor.is_some()
    }

    /// Whether it needs an answer to judge by.
    pub fn compares(&self) -> bool {
        self.checker.is_none() && self.interactor.is_none()
    }

    pub fn limits(&self) -> Limits {
        self.settings.limits(self.judge)
    }

    pub fn generous_limits(&self) -> Limits {
        generous(self.limits())
    }

    pub fn named_files(&self) -> NamedFiles<'_> {
        NamedFiles::of(&self.settings)
    }

    /// Runs the solution once, or as often as a Kattis validator asks. An error means that no case
    /// can be judged: the checker is missing, say, or the user pressed Ctrl-C.
    pub(super) fn judge(
        &self,
        solution: &dyn Fn() -> Command,
        case: &Case,
        terms: Terms,
    ) -> Result<Outcome> {
        if self.compares() {
            return self.run(solution, &case.input, terms, |output| {
                self.compare(case, output)
            });
        }
        let files = CaseFiles::new(case)?;
        let mut outcome = self.pass(solution, case, &files, None, terms)?;
        for number in 2.. {
            let Some(input) = files.next_pass()?.filter(|_| !outcome.failed()) else {
                break;
            };
            if number > MOST_PASSES {
                let reason = format!("the validator asked for over {MOST_PASSES} passes\n");
                outcome.ruling = Verdict::JudgeError(reason).into();
                break;
            }
            let earlier = outcome.usage;
            outcome = self.pass(solution, case, &files, Some(&input), terms)?;
            outcome.usage = outcome.usage.max(earlier);
            if outcome.failed() {
                let input = excerpt::of(&input)?;
                (outcome.ruling).note(format!("this was pass {number}, on the input:\n{input}"));
            }
        }
        Ok(outcome)
    }

    /// `later` is the input of any pass but the first, to which the case's answer says nothing.
    fn pass(
        &self,
        solution: &dyn Fn() -> Command,
        case: &Case,
        files: &CaseFiles,
        later: Option<&Spool>,
        terms: Terms,
    ) -> Result<Outcome> {
        let check = |output: &Spool| match &self.checker {
            Some(checker) if later.is_some() => checker.check(files, output, || Ok(None)),
            Some(checker) => checker.check(files, output, || self.solved(case)),
            None if case.has_real_answer()? => self.compare(case, output),
            None => Ok(Verdict::Unchecked.into()),
        };
        let Some(interactor) = &self.interactor else {
            return self.run(solution, later.unwrap_or(&case.input), terms, check);
        };
        let mut outcome = dialogue::hold(solution, interactor, files, terms)?;
        let record = files.record()?;
        if outcome.failed() || self.checker.is_none() && record.size()? == 0 {
            return Ok(outcome);
        }
        let mut ruling = check(&record)?;
        if let Verdict::Unchecked = ruling.verdict {
            let record = excerpt::of(&record)?;
            (outcome.ruling).note(format!(
                "no answer or checker judged what the interactor recorded:\n{record}"
            ));
            return Ok(outcome);
        }
        if self.checker.is_none() && ruling.verdict.is_failure() {
            ruling.note(
                "there is no checker, so what the interactor recorded was compared with the answer",
            );
        }
        ruling.comment.insert_str(0, &outcome.ruling.comment);
        ruling.score = ruling.score.or(outcome.ruling.score);
        Ok(Outcome { ruling, ..outcome })
    }

    fn run(
        &self,
        solution: &dyn Fn() -> Command,
        input: &Spool,
        terms: Terms,
        check: impl Fn(&Spool) -> Result<Ruling>,
    ) -> Result<Outcome> {
        let (run, missing) = self.named_files().run(solution(), input, terms.limits)?;
        let ruling = match (run.fault, missing) {
            (Some(fault), _) => Verdict::Failed(fault).into(),
            (None, Some(name)) => Verdict::Wrong(format!(
                "the solution wrote no `{name}`, where the judge looks for its answer\n"
            ))
            .into(),
            (None, None) => check(&run.output)?,
        };
        // A sample of an interactive problem is only one way in which the dialogue could go.
        ensure!(
            self.settings.interactive != Some(true) || !ruling.verdict.is_failure(),
            NoInteractor(self.program().name())
        );
        Ok(Outcome::new(run, ruling))
    }

    /// The verdict on an `output` that was made elsewhere, for a problem with no interactor.
    pub fn check(&self, case: &Case, output: &Spool) -> Result<Ruling> {
        match &self.checker {
            Some(checker) => checker.check(&CaseFiles::new(case)?, output, || self.solved(case)),
            None => self.compare(case, output),
        }
    }

    /// `case` if it has an answer, or else a stored case that has one.
    fn solved(&self, case: &Case) -> Result<Option<Case>> {
        if case.has_real_answer()? {
            return Ok(Some(Case {
                input: case.input.try_clone()?,
                answer: case.answer.as_ref().map(Spool::try_clone).transpose()?,
            }));
        }
        let is_sample = |other: &&Fixture| other.rules.is_none() && other.is_solved();
        let sample = self.problem.cases.iter().find(is_sample);
        sample.map(Case::read).transpose()
    }

    fn compare(&self, case: &Case, output: &Spool) -> Result<Ruling> {
        let Some(answer) = &case.answer else {
            return Ok(Verdict::Unchecked.into());
        };
        let (verdict, note) = self.comparison().judge(&answer.bytes()?, &output.bytes()?);
        Ok(Ruling {
            notes: Vec::from_iter(note),
            ..verdict.into()
        })
    }

    fn comparison(&self) -> Comparison {
        let settings = &self.settings;
        let habit =
            |fact: fn(&Judge) -> &Option<Fact<bool>>| Some(fact(settings.judge()?).as_ref()?.value);
        // A judge that allows an error uses a checker, which reads numbers however they are spaced.
        let strict_layout =
            habit(|judge| &judge.strict_layout).filter(|_| settings.float_tolerance.is_none());
        Comparison {
            tolerance: settings.float_tolerance,
            ignore_case: settings.ignore_case.or(habit(|judge| &judge.ignore_case)) == Some(true),
            strict_layout: settings.strict_layout.or(strict_layout),
        }
    }
}

/// For the programs around the solution, which may be slow but must not hang.
fn generous(limits: Limits) -> Limits {
    Limits {
        time: (limits.time * 5).max(Duration::from_secs(10)),
        memory: limits.memory.max(2048 * MEGABYTE),
        stack: 256 * MEGABYTE,
        strict: false,
    }
}

/// The named program's problem is interactive, and nothing plays the judge's part.
#[derive(Debug)]
pub struct NoInteractor(String);

impl fmt::Display for NoInteractor {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "the problem is interactive, so a transcript cannot judge it; \
             run `{} add interactor {}` to start a program that can",
            terminal::invocation(),
            self.0
        )
    }
}
