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
mod score;
mod solution;
mod validator;

pub use named_files::{NamedFiles, Stage};
pub use referee::{NoInteractor, Referee};
pub use score::Score;
pub use solution::Solution;

use crate::fixtures::Fixture;
use crate::runner::{Fault, Limits, Run, Spool, Usage};
use anyhow::Result;

pub struct Case {
    pub input: Spool,
    pub answer: Option<Spool>,
}

impl Case {
    pub fn read(fixture: &Fixture) -> Result<Self> {
        Ok(Self {
            input: Spool::holding(fixture.input.read()?)?,
            answer: fixture.read_answer()?.map(Spool::holding).transpose()?,
        })
    }

    /// Judges' data has an empty answer where only a checker or an interactor can tell.
    fn has_real_answer(&self) -> Result<bool> {
        let head = self.answer.as_ref().map(|answer| answer.head(1024));
        Ok(head
            .transpose()?
            .is_some_and(|head| !head.trim().is_empty()))
    }
}

/// How a solution is run this time.
#[derive(Clone, Copy)]
struct Terms {
    limits: Limits,
    /// Whether to record a dialogue, which slows each exchange down.
    overhear: bool,
}

pub enum Verdict {
    Accepted,
    /// The solution ended well, and there is nothing to judge its output by.
    Unchecked,
    /// With the first difference, or what the checker or the interactor said.
    Wrong(String),
    /// With what the checker or the interactor said of the score.
    Partial(String),
    Failed(Fault),
    /// The checker or the interactor is at fault, so nothing is known about the output.
    JudgeError(String),
}

impl Verdict {
    pub fn is_failure(&self) -> bool {
        !matches!(self, Self::Accepted | Self::Unchecked)
    }
}

/// A verdict, with all that helps to read it.
pub struct Ruling {
    pub verdict: Verdict,
    pub score: Option<Score>,
    /// What an accepting checker or interactor said.
    pub comment: String,
    pub notes: Vec<String>,
}

impl Ruling {
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }
}

impl From<Verdict> for Ruling {
    fn from(verdict: Verdict) -> Self {
        Self {
            verdict,
            score: None,
            comment: String::new(),
            notes: Vec::new(),
        }
    }
}

pub struct Outcome {
    pub ruling: Ruling,
    pub usage: Usage,
    pub output: Spool,
    pub errors: Spool,
    /// What the solution and the interactor said, in place of the output.
    pub dialogue: Option<Spool>,
}

impl Outcome {
    fn new(run: Run, ruling: Ruling) -> Self {
        Self {
            ruling,
            usage: run.usage,
            output: run.output,
            errors: run.errors,
            dialogue: None,
        }
    }

    pub fn verdict(&self) -> &Verdict {
        &self.ruling.verdict
    }

    pub fn failed(&self) -> bool {
        self.verdict().is_failure()
    }
}
