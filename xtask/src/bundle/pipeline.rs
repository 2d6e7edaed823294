//! Runs the stages in order, from a program to a checked file.
//!
//! It goes back only when the check fails, and no further than it must: to print with a lint
//! allowed, to shake with more kept, to load with a rewrite, or to try another edition.

use super::check::{Check, Compiled, Compiler, Product, Trial};
use super::editions::Rewrites;
use super::fit::{self, Choice, Setup};
use super::ids::{CrateId, Id, SOLVER};
use super::link::{self, Linked};
use super::load::{self, Role};
use super::print::{self, Printed};
use super::record::{self, Configuration, Graph, Instance};
use super::refusal::Refusal;
use super::shake::Shaker;
use super::syntax::Edition;
use super::{names, parallel};
use crate::workspace::Program;
use anyhow::{Context, Result, anyhow};
use std::collections::BTreeSet;
use std::path::Path;

/// Each round of rewrites can bring out errors that earlier ones hid, but not for long.
const REWRITE_ROUNDS: usize = 8;

pub struct Request<'a> {
    pub program: Program<'a>,
    pub choice: &'a Choice,
    pub minify: bool,
    /// Whether to do without an executable.
    pub is_quick: bool,
    pub scratch: &'a Path,
}

pub struct Bundle {
    pub text: String,
    pub edition: Edition,
    /// Those in which it was compared with Cargo's build.
    pub configurations: Vec<Configuration>,
    /// By the judge's kind of compiler, unless that was not needed.
    pub compiled: Option<Compiled>,
    /// What the user should know about how it was made.
    pub remarks: Vec<String>,
}

pub fn run(request: &Request) -> Result<Bundle> {
    let Choice {
        judge,
        editions,
        spare_editions,
        ..
    } = request.choice;
    let target = judge.and_then(fit::target);
    let graph = record::record(request.program, target, request.scratch)
        .map_err(|error| fit::explain_target(error, *judge, target, editions[0]))?;
    let pipeline = Pipeline {
        instances: graph.instances(),
        builds: graph.options(),
        request,
        graph: &graph,
        target,
        options: load::Options::new(request.program, *judge)?,
        setup: Setup::new(*judge, target, &graph, request.scratch)?,
    };
    let refusal = match pipeline.in_edition(editions[0])? {
        Ok(bundle) => return Ok(bundle),
        Err(refusal) => refusal,
    };
    // Another edition helps only if it is nearer to that of some crate.
    let distance = |own: Edition, edition: Edition| (own as u8).abs_diff(edition as u8);
    let mut others = editions[1..]
        .iter()
        .chain(spare_editions)
        .filter(|&&other| {
            let mut own = graph
                .units
                .iter()
                .filter(|unit| unit.record.procedural.is_none())
                .map(|unit| unit.edition());
            own.any(|own| distance(own, other) < distance(own, editions[0]))
        });
    match others.find_map(|&other| pipeline.in_edition(other).ok()?.ok()) {
        Some(mut bundle) if editions.contains(&bundle.edition) => {
            let (edition, cause) = (bundle.edition, refusal.message);
            bundle
                .remarks
                .insert(0, format!("submit it in edition {edition}, as {cause}"));
            Ok(bundle)
        }
        passing => Err(refusal.with_advice(passing.map(|bundle| bundle.edition))),
    }
}

struct Pipeline<'a> {
    request: &'a Request<'a>,
    graph: &'a Graph,
    instances: Vec<Instance>,
    /// The `cfg` options of each of the graph's builds.
    builds: Vec<BTreeSet<String>>,
    options: load::Options,
    /// The judge's, if it is not this machine's and can be built for.
    target: Option<&'static str>,
    setup: Setup<'a>,
}

/// A file, and the trials that it failed.
struct Failure {
    printed: Printed,
    trials: Vec<Trial>,
}

