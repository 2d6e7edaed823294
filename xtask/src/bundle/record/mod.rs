//! Asks Cargo what the program is made of, and rustc what it does.
//!
//! ```text
//! [dependencies]                Graph
//! kit = { path = "../kit" }       units:  app (2021), kit (2018, feature="fast")
//!                                 builds: the IR of both, in release and with debug assertions
//! ```
//!
//! Cargo runs with this binary standing in for rustc, so every feature, `cfg`, crate name and
//! variable is the one that the real build gets. The recorded calls are then made, to IR.

mod build;
mod cargo;
mod compile;
mod configuration;
mod manifest;
pub mod probe;
pub mod recorder;
#[cfg(test)]
pub mod sample;
mod settings;

use super::files;
use super::ids::{CrateId, SOLVER};
use super::place::Place;
pub use build::Build;
pub use cargo::artifacts;
pub use compile::inputs;
pub use configuration::Configuration;
pub use manifest::Manifest;
pub use settings::compiler;

use super::editions::lints::Finding;
use super::ir;
use super::syntax::Edition;
use crate::workspace::Program;
use anyhow::{Context, Result};
use probe::Expansion;
use recorder::Record;
use rustc_hash::{FxBuildHasher, FxHashMap};
use settings::Settings;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

/// The crates of one program, and what they compile to.
pub struct Graph {
    /// The solver first, then depth first by name.
    pub units: Vec<Unit>,
    /// The release build, then one for each other configuration that the sources mention.
    pub builds: Vec<Build>,
    /// The `--cfg` options of the user's Cargo settings, which the builds go without.
    pub local_cfgs: Vec<String>,
    /// Those that rustc sets in a release build, a line each.
    rustc_cfgs: String,
}

pub struct Unit {
    pub record: Record,
    pub manifest: Manifest,
    pub provenance: Provenance,
    pub features: Vec<String>,
    /// By the names that this crate knows them by.
    pub dependencies: BTreeMap<String, CrateId>,
    /// The files that rustc read for it, by their canonical paths.
    pub inputs: Vec<PathBuf>,
    pub findings: Vec<Finding>,
    pub expansions: Vec<Expansion>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Provenance {
    /// The solver, or the library of its package.
    Package,
    /// A path or git dependency, presumably the user's work too.
    Unpublished,
    CratesIo,
    OtherRegistry,
}

/// A function or closure that the program can reach, with its type parameters filled in.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Instance {
    /// Where it is written: in a macro's rules if it comes from there, and at a built-in derive.
    pub file: PathBuf,
    pub line: u32,
    /// Such as `<kit::Big as core::ops::arith::Add<u32>>::add`.
    pub symbol: String,
}

/// Records `program` for this machine, or for `target`.
pub fn record(program: Program, target: Option<&str>, scratch: &Path) -> Result<Graph> {
    // Cargo takes a copy of a workspace for the original, and does not notice a change to `[env]`.
    let settings = Settings::read();
    let workspace = program.workspace.root().canonicalize()?;
    let key = (recorder::version(), workspace, settings.variables());
    let folder = scratch.join(format!("{:016x}", FxBuildHasher.hash_one(key)));
    let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock")));
    let lock = lock.with_context(|| format!("cannot write to {}", folder.display()))?;
    lock.lock()?;

    let mut units = cargo::units(program, target, &settings, &folder.join("cargo"))?;
    let mut builds = build::builds(&units, &folder)?;
    for build in &mut builds {
        for (id, compiled) in std::mem::take(&mut build.compiled) {
            units[id].learn(compiled);
        }
    }
    Ok(Graph {
        rustc_cfgs: compile::rustc_cfgs(&units[SOLVER].record, &folder)?,
        units,
        builds,
        local_cfgs: settings.cfgs(),
    })
}

impl Graph {
    /// All that `root` depends on, without looking below any of `leaves`.
    pub fn below(&self, root: CrateId, leaves: &BTreeSet<CrateId>) -> BTreeSet<CrateId> {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![root]);
        while let Some(id) = pending.pop() {
            let dependencies = self.units[id].dependencies.values().copied();
            pending.extend(dependencies.filter(|&id| seen.insert(id) && !leaves.contains(&id)));
        }
        seen
    }

    /// The crate that a source file belongs to.
    pub fn unit_of(&self, file: &Path) -> Option<&Unit> {
        let file = files::canonical(file);
        self.units.iter().find(|unit| unit.inputs.contains(&file))
    }

    /// The `cfg` options that rustc itself had set in each build.
    pub fn cfg_sets(&self) -> Vec<BTreeSet<String>> {
        let options = self.builds.iter().map(|build| {
            let options = self
                .rustc_cfgs
                .lines()
                .chain(build.configuration.options().map(|it| -> &str { it }));
            options.map(str::to_owned).collect()
        });
        options.collect()
    }

    /// Every function that runs in some build, the standard library's generic ones included.
    pub fn instances(&self) -> Vec<Instance> {
        let mut known = FxHashMap::default();
        let mut canonical = |file| {
            let entry = known.entry(file);
            PathBuf::clone(entry.or_insert_with_key(|file| files::canonical(file)))
        };
        let reachable = self.builds.iter().flat_map(|build| &build.reachable);
        reachable
            .filter_map(|&function| Instance::with(function, &mut canonical))
            .collect()
    }
}

impl Instance {
    pub fn of(function: ir::Symbol) -> Option<Self> {
        Self::with(function, files::canonical)
    }

    fn with(function: ir::Symbol, mut canonical: impl FnMut(PathBuf) -> PathBuf) -> Option<Self> {
        let location = function.location()?;
        Some(Self {
            file: canonical(location.file),
            line: location.line,
            symbol: function.path(),
        })
    }
}

impl Unit {
    pub fn is_published(&self) -> bool {
        matches!(
            self.provenance,
            Provenance::CratesIo | Provenance::OtherRegistry
        )
    }

    pub fn edition(&self) -> Edition {
        self.record.edition.parse().unwrap_or(Edition::LATEST)
    }

    /// Adds what one configuration found, in code that the earlier ones left out.
    fn learn(&mut self, compiled: compile::Learnt) {
        let known = self.expansions.len();
        for run in compiled.expansions {
            let is_new = self.expansions[..known]
                .iter()
                .all(|old| old.site != run.site);
            self.expansions.extend(is_new.then_some(run));
        }
        self.findings.extend(compiled.findings);
        self.inputs.extend(compiled.sources);
    }
}
