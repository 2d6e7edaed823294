//! Compiles one crate as Cargo would, but to IR, unless nothing has changed since the last time.

use super::probe::Expansion;
use super::recorder::Record;
use super::{Configuration, settings};
use crate::bundle::editions::lints::{self, Finding};
use crate::bundle::files::{self, write_whole};
use crate::bundle::ir;
use crate::workspace::output_of;
use anyhow::{Context, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

const UNUSED: &str = "unused_crate_dependencies";

/// What one compilation read, and what it found.
#[derive(Default, Serialize, Deserialize)]
pub struct Learnt {
    /// Changes with its command line and its dependencies.
    command: u64,
    /// Changes with the contents of its inputs.
    contents: u64,
    inputs: Vec<PathBuf>,
    /// The same files by their canonical paths.
    pub sources: Vec<PathBuf>,
    /// The words of the configurations that its inputs mention.
    pub mentions: BTreeSet<String>,
    /// The dependencies that it never names, and that are therefore not linked.
    pub unused: Vec<String>,
    pub findings: Vec<Finding>,
    pub expansions: Vec<Expansion>,
}

/// The compiler's errors.
pub struct Rejected(pub String);

pub struct Job<'a> {
    pub record: &'a Record,
    pub is_program: bool,
    pub configuration: Configuration,
    pub folder: &'a Path,
    /// What lets rustc find the dependencies.
    pub flags: Vec<String>,
    /// The fingerprint of each.
    pub dependencies: Vec<u64>,
}

impl Learnt {
    pub fn fingerprint(&self) -> u64 {
        FxBuildHasher.hash_one((self.command, self.contents))
    }
}

impl Record {
    /// The file of this kind that compiling it into `folder` makes.
    pub(super) fn output(&self, folder: &Path, extension: &str) -> PathBuf {
        let prefix = if extension == "rmeta" { "lib" } else { "" };
        folder.join(format!("{prefix}{}{}.{extension}", self.name, self.suffix))
    }
}

impl Job<'_> {
    pub fn run(&self) -> Result<Result<Learnt, Rejected>> {
        let lints: Vec<_> = lints::flags(self.record.edition.parse()?).collect();
        let command = (
            self.record,
            &self.flags,
            &self.dependencies,
            &lints,
            ir::FLAGS,
        );
        let command = FxBuildHasher.hash_one(command);
        let note = self.record.output(self.folder, "json");
        let last = fs::read(&note).ok();
        let last = last.and_then(|json| serde_json::from_slice::<Learnt>(&json).ok());
        if let Some(last) = last.filter(|last| last.command == command)
            && last.contents == FxBuildHasher.hash_one(contents(&last.inputs))
        {
            return Ok(Ok(last));
        }
        // The outputs are about to change, and the note must not outlive them.
        fs::create_dir_all(self.folder).and_then(|()| fs::write(&note, ""))?;
        let mut compiled = match self.compile(&lints)? {
            Ok(compiled) => compiled,
            rejected => return Ok(rejected),
        };
        let dep_info = fs::read_to_string(self.record.output(self.folder, "d"))?;
        let inputs = inputs(&dep_info)
            .into_iter()
            .map(|file| self.record.folder.join(file));
        compiled.inputs = inputs.collect();
        compiled.sources = compiled.inputs.iter().map(files::canonical).collect();
        let contents = contents(&compiled.inputs);
        (compiled.command, compiled.contents) = (command, FxBuildHasher.hash_one(&contents));
        let texts = contents
            .iter()
            .filter_map(|bytes| str::from_utf8(bytes).ok());
        compiled.mentions = texts.flat_map(Configuration::mentions).collect();
        fs::write(note, serde_json::to_vec(&compiled)?)?;
        Ok(Ok(compiled))
    }

    fn compile(&self, lints: &[String]) -> Result<Result<Learnt, Rejected>> {
        let record = self.record;
        let mut rustc = settings::compiler(&record.rustc);
        // A procedural macro may read files from there.
        rustc.current_dir(&record.folder);
        rustc.envs(&record.variables).arg(&record.root);
        rustc.args(["--crate-name", &record.name, "--edition", &record.edition]);
        rustc.args(["--crate-type", if self.is_program { "bin" } else { "lib" }]);
        rustc.args(record.cfgs.iter().flat_map(|cfg| ["--cfg", cfg]));
        rustc.args(&record.options).args(&self.flags).args(lints);
        rustc.args(self.configuration.flags()).args(ir::FLAGS);
        rustc.args(
            ["-Cmetadata", "-Cextra-filename"].map(|flag| format!("{flag}={}", record.suffix)),
        );
        rustc.args(["--emit=dep-info,metadata,llvm-ir", "--error-format=json"]);
        rustc
            .args(["--force-warn", UNUSED, "--out-dir"])
            .arg(self.folder);
        let output = rustc.output();
        let output = output.with_context(|| format!("cannot run {}", record.rustc.display()))?;

        let (mut compiled, mut errors) = (Learnt::default(), String::new());
        for line in String::from_utf8_lossy(&output.stderr).lines() {
            if let Some(expansion) = Expansion::parse(line) {
                compiled.expansions.push(expansion?);
                continue;
            }
            match serde_json::from_str::<Diagnostic>(line) {
                Ok(said) if said.code.as_ref().is_some_and(|code| code.code == UNUSED) => {
                    (compiled.unused).extend(said.message.split('`').nth(1).map(str::to_owned));
                }
                Ok(said) if said.level == DiagnosticLevel::Warning => {
                    compiled.findings.extend(Finding::new(&said));
                }
                Ok(said) => errors.extend(said.rendered),
                Err(_) => errors.extend([line, "\n"]),
            }
        }
        Ok(match output.status.success() {
            true => Ok(compiled),
            false => Err(Rejected(errors)),
        })
    }
}

/// What `rustc --print=cfg` says for `record`, whose suffix changes with the compiler and the target.
pub fn rustc_cfgs(record: &Record, folder: &Path) -> Result<String> {
    let note = record.output(folder, "cfg");
    if !note.exists() {
        let mut rustc = settings::compiler(&record.rustc);
        rustc.args(&record.options).args(["-O", "--print=cfg"]);
        write_whole(&note, output_of(&mut rustc)?.as_bytes())?;
    }
    Ok(fs::read_to_string(note)?)
}

fn contents(files: &[PathBuf]) -> Vec<Vec<u8>> {
    let read = |file| fs::read(file).unwrap_or_default();
    files.iter().map(read).collect()
}

/// The files that rustc read, from its dep-info file. Each has a rule of its own there.
pub fn inputs(dep_info: &str) -> Vec<PathBuf> {
    let rules = dep_info.lines().filter(|line| !line.starts_with('#'));
    let files = rules.filter_map(|line| line.strip_suffix(':'));
    files.map(|file| file.replace("\\ ", " ").into()).collect()
}