impl Failure {
    /// Keeps more of the libraries, and returns whether that may help.
    fn put_back(&self, shaker: &mut Shaker) -> bool {
        let compiled = self.trials.iter().map(|trial| &trial.compiled);
        let rejected = compiled.filter(|compiled| !compiled.is_success);
        let errors: Vec<_> = rejected
            .flat_map(|compiled| &compiled.diagnostics)
            .collect();
        if !errors.is_empty() {
            let token_at = |offset| Some(self.printed.tokens_from(offset).next()?.1.id);
            return shaker.restore(errors, token_at);
        }
        // No cut moves a drop.
        let differences = self.trials.iter().flat_map(|trial| &trial.differences);
        let others: Vec<_> = differences.filter(|it| !it.is_drop).collect();
        let instances = others.iter().flat_map(|it| it.instances.iter().cloned());
        !others.is_empty() && shaker.keep(&Vec::from_iter(instances))
    }
}

impl Pipeline<'_> {
    fn in_edition(&self, edition: Edition) -> Result<Result<Bundle, Refusal>> {
        let findings = self.graph.units.iter().flat_map(|unit| &unit.findings);
        let mut rewrites = Rewrites::new(edition, self.request.choice.judge, findings);
        let mut refusals = Vec::new();
        'load: for _ in 0..REWRITE_ROUNDS {
            let loaded = load::load(self.graph, &self.setup.provided(), &self.options, &rewrites)?;
            let is_provided = |&id: &CrateId| loaded[id].role == Role::Provided;
            let provided: Vec<_> = CrateId::up_to(loaded.len()).filter(is_provided).collect();
            let index = names::index(&loaded)?;
            let mut shaker = Shaker::new(&index, &self.instances, &self.builds);
            loop {
                let kept = shaker.shake()?;
                let linked = link::link(&loaded, &index, &kept)?;
                let outcome = self.finish(&linked, edition, &provided);
                let outcome = match refusals.last() {
                    // Such as the size limit, once more has been kept.
                    Some(Refusal { message, .. }) => {
                        outcome.with_context(|| format!("{message}\nRepairing that failed"))?
                    }
                    None => outcome?,
                };
                let failure = match outcome {
                    Ok(mut bundle) => {
                        bundle.remarks.extend(shaker.remark().map(str::to_owned));
                        return Ok(Ok(bundle));
                    }
                    Err(failure) => failure,
                };
                refusals.push(Refusal::new(
                    &failure.trials[0],
                    edition,
                    &failure.printed,
                    self.graph,
                ));
                if self.rewrite(&failure, &mut rewrites) {
                    continue 'load;
                } else if !failure.put_back(&mut shaker) {
                    break 'load;
                }
            }
        }
        // A rewrite that broke the file says less than the difference that it was meant to repair.
        let most_telling = refusals
            .into_iter()
            .max_by_key(|refusal| refusal.is_difference);
        Ok(Err(most_telling.expect("there was a round")))
    }

    /// Adds the rewrites that may help, and returns whether there were any.
    fn rewrite(&self, failure: &Failure, rewrites: &mut Rewrites) -> bool {
        let mut units = failure
            .printed
            .sizes
            .iter()
            .map(|&(id, _)| &self.graph.units[id]);
        if units.all(|unit| unit.edition() == rewrites.edition) {
            return false;
        }
        let mut is_changed = false;
        for trial in &failure.trials {
            is_changed |= rewrites.add(trial.compiled.rewrites(&failure.printed));
            for difference in trial.differences.iter().filter(|it| it.is_drop) {
                is_changed |= difference.places.iter().any(|&place| {
                    let unit = self.graph.unit_of(&place.source.path);
                    unit.is_some_and(|unit| rewrites.restore_drops(place, unit.edition()))
                });
            }
        }
        is_changed
    }

    /// Prints the file, and has the check and the judge's kind of compiler see it side by side.
    fn finish(
        &self,
        linked: &Linked,
        edition: Edition,
        provided: &[CrateId],
    ) -> Result<Result<Bundle, Failure>> {
        let Request {
            minify, scratch, ..
        } = *self.request;
        let check = Check {
            graph: self.graph,
            edition,
            provided,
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
                || self.as_the_judge(&printed, edition, provided),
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
                remarks.extend(self.setup.remarks(&printed, provided));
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
        provided: &[CrateId],
    ) -> Result<(Vec<String>, Option<Compiled>)> {
        let rustc = self.setup.rustc(provided)?;
        let solver = &self.graph.units[SOLVER].record;
        let is_other = rustc.path != solver.rustc || !provided.is_empty();
        let product = match self.request.is_quick {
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
            || self.setup.ensure_accepted(printed, edition, provided),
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
