//! Runs the stages in order, from a program to a verified file.

use super::check::{self, Broken, Compiled, Compiler, Depth};
use super::fit::{self, Rustc, Setup};
use super::ids::Id;
use super::load::{self, Role};
use super::print::{self, Printed};
use super::record::{self, CrateId, Graph, SOLVER};
use super::shake::{self, Keep};
use super::syntax::Edition;
use super::{guard, link, names, parallel};
use crate::judges::Judge;
use crate::workspace::Program;
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::PathBuf;

pub struct Pipeline {
    pub edition: Edition,
    pub judge: Option<&'static Judge>,
    /// The judge's, if it is not this machine's and can be built for.
    pub target: Option<&'static str>,
    pub minify: bool,
    pub depth: Depth,
    pub scratch: PathBuf,
}

pub struct Bundle {
    pub text: String,
    pub compiled: Compiled,
    /// What the user should know about how it was made.
    pub remarks: Vec<String>,
}

impl Pipeline {
    pub fn run(&self, program: Program) -> Result<Bundle> {
        let graph = record::record(program, self.edition, self.target, &self.scratch)
            .map_err(|error| fit::explain_target(error, self.judge, self.target, self.edition))?;
        let settings = load::Options::new(program, self.judge)?;
        parallel::join(|| self.bundle(&graph, &settings), || ()).0
    }

    fn bundle(&self, graph: &Graph, settings: &load::Options) -> Result<Bundle> {
        let setup = Setup::new(self.judge, self.target, graph, &self.scratch)?;
        let mut bundle = self
            .attempt(graph, settings, &setup, Keep::Reachable)
            .or_else(|error| {
                // Shaking does not infer types, so it can cut something that only inference needed.
                let Some(Ok(mut whole)) = error
                    .is::<Broken>()
                    .then(|| self.attempt(graph, settings, &setup, Keep::Everything))
                else {
                    return Err(error);
                };
                let cause = error
                    .to_string()
                    .lines()
                    .nth(1)
                    .unwrap_or_default()
                    .to_owned();
                whole.remarks.push(format!(
                    "the libraries are kept whole, as the shaken bundle did not compile:\n{cause}"
                ));
                Ok(whole)
            })?;
        bundle.remarks.extend(graph.local_cfgs.iter().map(|cfg| {
            format!("`--cfg {cfg}` of your Cargo settings is off in the bundle, as on any judge")
        }));
        Ok(bundle)
    }

    fn attempt(
        &self,
        graph: &Graph,
        settings: &load::Options,
        setup: &Setup,
        keep: Keep,
    ) -> Result<Bundle> {
        let loaded = load::load(graph, &setup.provided(), settings)?;
        let is_named = |&id: &CrateId| loaded[id].role == Role::Provided;
        let named: Vec<_> = CrateId::up_to(loaded.len()).filter(is_named).collect();
        let prepare = |Rustc { path, flags }| Compiler {
            is_judges: path != graph.units[SOLVER].record.rustc || !named.is_empty(),
            rustc: path,
            edition: self.edition,
            flags,
            scratch: self.scratch.clone(),
        };
        let compiler = prepare(setup.rustc(&named)?);
        let index = names::index(&loaded)?;
        let kept = shake::shake(&index, keep)?;
        let crates = link::link(&loaded, &index, &kept)?;
        guard::check(&loaded, &crates, self.edition)?;

        let mut options = print::Options {
            edition: self.edition,
            minify: self.minify,
            allowed: BTreeSet::new(),
        };
        let mut printed = self.print(setup, &crates, &mut options)?;
        let mut remarks = setup.ensure_accepted(&printed, self.edition, &named)?;
        let compiled = loop {
            let compiled = compiler.compile(&printed.text, self.depth)?;
            let (known, was_minified) = (options.allowed.len(), options.minify);
            options
                .allowed
                .extend(compiled.spurious_lints(&printed, &crates));
            if options.allowed.len() > known {
                printed = self.print(setup, &crates, &mut options)?;
            } else if !compiled.is_success {
                let error = anyhow::Error::from(compiled.blame(&printed, &crates, &compiler));
                return Err(match setup.doubt(self.edition) {
                    Some(doubt) => error.context(doubt),
                    None => error,
                });
            }
            // One more `#![allow]` is not worth another run of the compiler.
            if compiled.is_success && options.minify == was_minified {
                break compiled;
            }
        };
        check::audit(
            &printed,
            &crates,
            kept.crossings(),
            &prepare(setup.own_rustc(&named)?),
        )?;
        let compacted = (options.minify && !self.minify)
            .then(|| "the libraries are compacted, to fit the size limit".to_owned());
        remarks.extend(compacted);
        remarks.extend(setup.remarks(&printed, &named));
        Ok(Bundle {
            text: printed.text,
            compiled,
            remarks,
        })
    }

    /// Prints within the judge's size limit, compacting the libraries if that is what it takes.
    fn print(
        &self,
        setup: &Setup,
        crates: &link::Linked,
        options: &mut print::Options,
    ) -> Result<Printed> {
        loop {
            let printed = print::print(crates, options);
            match setup.ensure_small_enough(&printed) {
                Err(_) if !options.minify => options.minify = true,
                fits => return fits.map(|()| printed),
            }
        }
    }
}
