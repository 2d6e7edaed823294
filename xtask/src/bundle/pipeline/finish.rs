//! Takes linked crates to a file that has passed the check and the judge's kind of compiler.
//!
//! In its methods, `named` is those of the judge's crates that the program names.

use super::{Bundle, Pipeline};
use crate::bundle::check::{Check, Compiled, Compiler, Product, Trial};
use crate::bundle::ids::{CrateId, SOLVER};
use crate::bundle::link::Linked;
use crate::bundle::parallel;
use crate::bundle::print::{self, Printed};
use crate::bundle::syntax::Edition;
use anyhow::{Result, anyhow};
use std::collections::BTreeSet;

/// A file, and the trials that it failed.
pub struct Failure {
    pub printed: Printed,
    pub trials: Vec<Trial>,
}

impl Pipeline<'_> {
    /// Prints the file, and has the check and the judge's kind of compiler see it side by side.
    pub(super) fn finish(
        &self,
        linked: &Linked,
        edition: Edition,
        named: &[CrateId],
    ) -> Result<Result<Bundle, Failure>> {
        let (minify, scratch) = (self.request.options.minify, self.request.scratch);
        let check = Check {
            graph: self.graph,
            edition,
            provided: named,
            head_start: self.head_start,
            scratch,
        };
        let mut options = print::Options {
            edition,
            minify,
            allowed: BTreeSet::new(),
        };
        let mut printed = self.print(linked, &mut options)?;
        loop {
            let (judged, trials) = parallel::join(
                || self.as_the_judge(&printed, edition, named),
                || check.run(&printed),
            );
            let ((mut remarks, compiled), trials) = (judged?, trials?);
            let (known, was_minified) = (options.allowed.len(), options.minify);
            for compiled in trials.iter().map(|trial| &trial.compiled).chain(&compiled) {
                options.allowed.extend(compiled.spurious_lints(&printed));
            }
            let has_new_lints = options.allowed.len() > known;
            let configurations = trials.iter().map(|trial| trial.configuration).collect();
            let failed: Vec<_> = trials
                .into_iter()
                .filter(|trial| !trial.is_passed())
                .collect();
            if failed
                .iter()
                .any(|trial| !(has_new_lints && trial.compiled.is_only_denied()))
            {
                return Ok(Err(Failure {
                    printed,
                    trials: failed,
                }));
            }
            let rejected = compiled.as_ref().filter(|compiled| !compiled.is_success);
            if let Some(rejected) = rejected.filter(|_| !has_new_lints) {
                let doubt = self.setup.doubt(edition).map(|doubt| format!("\n{doubt}"));
                let (errors, doubt) = (rejected.describe(&printed), doubt.unwrap_or_default());
                return Err(anyhow!(
                    "the bundle passes the check, but does not build as the judge would build it:{errors}{doubt}"
                ));
            }
            if has_new_lints {
                printed = self.print(linked, &mut options)?;
            }
            // One more `#![allow]` for a warning is not worth another run of the compiler.
            if failed.is_empty() && rejected.is_none() && options.minify == was_minified {
                let compacted = "the libraries are compacted, to fit the size limit";
                remarks.extend((options.minify && !minify).then(|| compacted.to_owned()));
                remarks.extend(self.setup.remarks(&printed, named));
                remarks.extend(self.graph.local_cfgs.iter().map(|cfg| {
                    format!(
                        "`--cfg {cfg}` of your Cargo settings is off in the bundle, as on any judge"
                    )
                }));
                return Ok(Ok(Bundle {
                    text: printed.text,
                    edition,
                    configurations,
                    compiled,
                    remarks,
                }));
            }
        }
    }

    /// Refuses what the judge would, and compiles as it would unless the check does just that.
    fn as_the_judge(
        &self,
        printed: &Printed,
        edition: Edition,
        named: &[CrateId],
    ) -> Result<(Vec<String>, Option<Compiled>)> {
        let rustc = self.setup.rustc(named)?;
        let solver = &self.graph.units[SOLVER].record;
        let is_other = rustc.path != solver.rustc || !named.is_empty();
        let product = match self.request.options.quick {
            true => is_other.then_some(Product::Nothing),
            false => Some(Product::Executable),
        };
        let compiler = Compiler {
            rustc: &rustc.path,
            edition,
            flags: rustc.flags,
            scratch: self.request.scratch,
        };
        let (compiled, remarks) = parallel::join(
            || product.map(|product| compiler.compile(&printed.text, product)),
            || self.setup.ensure_accepted(printed, edition, named),
        );
        let (mut remarks, mut compiled) = (remarks?, compiled.transpose()?);
        // It has only the dependencies of the judge's system, for which the check has compiled it.
        let is_abroad = self.target.is_some();
        if compiled
            .take_if(|it| is_abroad && !it.is_success && !it.is_only_denied())
            .is_some()
        {
            remarks.push("it does not build for this machine, so no fixtures are run".to_owned());
        }
        Ok((remarks, compiled))
    }

    /// Prints within the judge's size limit, compacting the libraries if that is what it takes.
    fn print(&self, linked: &Linked, options: &mut print::Options) -> Result<Printed> {
        loop {
            let printed = print::print(linked, options);
            match self.setup.ensure_small_enough(&printed) {
                Err(_) if !options.minify => options.minify = true,
                fits => return fits.map(|()| printed),
            }
        }
    }
}
