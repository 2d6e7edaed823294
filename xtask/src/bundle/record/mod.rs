//! Stage 1: asks Cargo what the program is made of.
//!
//! `cargo check --release` runs with this binary standing in for rustc (see [`recorder`]), so
//! every feature, `cfg`, crate name and variable is the one that the real build gets.

pub mod migration;
pub mod probe;
pub mod recorder;

use super::ids::Id;
use super::syntax::Edition;
use crate::workspace::{self, Program};
use anyhow::{Context, Result, bail};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, Message};
use recorder::Record;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use super::ids::{CrateId, SOLVER};

/// The crates of one program: the solver first, then depth first by name.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    pub units: Vec<Unit>,
    /// That of the bundle, which decides the findings that its units keep.
    year: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub record: Record,
    pub provenance: Provenance,
    pub features: Vec<String>,
    /// By the names that this crate knows them by.
    pub dependencies: BTreeMap<String, CrateId>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Provenance {
    /// The solver, or the library of its package.
    Package,
    /// A path or git dependency, presumably the user's work too.
    Unpublished,
    CratesIo,
    OtherRegistry,
}

impl Graph {
    pub fn edition(&self) -> Edition {
        self.year.parse().unwrap_or(Edition::LATEST)
    }

    /// All that `root` depends on, without looking below any of `leaves`.
    pub fn below(&self, root: CrateId, leaves: &BTreeSet<CrateId>) -> BTreeSet<CrateId> {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![root]);
        while let Some(id) = pending.pop() {
            let dependencies = self.units[id].dependencies.values().copied();
            pending.extend(dependencies.filter(|&id| seen.insert(id) && !leaves.contains(&id)));
        }
        seen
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

    /// A field of its manifest, by the tail of Cargo's `CARGO_PKG_` variable.
    pub fn package(&self, field: &str) -> &str {
        let value = self.record.variables.get(&format!("CARGO_PKG_{field}"));
        value.map_or("", String::as_str)
    }
}

/// A place in a source file, as rustc reports it.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    pub file: PathBuf,
    pub offset: u32,
}

impl Place {
    fn new(file: impl AsRef<Path>, offset: u32) -> Self {
        let file = file.as_ref();
        let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        Self { file, offset }
    }
}

/// Checks the program with Cargo and returns its crates, with the findings that matter for a
/// bundle in `edition`.
pub fn record(program: Program, edition: Edition, scratch: &Path) -> Result<Graph> {
    let mut check = workspace::cargo();
    check.args([
        "check",
        "--release",
        "--manifest-path",
        program.package.manifest_path.as_str(),
    ]);
    check
        .args(["--package", &program.package.id.repr])
        .args(program.cargo_arguments()?);
    recorder::install(&mut check, scratch)?;
    let artifacts = artifacts(check).with_context(|| {
        format!(
            "package `{}` does not compile, even without bundling",
            program.package.name
        )
    })?;

    let is_root = |artifact: &&Artifact| {
        artifact.package_id == program.package.id
            && (&artifact.target.name, &artifact.target.kind)
                == (&program.target.name, &program.target.kind)
    };
    let root = artifacts
        .iter()
        .find(is_root)
        .and_then(|root| root.filenames.first());
    let root = root.context("Cargo did not check the program")?;
    let by_record = artifacts.iter().flat_map(|artifact| {
        let files = artifact.filenames.iter();
        files.map(move |file| (key(file.as_std_path()), artifact))
    });
    let mut walk = Walk {
        program,
        edition,
        artifacts: by_record.collect(),
        seen: FxHashMap::default(),
        units: Vec::new(),
    };
    walk.visit(root.as_std_path()).with_context(|| {
        format!(
            "cannot follow Cargo's build; deleting {} starts it afresh",
            scratch.display()
        )
    })?;
    Ok(Graph {
        units: walk.units,
        year: edition.to_string(),
    })
}

/// Runs a Cargo build, and returns what it made or else the compiler's errors.
pub fn artifacts(mut build: Command) -> Result<Vec<Artifact>> {
    build
        .args(["--quiet", "--message-format=json"])
        .stdin(Stdio::null());
    let output = build.output().context("cannot run Cargo")?;
    let (mut artifacts, mut errors) = (Vec::new(), String::new());
    for message in Message::parse_stream(output.stdout.as_slice()) {
        match message? {
            Message::CompilerArtifact(artifact) => artifacts.push(artifact),
            Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                errors.extend(said.message.rendered);
            }
            _ => {}
        }
    }
    if !output.status.success() {
        errors += &String::from_utf8_lossy(&output.stderr);
        bail!("\n{}", errors.trim_end());
    }
    Ok(artifacts)
}

/// A compiled file's name holds a hash, and so tells its crate however the folder is spelt.
fn key(compiled: &Path) -> OsString {
    Record::path(compiled)
        .file_name()
        .unwrap_or_default()
        .to_owned()
}

struct Walk<'a> {
    program: Program<'a>,
    edition: Edition,
    artifacts: FxHashMap<OsString, &'a Artifact>,
    seen: FxHashMap<OsString, CrateId>,
    units: Vec<Unit>,
}

impl Walk<'_> {
    fn visit(&mut self, compiled: &Path) -> Result<CrateId> {
        let name = key(compiled);
        if let Some(&id) = self.seen.get(&name) {
            return Ok(id);
        }
        let artifact = *self
            .artifacts
            .get(&name)
            .context("a dependency is not Cargo's")?;
        let mut record: Record = serde_json::from_slice(&std::fs::read(Record::path(compiled))?)?;
        record
            .findings
            .retain(|finding| finding.lint().since <= self.edition);
        // A procedural macro has already run, so what it depends on is no part of the program.
        let externs = std::mem::take(&mut record.externs).into_iter();
        let externs: Vec<_> = externs.filter(|_| record.procedural.is_none()).collect();

        let provenance = match artifact.package_id.repr.as_str() {
            _ if artifact.package_id == self.program.package.id => Provenance::Package,
            id if id.contains("/rust-lang/crates.io-index#") => Provenance::CratesIo,
            id if id.starts_with("path+") || id.starts_with("git+") => Provenance::Unpublished,
            _ => Provenance::OtherRegistry,
        };
        let id = CrateId::new(self.units.len());
        self.seen.insert(name, id);
        self.units.push(Unit {
            record,
            provenance,
            features: artifact.features.clone(),
            dependencies: BTreeMap::new(),
        });
        for (name, compiled) in externs {
            let dependency = self.visit(&compiled)?;
            self.units[id].dependencies.insert(name, dependency);
        }
        Ok(id)
    }
}
