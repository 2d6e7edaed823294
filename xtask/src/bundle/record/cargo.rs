//! Has Cargo plan the build, with [`recorder`] standing in for rustc, and reads the records.

use super::recorder::{self, Record};
use super::settings::Settings;
use super::{Manifest, Provenance, Unit};
use crate::bundle::files::canonical;
use crate::bundle::ids::{CrateId, Id};
use crate::workspace::{self, Program};
use anyhow::{Context, Result, bail};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, Message};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

/// The program's crates: the solver first, then depth first by name.
pub fn units(
    program: Program,
    target: Option<&str>,
    settings: &Settings,
    folder: &Path,
) -> Result<Vec<Unit>> {
    let package = program.package;
    let mut check = workspace::cargo();
    check.args(["check", "--release", "--manifest-path"]);
    check.arg(&package.manifest_path);
    // A workspace's root package is not selected by its manifest alone.
    if package.manifest_path.parent() == Some(program.workspace.root()) {
        check.arg(format!("--package={}@{}", package.name, package.version));
    }
    check.args(program.cargo_arguments()?);
    check.args(target.map(|target| format!("--target={target}")));
    settings.isolate(&mut check);
    recorder::install(&mut check, &canonical(program.workspace.root()), folder)?;
    let artifacts = artifacts(check).with_context(|| {
        let name = &package.name;
        format!("package `{name}` does not compile, even without bundling")
    })?;

    let is_root = |artifact: &&Artifact| {
        artifact.package_id == package.id
            && (&artifact.target.name, &artifact.target.kind)
                == (&program.target.name, &program.target.kind)
    };
    let root = artifacts.iter().find(is_root);
    let root = root.and_then(|root| root.filenames.first());
    let root = root.context("Cargo did not check the program")?;
    let by_record = artifacts.iter().flat_map(|artifact| {
        let files = artifact.filenames.iter();
        files.map(move |file| (key(file.as_std_path()), artifact))
    });
    let mut walk = Walk {
        program,
        artifacts: by_record.collect(),
        seen: FxHashMap::default(),
        units: Vec::new(),
    };
    walk.visit(root.as_std_path()).with_context(|| {
        let folder = folder.display();
        format!("cannot follow Cargo's build; deleting {folder} starts it afresh")
    })?;
    Ok(walk.units)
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
            manifest: Manifest::new(&record.variables),
            record,
            provenance,
            features: artifact.features.clone(),
            dependencies: BTreeMap::new(),
            inputs: Vec::new(),
            findings: Vec::new(),
            expansions: Vec::new(),
            mir: Vec::new(),
        });
        for (name, compiled) in externs {
            let dependency = self.visit(&compiled)?;
            self.units[id].dependencies.insert(name, dependency);
        }
        Ok(id)
    }
}
