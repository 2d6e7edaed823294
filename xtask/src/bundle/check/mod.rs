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
//! build that `record` made in that one.

mod compare;
mod complaints;
mod explain;
mod head_start;

pub use explain::Difference;
pub use head_start::HeadStart;

use super::editions::Rewrites;
use super::ids::{CrateId, SOLVER};
use super::print::Printed;
use super::record::{Build, Configuration, Graph};
use super::rustc::{Compiled, Compiler, Product};
use super::syntax::Edition;
use super::{ir, parallel};
use anyhow::{Result, ensure};
use compare::{Closures, Comparison};
use explain::Explainer;
use std::collections::BTreeSet;
use std::path::Path;

/// More tell the user nothing, and a later round finds them if these are repaired.
const DIFFERENCE_LIMIT: usize = 50;
/// Without one of these, moving the lines would change nothing.
const PLACE_MACROS: [&str; 4] = ["column!", "dbg!", "file!", "line!"];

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
        let mentions = Configuration::mentions(&printed.text);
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

        let captures_fields = self.edition.at_least_2021();
        let is_moved = |edition: Edition| edition.at_least_2021() != captures_fields;
        let is_in_moved = |file: &Path| {
            self.graph
                .unit_of(file)
                .is_some_and(|unit| is_moved(unit.edition()))
        };
        let any_moved = printed
            .sizes
            .iter()
            .any(|&(id, _)| is_moved(self.graph.units[id].edition()));
        let compare = |shifted| {
            let closures = Closures::new(
                &build.reachable,
                any_moved.then_some(&is_in_moved as _),
                captures_fields,
            );
            Comparison::new(programs, shifted, closures).differences()
        };
        let mut found = compare(None);
        let shifted;
        let may_move = PLACE_MACROS.iter().any(|call| printed.text.contains(call));
        if !found.is_empty() && (may_move || !self.provided.is_empty()) {
            let mut compiler = self.compiler(build);
            compiler
                .flags
                .push("--remap-path-prefix==a/name/of/another/length".to_owned());
            let compiled = compiler.compile(&printed.shifted(), Product::Ir)?;
            if compiled.is_success {
                shifted = self.program(build, &compiled)?;
                found = compare(Some(&shifted));
            }
        }
        let explainer = Explainer {
            graph: self.graph,
            printed,
            programs,
        };
        let found = found.iter().take(DIFFERENCE_LIMIT);
        Ok(found
            .map(|difference| explainer.explain(difference))
            .collect())
    }
}

/// Adds every rewrite that may mend the failed `trials`, and returns whether any is new.
pub fn rewrite(
    trials: &[Trial],
    printed: &Printed,
    graph: &Graph,
    rewrites: &mut Rewrites,
) -> bool {
    let mut units = printed.sizes.iter().map(|&(id, _)| &graph.units[id]);
    if units.all(|unit| unit.edition() == rewrites.edition) {
        return false;
    }
    let mut is_changed = false;
    for trial in trials {
        is_changed |= rewrites.add(trial.compiled.rewrites(printed));
        for difference in trial.differences.iter().filter(|it| it.is_drop) {
            is_changed |= difference.origins.iter().any(|&place| {
                let unit = graph.unit_of(&place.source.path);
                unit.is_some_and(|unit| rewrites.restore_drops(place, unit.edition()))
            });
        }
    }
    is_changed
}
