//! Has the compiler say whether the file does what Cargo's build does.
//!
//! ```text
//! Cargo's build                     The bundle
//! %g = call @borrow(%memo)          %g = call @borrow(%memo)
//! call @drop<Ref>(%g)               call @borrow_mut(%memo)     -> src/main.rs:7: a `Ref<Memo>` would
//! call @borrow_mut(%memo)           call @drop<Ref>(%g)            be dropped at another moment
//! ```
//!
//! The file is compiled to IR in each configuration that it mentions, and [`compare`]d with the
//! build that `record` made in that one. Two functions have to be [`exact`]ly equal, unless one of
//! the [`relaxed`] rules excuses how they differ.

mod compare;
mod complaints;
mod exact;
mod explain;
mod head_start;
mod pairs;
mod relaxed;
mod rewrites;
#[cfg(test)]
mod tests;

pub use explain::Difference;
pub use head_start::HeadStart;
pub use rewrites::rewrite;

use super::ids::{CrateId, SOLVER};
use super::print::Printed;
use super::record::{Build, Configuration, Graph, Unit};
use super::rustc::{Compiled, Compiler, Product};
use super::syntax::Edition;
use super::{ir, parallel};
use anyhow::{Result, ensure};
use compare::Comparison;
use explain::Explainer;
use relaxed::{Closures, Standard};
use std::collections::BTreeSet;
use std::path::Path;

/// More differences tell the user nothing, and a later round finds them if these are repaired.
const DIFFERENCE_LIMIT: usize = 50;
/// Without one of these, moving the lines would change nothing.
const LINE_MACROS: [&str; 4] = ["column!", "dbg!", "file!", "line!"];

pub struct Check<'a> {
    pub graph: &'a Graph,
    pub edition: Edition,
    /// The crates that the file takes from the judge. Here it gets Cargo's builds of them.
    pub provided: &'a [CrateId],
    pub scratch: &'a Path,
    pub head_start: &'a HeadStart,
}

/// How the file fared in one configuration.
pub struct Trial {
    pub configuration: Configuration,
    pub compiled: Compiled,
    pub differences: Vec<Difference>,
}

impl Trial {
    pub fn is_passed(&self) -> bool {
        self.compiled.is_success && self.differences.is_empty()
    }

    /// The first difference, or else the compiler's errors: a line each, after a line break.
    pub fn describe(&self, printed: &Printed) -> String {
        match self.differences.first() {
            Some(Difference {
                description,
                origins,
                ..
            }) => {
                let place = origins.first().map(|place| format!("{place}: "));
                format!("\n  {}{description}", place.unwrap_or_default())
            }
            None => self.compiled.describe(printed),
        }
    }
}

impl Check<'_> {
    pub fn run(&self, printed: &Printed) -> Result<Vec<Trial>> {
        let mentions = Configuration::mentions(printed.code());
        // The judge's macros may mention a configuration for the file.
        let is_mentioned =
            |build: &&Build| build.configuration.is_among(&mentions) || !self.provided.is_empty();
        let builds = self.graph.builds.iter().filter(is_mentioned).collect();
        parallel::map(builds, |build| self.trial(build, printed))
            .into_iter()
            .collect()
    }

    fn trial(&self, build: &Build, printed: &Printed) -> Result<Trial> {
        let compiler = self.compiler(build);
        // A head start could have read one of the judge's crates while it was being rebuilt.
        let compiled = match self.provided.is_empty() {
            true => self.head_start.compile(&compiler, &printed.text)?,
            false => compiler.compile(&printed.text, Product::Ir)?,
        };
        let differences = match compiled.is_success {
            true => self.differences(build, &self.program(build, &compiled)?, printed)?,
            false => Vec::new(),
        };
        Ok(Trial {
            configuration: build.configuration,
            compiled,
            differences,
        })
    }

    fn compiler(&self, build: &Build) -> Compiler<'_> {
        let units = &self.graph.units;
        let provided = self
            .provided
            .iter()
            .map(|&id| (units[id].record.name.as_str(), id));
        let mut flags = [build.configuration.flags(), build.flags(units, provided)].concat();
        flags.extend(units[SOLVER].record.target_flag());
        Compiler {
            rustc: &units[SOLVER].record.rustc,
            edition: self.edition,
            flags,
            scratch: self.scratch,
        }
    }

    fn program(&self, build: &Build, compiled: &Compiled) -> Result<ir::Program> {
        let mut linked = BTreeSet::from_iter(self.provided.iter().copied());
        for &id in self.provided {
            linked.extend(self.graph.below(id, &BTreeSet::new()));
        }
        let theirs = linked.into_iter().filter_map(|id| build.module(id));
        Ok(ir::Program::new(
            [compiled.ir()?].into_iter().chain(theirs).collect(),
        ))
    }

    fn differences(
        &self,
        build: &Build,
        bundle: &ir::Program,
        printed: &Printed,
    ) -> Result<Vec<Difference>> {
        let programs = [&build.program, bundle];
        // Two programs in which nothing is found would be equal.
        let has_code = |program: &&ir::Program| {
            (program.roots().into_iter()).any(|root| !program.body(root).blocks.is_empty())
        };
        ensure!(programs.iter().all(has_code), ir::UNREADABLE);

        let solver = &self.graph.units[SOLVER].record;
        let standard = || Standard::of(&solver.rustc, solver.target_flag(), &self.graph.cache);
        let mut comparison = Comparison {
            programs,
            shifted: None,
            closures: &self.closures(build, printed),
            standard: &standard,
        };
        let mut found = comparison.differences()?;
        if found.is_empty() {
            return Ok(Vec::new());
        }
        if let Some(shifted) = &self.shifted(build, printed)? {
            comparison.shifted = Some(shifted);
            found = comparison.differences()?;
        }
        let explainer = Explainer::new(self.graph, printed, programs, standard()?);
        let found = found.iter().take(DIFFERENCE_LIMIT);
        Ok(found.map(|it| explainer.explain(it)).collect())
    }

    fn closures(&self, build: &Build, printed: &Printed) -> Closures {
        let captures_fields = self.edition.at_least_2021();
        let crosses = |unit: &Unit| unit.edition().at_least_2021() != captures_fields;
        let is_changed = |file: &Path| self.graph.unit_of(file).is_some_and(crosses);
        match (printed.sizes.iter()).any(|&(id, _)| crosses(&self.graph.units[id])) {
            true => Closures::new(&build.program, is_changed, captures_fields),
            false => Closures::default(),
        }
    }

    /// The bundle's IR with every line and its file's name changed, if it may depend on those.
    fn shifted(&self, build: &Build, printed: &Printed) -> Result<Option<ir::Program>> {
        let has_macro = LINE_MACROS.iter().any(|call| printed.text.contains(call));
        if !has_macro && self.provided.is_empty() {
            return Ok(None);
        }
        let mut compiler = self.compiler(build);
        (compiler.flags).push("--remap-path-prefix==a/name/of/another/length".to_owned());
        let compiled = compiler.compile(&printed.shifted(), Product::Ir)?;
        let program = compiled.is_success.then(|| self.program(build, &compiled));
        program.transpose()
    }
}
