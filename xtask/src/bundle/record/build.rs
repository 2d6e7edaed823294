//! Builds the program to IR, once for each configuration that its sources mention.

use super::compile::{CrateReport, Failure, Job};
use super::configuration::DEBUG;
use super::{Configuration, Provenance, Request, Unit};
use crate::bundle::files::fingerprint;
use crate::bundle::ids::{CrateId, Id, SOLVER};
use crate::bundle::{ir, parallel};
use anyhow::{Result, anyhow};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// Cargo's build of the program in one configuration.
pub struct Build {
    pub configuration: Configuration,
    pub program: ir::Program,
    folder: PathBuf,
    modules: BTreeMap<CrateId, &'static ir::Module>,
    reports: BTreeMap<CrateId, CrateReport>,
    pub(super) solver_job: Option<Job>,
}

impl Build {
    /// Gives each unit what compiling it has found.
    pub(super) fn hand_over(&mut self, units: &mut [Unit]) {
        for (id, report) in std::mem::take(&mut self.reports) {
            units[id].add(report);
        }
        for &id in self.modules.keys() {
            let mir = fs::read_to_string(units[id].record.output(&self.folder, "mir"));
            units[id].mir.extend(mir.map(|text| &*text.leak()));
        }
    }

    /// The IR of a crate, if it is linked.
    pub fn module(&self, id: CrateId) -> Option<&'static ir::Module> {
        self.modules.get(&id).copied()
    }

    /// The rustc flags that offer this build of `crates` under these names.
    pub fn flags<'a>(
        &self,
        units: &[Unit],
        crates: impl IntoIterator<Item = (&'a str, CrateId)>,
    ) -> Vec<String> {
        extern_flags(units, &self.folder, crates)
    }
}

fn extern_flags<'a>(
    units: &[Unit],
    folder: &Path,
    crates: impl IntoIterator<Item = (&'a str, CrateId)>,
) -> Vec<String> {
    let externs = crates.into_iter().map(|(name, id)| {
        let file = units[id].record.library(folder);
        format!("--extern={name}={}", file.display())
    });
    let (mut flags, mut folders) = (Vec::from_iter(externs), BTreeSet::from([folder]));
    let macros = units.iter().filter(|unit| unit.record.procedural.is_some());
    folders.extend(macros.filter_map(|unit| unit.record.compiled.parent()));
    flags.extend(
        folders
            .iter()
            .map(|folder| format!("-Ldependency={}", folder.display())),
    );
    flags
}

/// The release build comes first. Another is left out if the program does not compile that way.
/// Also returns whether a library's debug assertions were passed over, as the request allows.
pub fn builds(units: &[Unit], request: &Request, cache: &Path) -> Result<(Vec<Build>, bool)> {
    let builders: Vec<_> = Configuration::all()
        .into_iter()
        .map(|configuration| Builder::new(units, configuration, request.needs_ir, cache))
        .collect();
    let release = &builders[0];
    // The libraries are usually built already, and with the solver's first file they nearly always
    // tell which configurations matter. Those can then be built side by side.
    release.dependencies(SOLVER, "");
    let solver = fs::read_to_string(&units[SOLVER].record.root).unwrap_or_default();
    let (mut mentions, mut has_debug) = (Configuration::mentions(&solver), false);
    loop {
        for (id, report) in builders.iter().flat_map(Builder::done) {
            has_debug |= report.mentions.contains(DEBUG);
            let counts = |&word: &&String| word != DEBUG || id == SOLVER || !request.skips_debug;
            mentions.extend(report.mentions.iter().filter(counts).cloned());
        }
        let is_due = |it: &&Builder| {
            it.configuration.is_among(&mentions) && it.results[SOLVER].get().is_none()
        };
        let due = Vec::from_iter(builders.iter().filter(is_due));
        if due.is_empty() {
            break;
        }
        parallel::map(due, |builder| _ = builder.get(SOLVER));
        if let Err(failure) = release.get(SOLVER) {
            return Err(failure.explain(units));
        }
    }
    let builders =
        (builders.into_iter()).filter(|builder| builder.configuration.is_among(&mentions));
    let builds = parallel::map(builders.collect(), Builder::finish).into_iter();
    let builds: Result<_> = builds.filter_map(Result::transpose).collect();
    Ok((builds?, has_debug && !mentions.contains(DEBUG)))
}

impl Failure {
    fn explain(&self, units: &[Unit]) -> anyhow::Error {
        let package = &units[SOLVER].manifest.name;
        match self {
            Self::Broke(cause) => anyhow!("{cause}"),
            Self::Rejected(errors) if errors.contains("not defined at compile time") => anyhow!(
                "package `{package}` reads a variable that Cargo does not set, and no value from \
                 your shell enters a bundle; use `option_env!`, or set it under [env] in \
                 .cargo/config.toml:\n{}",
                errors
            ),
            Self::Rejected(errors) => anyhow!(
                "package `{package}` does not compile, even without bundling:\n{}",
                errors
            ),
        }
    }
}

