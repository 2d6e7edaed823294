//! Prints a draft, and has the check and the judge's compiler look for faults in it.

use super::attempt::Attempt;
use super::draft::Draft;
use super::refusal::{Failures, with_unchecked_hint};
use super::{Pipeline, Plan, RecordAgain};
use crate::bundle::check::{Check, Trial};
use crate::bundle::ids::CrateId;
use crate::bundle::judge::Submission;
use crate::bundle::parallel;
use crate::bundle::print::{self, Printed};
use crate::bundle::record::Configuration;
use crate::bundle::rustc::{Compiled, Compiler, Product};
use crate::bundle::shake::Shaker;
use anyhow::{Error, Result, anyhow, ensure};

impl Pipeline<'_> {
    /// An error means that the draft cannot be made into a file that the judge would take.
    pub(super) fn attempt(&self, draft: &mut Draft, failures: &mut Failures) -> Result<Attempt> {
        let linked = draft.link();
        ensure!(linked.is_ok() || !self.graph.lacks_debug, RecordAgain);
        let (linked, provided) = linked?;
        let (plan, asked) = (draft.plan, self.request.options);
        let mut options = print::Options::new(plan.edition);
        options.minify = asked.minify;
        options.keeps_comments = asked.keep_comments;
        options.is_unchecked = asked.unchecked;
        options.allowed = draft.allowed.clone();
        let mut printed = print::print(&linked, &options);
        let has_debug = || Configuration::mentions_debug_assertions(&printed.text);
        ensure!(!(self.graph.lacks_debug && has_debug()), RecordAgain);
        if !options.minify && self.ensure_small_enough(&printed).is_err() {
            (options.minify, options.keeps_comments) = (true, false);
            printed = print::print(&linked, &options);
        }
        (self.ensure_small_enough(&printed)).map_err(|error| with_heaviest(error, draft))?;
        if let Some(earlier) = failures.take_attempt_at(&printed.text) {
            return Ok(Attempt {
                plan,
                printed,
                ..earlier
            });
        }

        let mut attempt = self.examine(plan, printed, &provided, failures.is_empty())?;
        if options.minify && !asked.minify {
            let remark = "The libraries are compacted to fit the size limit.";
            attempt.remarks.push(remark.to_owned());
        }
        // One more `#![allow]` for a warning is not worth another run of the compiler.
        if attempt.faults.is_empty() && !attempt.lints.is_subset(&options.allowed) {
            options.allowed.extend(attempt.lints.iter().cloned());
            let quiet = print::print(&linked, &options);
            if self.ensure_small_enough(&quiet).is_ok() {
                attempt.printed = quiet;
            }
        }
        Ok(attempt)
    }

    /// The first file usually passes, so the judge's slower compilation starts beside its check.
    /// A later file has to pass the check first.
    fn examine(
        &self,
        plan: Plan,
        printed: Printed,
        provided: &[CrateId],
        is_first: bool,
    ) -> Result<Attempt> {
        let submission = Submission {
            printed: &printed,
            edition: plan.edition,
            provided,
        };
        let judge = || self.judge(&submission);
        let (judged, trials) = parallel::join(|| is_first.then(judge), || self.check(&submission));
        let (judged, trials) = (judged.transpose()?, trials.map_err(with_unchecked_hint)?);
        let has_passed_check = trials.iter().all(Trial::is_passed);
        let (mut compiled, remarks) = match judged {
            None if has_passed_check => judge()?,
            judged => judged.unwrap_or_default(),
        };
        let compilations = trials.iter().map(|trial| &trial.compiled).chain(&compiled);
        let lints = compilations.flat_map(|compiled| compiled.spurious_lints(&printed));
        let lints = lints.collect();
        let configurations = trials.iter().map(|trial| trial.configuration).collect();

        let rejected = compiled.take_if(|compiled| has_passed_check && !compiled.is_success);
        let judges_trial = rejected.map(|compiled| Trial {
            configuration: Configuration::RELEASE,
            compiled,
            differences: Vec::new(),
        });
        let failed = trials.into_iter().filter(|trial| !trial.is_passed());
        Ok(Attempt {
            plan,
            printed,
            faults: failed.chain(judges_trial).collect(),
            has_passed_check,
            lints,
            configurations,
            compiled,
            remarks,
        })
    }

    fn ensure_small_enough(&self, printed: &Printed) -> Result<()> {
        (self.replica.iter()).try_for_each(|replica| replica.ensure_small_enough(printed))
    }

    fn check(&self, submission: &Submission) -> Result<Vec<Trial>> {
        let check = Check {
            graph: self.graph,
            edition: submission.edition,
            provided: submission.provided,
            head_start: self.head_start,
            scratch: self.request.scratch,
        };
        match self.request.options.unchecked {
            true => Ok(Vec::new()),
            false => check.run(submission.printed),
        }
    }

    /// Compiles the file as the judge would, unless the check does just that. Also returns remarks.
    fn judge(&self, submission: &Submission) -> Result<(Option<Compiled>, Vec<String>)> {
        // A file in an edition that the user has ruled out is made only for the advice.
        let runs_fixtures = self.request.options.runs_fixtures()
            && self.request.choice.editions.contains(&submission.edition);
        if let Some(replica) = &self.replica {
            return replica.examine(submission, runs_fixtures);
        }
        let compiler = Compiler {
            rustc: &self.graph.toolchain.rustc,
            edition: submission.edition,
            flags: Vec::new(),
            scratch: self.request.scratch,
        };
        let compile = || compiler.compile(&submission.printed.text, Product::Executable(None));
        Ok((runs_fixtures.then(compile).transpose()?, Vec::new()))
    }
}

/// Adds the libraries' heaviest items to an error about the file's size.
fn with_heaviest(error: Error, draft: &Draft) -> Error {
    let items = draft.shaker().map(Shaker::heaviest).unwrap_or_default();
    match items.trim_end() {
        "" => error,
        items => anyhow!("{error}\nThese items take the most. `--why NAME` says more.\n{items}"),
    }
}
