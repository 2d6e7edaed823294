//! The attempts that have failed: what they say about the plans that are left, and what the user
//! is told when none is.

use super::attempt::Attempt;
use super::{Pipeline, Plan};
use crate::bundle::editions::errors;
use crate::bundle::ir;
use crate::bundle::record::Configuration;
use crate::bundle::shake::Caution;
use crate::bundle::syntax::Edition;
use anyhow::{Error, Result, anyhow};

/// How to write code whose drops an edition does not move.
const REWORDINGS: [(Edition, &str); 2] = [
    (
        Edition::Edition2021,
        "If the closure contains `let _ = &value;`, it captures all of `value` in every edition.",
    ),
    (
        Edition::Edition2024,
        "If you bind the temporary with `let`, every edition drops it at the same moment.",
    ),
];
const UNCHECKED_HINT: &str = "To write the file without the check, and test it only on the cases, \
    add `--unchecked`.";

pub fn with_unchecked_hint(error: Error) -> Error {
    anyhow!("{error:#}\n{UNCHECKED_HINT}")
}

pub fn is_about_ir(error: &Error) -> bool {
    format!("{error:#}").contains(ir::UNREADABLE)
}

/// Only the first edition counts: the others are tried in the hope that one passes.
pub struct Failures<'a> {
    pipeline: &'a Pipeline<'a>,
    edition: Edition,
    attempts: Vec<Attempt>,
    /// What stopped the remedies, such as the size limit once more was kept.
    obstacle: Option<Error>,
}

impl<'a> Failures<'a> {
    pub fn new(pipeline: &'a Pipeline<'a>) -> Self {
        Self {
            pipeline,
            edition: pipeline.request.choice.editions[0],
            attempts: Vec::new(),
            obstacle: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.attempts.is_empty()
    }

    pub fn add(&mut self, attempt: Attempt) {
        if attempt.plan.edition == self.edition {
            self.attempts.push(attempt);
        }
    }

    /// An error in the first attempt is not the result of a remedy, and ends the search.
    pub fn add_error(&mut self, plan: Plan, error: Error) -> Result<()> {
        if self.is_empty() {
            return Err(error);
        } else if plan.edition == self.edition {
            self.obstacle = Some(error);
        }
        Ok(())
    }

    /// The attempt that has already been made with this very text, which need not be compiled again.
    pub fn take_attempt_at(&mut self, text: &str) -> Option<Attempt> {
        let same = (self.attempts).extract_if(.., |attempt| attempt.printed.text == text);
        same.last()
    }

    /// A more cautious cut takes long to compile, and is tried only for a fault that a cut may cause.
    pub fn may_be_fixed_by(&self, plan: Plan) -> bool {
        let failed = self.most_telling();
        let is_ours = !failed.has_passed_check || self.pipeline.request.options.unchecked;
        let most = if is_ours && !failed.errors().all(errors::is_edition_error) {
            Caution::Everything
        } else if failed.errors().next().is_some() || failed.differences().any(|it| !it.is_drop) {
            Caution::ByName
        } else {
            Caution::Bold
        };
        plan.edition != self.edition || plan.caution <= most && self.obstacle.is_none()
    }

    /// `passing` is an edition that the user has ruled out, and whose file has no faults.
    pub fn refusal(&self, passing: Option<Edition>) -> Error {
        let mut message = self.cause();
        if let Some(obstacle) = &self.obstacle {
            let obstacle = format!("{obstacle:#}").replace(UNCHECKED_HINT, "");
            message += &format!("\nRepairing that failed: {}", obstacle.trim_end());
        }
        if let Some(edition) = passing {
            message += &format!("\nWith `--edition {edition}`, the bundle passes the check.");
        }
        // An unchecked file has to compile in release, so it is no way past errors in the code.
        let attempt = self.most_telling();
        let fault = &attempt.faults[0];
        let compiles = fault.configuration != Configuration::RELEASE
            || fault.compiled.hard_errors().all(|it| it.spans.is_empty());
        match compiles && !attempt.has_passed_check {
            true => with_unchecked_hint(anyhow!(message)),
            false => anyhow!(message),
        }
    }

    /// A rewrite that broke the file says less than the difference that it was meant to repair.
    /// The errors of a more cautious cut may be in code that the program does not need.
    fn most_telling(&self) -> &Attempt {
        let best = self.attempts.iter().max_by_key(|attempt| {
            let has_compiled = attempt.faults[0].compiled.is_success;
            let is_bold = attempt.plan.caution == Caution::Bold;
            (attempt.has_passed_check, has_compiled, is_bold)
        });
        best.expect("an attempt has failed")
    }

    /// What is wrong with the file in the first edition.
    pub fn cause(&self) -> String {
        let (attempt, edition) = (self.most_telling(), self.edition);
        let (fault, printed) = (&attempt.faults[0], &attempt.printed);
        let details = fault.describe(printed);
        if let Some(replica) = &self.pipeline.replica
            && attempt.has_passed_check
        {
            return replica.rejection(&details, edition);
        }
        let mut message = match fault.compiled.is_success {
            true => format!("a bundle in edition {edition} would not behave as Cargo's build does"),
            false => format!("the package compiles, but its bundle in edition {edition} does not"),
        };
        if fault.configuration != Configuration::RELEASE {
            message += &format!(", with {}", fault.configuration);
        }
        message += &format!(":{details}");

        let difference = fault.differences.first();
        let origins = difference.iter().flat_map(|it| it.origins.iter().copied());
        let origins = origins.chain(fault.compiled.culprits(printed));
        let mut units = origins.filter_map(|it| self.pipeline.graph.unit_of(&it.source.path));
        if let Some(unit) = units.find(|unit| unit.edition() != edition) {
            let (name, own) = (&unit.manifest.name, unit.edition());
            message += &format!("\n`{name}` is written in edition {own}.");
            for (since, advice) in REWORDINGS {
                if difference.is_some_and(|it| it.is_drop) && (own < since) != (edition < since) {
                    message += &format!(" {advice}");
                }
            }
        }
        message
    }
}