struct Builder<'a> {
    units: &'a [Unit],
    configuration: Configuration,
    emits_ir: bool,
    folder: PathBuf,
    results: Vec<OnceLock<Result<CrateReport, Failure>>>,
    solver_job: OnceLock<Job>,
}

impl<'a> Builder<'a> {
    fn new(units: &'a [Unit], configuration: Configuration, emits_ir: bool, cache: &Path) -> Self {
        let cache = cache.join(if emits_ir { "" } else { "unchecked" });
        Self {
            units,
            configuration,
            emits_ir,
            folder: cache.join(configuration.folder_name()),
            results: units.iter().map(|_| OnceLock::new()).collect(),
            solver_job: OnceLock::new(),
        }
    }

    fn done(&self) -> impl Iterator<Item = (CrateId, &CrateReport)> {
        let results = CrateId::enumerate(&self.results);
        results.filter_map(|(id, result)| Some((id, result.get()?.as_ref().ok()?)))
    }

    fn get(&self, id: CrateId) -> &Result<CrateReport, Failure> {
        self.results[id].get_or_init(|| {
            let mut clues = String::new();
            loop {
                let dependencies = self.dependencies(id, &clues);
                let outcome = self.compile(id, &dependencies);
                if let Err(Failure::Rejected(errors)) = &outcome {
                    clues += errors;
                }
                if outcome.is_ok() || self.dependencies(id, &clues) == dependencies {
                    return outcome;
                }
            }
        })
    }

    /// Builds what a crate depends on. A contest's package often lists every crate that the judge
    /// has, so it gets only those that its first file or the compiler's `complaints` name.
    fn dependencies(&self, id: CrateId, complaints: &str) -> Vec<(&'a str, CrateId)> {
        let unit = &self.units[id];
        let text = (unit.provenance == Provenance::Package)
            .then(|| fs::read_to_string(&unit.record.root).unwrap_or_default() + complaints);
        let words = text.as_ref().map(|text| {
            let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            words.collect::<BTreeSet<_>>()
        });
        let all = unit
            .dependencies
            .iter()
            .map(|(name, &id)| (name.as_str(), id));
        let named = all.filter(|(name, _)| words.as_ref().is_none_or(|words| words.contains(name)));
        let named: Vec<_> = named.collect();
        let pending = named
            .iter()
            .filter(|&&(_, id)| self.results[id].get().is_none());
        parallel::map(pending.collect(), |&(_, id)| _ = self.get(id));
        named
    }

    fn compile(
        &self,
        id: CrateId,
        dependencies: &[(&str, CrateId)],
    ) -> Result<CrateReport, Failure> {
        let record = &self.units[id].record;
        if record.procedural.is_some() {
            return Ok(CrateReport::default());
        }
        let of_dependency = |&(_, id): &(&str, CrateId)| {
            let report = self.get(id).as_ref().map_err(Failure::clone)?;
            // Cargo rebuilds a procedural macro in place, and another program's bundle any crate.
            let file = fs::metadata(self.units[id].record.library(&self.folder));
            let built = file.and_then(|file| file.modified()).ok();
            Ok::<_, Failure>(fingerprint((report.fingerprint(), built)))
        };
        let externs = extern_flags(self.units, &self.folder, dependencies.iter().copied());
        let job = Job {
            record: record.clone(),
            is_program: id == SOLVER,
            emits_ir: self.emits_ir,
            folder: self.folder.clone(),
            flags: [externs, self.configuration.flags()].concat(),
            dependencies: dependencies
                .iter()
                .map(of_dependency)
                .collect::<Result<_, _>>()?,
        };
        if id == SOLVER {
            _ = self.solver_job.set(job.clone());
        }
        parallel::on_a_core(|| job.run())
    }

    fn finish(self) -> Result<Option<Build>> {
        match self.get(SOLVER) {
            Ok(_) => {}
            Err(Failure::Rejected(_)) => return Ok(None),
            Err(failure) => return Err(failure.explain(self.units)),
        }
        let results = CrateId::enumerate(self.results);
        let reports = results.filter_map(|(id, result)| Some((id, result.into_inner()?.ok()?)));
        let reports: BTreeMap<_, _> = reports.collect();

        let mut modules = BTreeMap::new();
        let mut pending = Vec::from_iter(self.emits_ir.then_some(SOLVER));
        while let Some(id) = pending.pop() {
            let unit = &self.units[id];
            let is_new = unit.record.procedural.is_none() && !modules.contains_key(&id);
            let Some(CrateReport { unused, .. }) = reports.get(&id).filter(|_| is_new) else {
                continue;
            };
            modules.insert(
                id,
                ir::Module::read(&unit.record.output(&self.folder, "ll"))?,
            );
            let linked = unit
                .dependencies
                .iter()
                .filter(|(name, _)| !unused.contains(name));
            pending.extend(linked.map(|(_, &id)| id));
        }
        let program = ir::Program::new(modules.values().copied().collect());
        Ok(Some(Build {
            configuration: self.configuration,
            program,
            folder: self.folder,
            modules,
            reports,
            solver_job: self.solver_job.into_inner(),
        }))
    }
}
