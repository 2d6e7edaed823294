//! Compiles one crate as Cargo would, but to IR, unless nothing has changed since the last time.

use super::Configuration;
use super::probe::Expansion;
use super::recorder::Record;
use crate::bundle::editions::lints::{self, Finding};
use crate::bundle::files::{self, fingerprint, was_saved};
use crate::bundle::ir;
use crate::bundle::rustc::{self, Call};
use cargo_metadata::diagnostic::DiagnosticLevel;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const UNUSED: &str = "unused_crate_dependencies";

/// What one compilation read, and what it found.
#[derive(Default, Serialize, Deserialize)]
pub struct CrateReport {
    /// A hash of the call and of the dependencies.
    command: u64,
    /// A hash of the contents of `inputs`.
    contents: u64,
    inputs: Vec<PathBuf>,
    /// The inputs by their canonical paths.
    pub sources: Vec<PathBuf>,
    /// The words of the configurations that the inputs or the procedural macros' output mention.
    pub mentions: BTreeSet<String>,
    /// The dependencies that the crate never names, and that are therefore not linked.
    pub unused: Vec<String>,
    pub findings: Vec<Finding>,
    pub expansions: Vec<Expansion>,
}

#[derive(Clone)]
pub enum Failure {
    /// rustc found these errors in the crate.
    Rejected(String),
    /// rustc could not be run, or its output could not be read.
    Broke(String),
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Broke(format!("{:#}", error.into()))
    }
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Job {
    pub record: Record,
    pub is_program: bool,
    pub emits_ir: bool,
    pub folder: PathBuf,
    /// The flags of the configuration, and those that let rustc find the dependencies.
    pub flags: Vec<String>,
    /// The fingerprint of each dependency.
    pub dependencies: Vec<u64>,
}

impl CrateReport {
    pub fn fingerprint(&self) -> u64 {
        fingerprint((self.command, self.contents))
    }
}

impl Record {
    /// The file that other crates are compiled against.
    pub(super) fn library(&self, folder: &Path) -> PathBuf {
        match self.procedural {
            Some(_) => self.compiled.clone(),
            None => self.output(folder, "rmeta"),
        }
    }

    /// The file of this kind that compiling the crate into `folder` makes.
    pub(super) fn output(&self, folder: &Path, extension: &str) -> PathBuf {
        let prefix = if extension == "rmeta" { "lib" } else { "" };
        folder.join(format!("{prefix}{}{}.{extension}", self.name, self.suffix))
    }
}

impl Job {
    /// Makes the next run compile the crate again.
    pub fn forget(&self) {
        _ = fs::remove_file(self.record.output(&self.folder, "json"));
    }

    pub fn run(&self) -> Result<CrateReport, Failure> {
        let call = self.call()?;
        let command = fingerprint((self, &call.arguments));
        let note = self.record.output(&self.folder, "json");
        if let Some(last) = files::read_json::<CrateReport>(&note)
            && last.command == command
            && last.contents == fingerprint(contents(&last.inputs))
        {
            return Ok(last);
        }
        // The outputs are about to change, and the note must not outlive them.
        fs::create_dir_all(&self.folder).and_then(|()| fs::write(&note, ""))?;
        let start = fs::metadata(&note)?.modified()?;
        let mut report = self.compile(&call)?;
        let contents = contents(&report.inputs);
        // rustc may have read a file before it was saved. No contents match such a build.
        report.contents = match report.inputs.iter().any(|file| was_saved(file, start)) {
            true => fingerprint(start),
            false => fingerprint(&contents),
        };
        report.command = command;

        let texts = contents.iter().flat_map(|bytes| str::from_utf8(bytes));
        let pieces = report.expansions.iter().flat_map(|run| &run.output);
        let expanded: String = pieces.flat_map(|piece| piece.spelling()).collect();
        let texts = texts.chain([expanded.as_str()]);
        report.mentions = texts.flat_map(Configuration::mentions).collect();
        fs::write(note, serde_json::to_vec(&report)?)?;
        Ok(report)
    }

    fn call(&self) -> anyhow::Result<Call> {
        let record = &self.record;
        let mut call = Call::new(&record.rustc);
        // A procedural macro may read files from there.
        call.folder = record.folder.clone();
        let variables = record.variables.iter();
        (call.variables).extend(variables.map(|(name, value)| (name.into(), value.into())));
        call.add([record.root.display()]);
        call.add(["--crate-name", &record.name, "--edition", &record.edition]);
        call.add(["--crate-type", if self.is_program { "bin" } else { "lib" }]);
        call.add(record.cfgs.iter().flat_map(|cfg| ["--cfg", cfg]));
        call.add(&record.options).add(&self.flags);
        call.add(lints::flags(record.edition.parse()?));
        call.add(["-Cmetadata", "-Cextra-filename"].map(|it| format!("{it}={}", record.suffix)));
        call.add(["--force-warn", UNUSED, "--emit=dep-info"]);
        if self.emits_ir {
            call.add(ir::FLAGS).add(["--emit=llvm-ir,mir"]);
        }
        if !(self.emits_ir && self.is_program) {
            call.add(["--emit=metadata"]);
        }
        call.add(["--out-dir"]).add([self.folder.display()]);
        Ok(call)
    }

    fn compile(&self, call: &Call) -> Result<CrateReport, Failure> {
        let output = call.run()?;
        if !output.is_success {
            // If the crate passes without IR, rustc has refused the way that we ask for IR.
            let mut said = output.diagnostics.iter();
            let has_place =
                said.any(|it| it.level == DiagnosticLevel::Error && !it.spans.is_empty());
            let without_ir = Self {
                emits_ir: false,
                ..self.clone()
            };
            return Err(match !has_place && without_ir.call()?.run()?.is_success {
                true => Failure::Broke(format!("{}:\n{}", ir::UNREADABLE, output.errors())),
                false => Failure::Rejected(output.errors()),
            });
        }
        let mut report = CrateReport::default();
        for expansion in &output.expansions {
            report.expansions.push(Expansion::parse(expansion)?);
        }
        for said in &output.diagnostics {
            if said.code.as_ref().is_some_and(|code| code.code == UNUSED) {
                (report.unused).extend(said.message.split('`').nth(1).map(str::to_owned));
            }
            report.findings.extend(Finding::new(said));
        }
        let dep_info = fs::read_to_string(self.record.output(&self.folder, "d"))?;
        let inputs = rustc::files_read(&dep_info).map(|file| self.record.folder.join(file));
        report.inputs = inputs.collect();
        report.sources = report.inputs.iter().map(files::canonical).collect();
        Ok(report)
    }
}

fn contents(files: &[PathBuf]) -> Vec<Vec<u8>> {
    let read = |file| fs::read(file).unwrap_or_default();
    files.iter().map(read).collect()
}
