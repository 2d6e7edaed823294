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
mod instances;
mod machine;
mod manifest;
pub mod probe;
pub mod recorder;
#[cfg(test)]
pub mod sample;
mod settings;

pub use build::Build;
pub use cargo::artifacts;
pub use configuration::Configuration;
pub use instances::Instance;
pub use machine::{Machine, Toolchain};
pub use manifest::Manifest;
pub use settings::Settings;

use super::editions::lints::Finding;
use super::ids::{CrateId, SOLVER};
use super::place::Place;
use super::syntax::Edition;
use super::{files, parallel};
use crate::workspace::Program;
use anyhow::{Context, Result};
use compile::Job;
use probe::Expansion;
use recorder::Record;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The crates of one program, and what they compile to.
pub struct Graph {
    /// The solver first, then depth first by name.
    pub units: Vec<Unit>,
    /// The release build, then one for each other configuration that the sources mention.
    pub builds: Vec<Build>,
    /// Whether a library mentions debug assertions, and the build with them was skipped.
    pub lacks_debug: bool,
    /// The `--cfg` options of the user's Cargo settings, which the builds go without.
    pub local_cfgs: BTreeSet<String>,
    /// The compiler that Cargo runs.
    pub toolchain: Toolchain,
    /// The user's machine: what Cargo builds for, unless it is told otherwise.
    pub host: Machine,
    /// What the builds are for: the judge's target if that is installed, or else the host.
    pub target: Machine,
    /// A folder for whatever stays true for as long as the compiler is the same.
    pub cache: PathBuf,
    /// When the builds began.
    start: SystemTime,
}

pub struct Unit {
    pub record: Record,
    pub manifest: Manifest,
    pub provenance: Provenance,
    pub features: Vec<String>,
    /// The dependencies, by the names that this crate uses for them.
    pub dependencies: BTreeMap<String, CrateId>,
    /// The files that rustc read for the crate, by their canonical paths.
    pub inputs: Vec<PathBuf>,
    pub findings: Vec<Finding>,
    pub expansions: Vec<Expansion>,
    /// The text of the crate's MIR in each build that links the crate.
    pub mir: Vec<&'static str>,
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

/// What a recording is for.
pub struct Request<'a> {
    pub program: Program<'a>,
    /// The triple to build for, in place of the one that Cargo would choose.
    pub target: Option<&'a str>,
    /// Without IR the crates are only type-checked, and no build has any code.
    pub needs_ir: bool,
    /// Whether to make no build with debug assertions unless the solver itself mentions them.
    pub skips_debug: bool,
    pub scratch: &'a Path,
}

pub fn record(request: &Request) -> Result<Graph> {
    let (program, settings) = (request.program, Settings::get());
    let variables = settings.env_key(program.workspace.root().as_ref());
    let folder = files::keyed(request.scratch, (recorder::version(), variables));
    let lock = files::lock_file(&folder)?;
    lock.lock()?;
    if !settings.are_known() {
        _ = fs::remove_dir_all(folder.join("cargo"));
    }

    // After an edit to the solver, Cargo nearly always plans what it did last time. So the solver is
    // compiled that way meanwhile, and the builds then find it in the cache.
    let memo = files::keyed(&folder.join("last"), &program.target.src_path);
    let last: Vec<Job> = files::read_json(&memo).unwrap_or_default();
    let (_, units) = parallel::join(
        || parallel::map(last.iter().collect(), Job::run),
        || cargo::units(program, request.target, settings, &folder.join("cargo")),
    );
    // The compiler at that path may have been replaced, and its work must not pass for the old one's.
    let toolchain = (units.as_ref().ok()).and_then(|units| units[SOLVER].record.toolchain.clone());
    let outdated = last.iter().filter(|job| job.record.toolchain != toolchain);
    outdated.for_each(Job::forget);
    let (mut units, toolchain) = (units?, toolchain.context("the program is not a binary")?);

    let cache = files::keyed(&folder, &toolchain);
    let machine = |triple: Option<&str>| {
        Machine::of(triple.unwrap_or(&toolchain.host), &toolchain.rustc, &cache)
    };
    let host = machine(settings.target().as_deref())?;
    let target = machine(units[SOLVER].record.target())?;
    let start = SystemTime::now();
    let (mut builds, lacks_debug) = build::builds(&units, request, &cache)?;
    for build in &mut builds {
        build.hand_over(&mut units);
    }
    // Windows cannot replace a procedural macro while a compiler has it loaded.
    if (units.iter()).all(|unit| unit.is_published() || unit.record.procedural.is_none()) {
        let jobs = Vec::from_iter(builds.iter().flat_map(|build| &build.solver_job));
        files::write_whole(&memo, &serde_json::to_vec(&jobs)?)?;
    }
    Ok(Graph {
        units,
        builds,
        lacks_debug,
        local_cfgs: settings.cfgs(),
        toolchain,
        host,
        target,
        cache,
        start,
    })
}

impl Graph {
    /// Whether a source file has been saved since the builds began.
    pub fn is_outdated(&self) -> bool {
        let mut inputs = self.units.iter().flat_map(|unit| &unit.inputs);
        inputs.any(|file| files::was_saved(file, self.start))
    }

    /// The crates that `root` depends on, without looking below any of `leaves`.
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
            let options = self.target.options().chain(build.configuration.options());
            options.map(str::to_owned).collect()
        });
        options.collect()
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
    fn add(&mut self, report: compile::CrateReport) {
        let known = self.expansions.len();
        for run in report.expansions {
            let is_new = self.expansions[..known]
                .iter()
                .all(|old| old.site != run.site);
            self.expansions.extend(is_new.then_some(run));
        }
        self.findings.extend(report.findings);
        self.inputs.extend(report.sources);
    }
}
