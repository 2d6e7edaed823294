//! Stands between Cargo and rustc, and writes down each crate's compilation beside its output.
//! Cargo skips a crate that has not changed, and its record then still holds.

use super::migration::{self, Finding};
use super::probe::{self, Expansion};
use anyhow::{Context, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

const SWITCH: &str = "XTASK_RECORDS_RUSTC";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub rustc: PathBuf,
    pub name: String,
    pub root: PathBuf,
    pub edition: String,
    /// As given to `--cfg`: `name` or `name="value"`.
    pub cfgs: Vec<String>,
    pub externs: BTreeMap<String, PathBuf>,
    pub native_libraries: Vec<String>,
    /// Cargo's description of the package, and the variables that the code read.
    pub variables: BTreeMap<String, String>,
    /// For a procedural macro crate, the macros that it offers.
    pub procedural: Option<Vec<String>>,
    pub findings: Vec<Finding>,
    pub expansions: Vec<Expansion>,
}

impl Record {
    /// Where the record of a compiled file lies.
    pub fn path(compiled: &Path) -> PathBuf {
        let stem = compiled.file_stem().unwrap_or_default().to_string_lossy();
        let has_prefix = compiled
            .extension()
            .is_none_or(|extension| extension != "dll");
        let stem = stem
            .strip_prefix("lib")
            .filter(|_| has_prefix)
            .unwrap_or(&stem);
        compiled.with_file_name(format!("{stem}.record.json"))
    }
}

/// Changes with the code that writes records, so that those of another release are never read.
pub fn version() -> u32 {
    let sources = [
        include_str!("recorder.rs"),
        include_str!("migration.rs"),
        include_str!("probe/mod.rs"),
        include_str!("probe/injected.rs"),
    ];
    (FxBuildHasher.hash_one(sources) >> 32) as u32
}

/// Makes a Cargo command record itself, in a build folder that holds only recorded crates.
pub fn install(cargo: &mut Command, scratch: &Path) -> Result<()> {
    let folder = scratch.join("check");
    cargo
        .env(SWITCH, "1")
        .env("RUSTC_WRAPPER", env::current_exe()?);
    cargo
        .env("CARGO_TARGET_DIR", &folder)
        .env("CARGO_BUILD_BUILD_DIR", &folder);
    Ok(())
}

/// Whether Cargo started this process in the place of rustc.
pub fn is_called() -> bool {
    env::var_os(SWITCH).is_some()
}

pub fn run() -> Result<ExitCode> {
    let mut arguments = env::args().skip(1);
    let call = Call {
        rustc: arguments.next().context("no compiler is named")?,
        arguments: arguments.collect(),
    };
    let exit = |success| {
        if success {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        }
    };
    let Some((record, stem)) = call.describe() else {
        return Ok(exit(call.command().status()?.success()));
    };
    Ok(exit(call.record(record, &stem)?))
}

/// One command line that Cargo meant for rustc.
pub struct Call {
    pub rustc: String,
    pub arguments: Vec<String>,
}

impl Call {
    fn command(&self) -> Command {
        let mut command = Command::new(&self.rustc);
        command.args(&self.arguments);
        command
    }

    /// The values of `--flag value`, `--flag=value` and `-fvalue`.
    fn values(&self, flag: &str) -> impl Iterator<Item = &str> {
        let arguments = self.arguments.iter().enumerate();
        arguments.filter_map(
            move |(index, argument)| match argument.strip_prefix(flag)? {
                "" => self.arguments.get(index + 1).map(String::as_str),
                value if flag.len() == 2 => Some(value),
                value => value.strip_prefix('='),
            },
        )
    }

    pub fn root(&self) -> Option<&String> {
        // Cargo names the root file right after the crate's name and edition.
        let mut rest = self
            .arguments
            .iter()
            .skip_while(|argument| *argument != "--crate-name");
        rest.nth(1)?;
        rest.find(|argument| !argument.starts_with('-'))
    }

    /// The record so far and the stem of the output files; `None` for a version query, a build
    /// script or a build script's own experiment.
    fn describe(&self) -> Option<(Record, PathBuf)> {
        let name = self.values("--crate-name").next()?;
        self.values("--error-format")
            .find(|&format| format == "json")?;
        let is_build_script =
            name.starts_with("build_script_") && env::var_os("CARGO_BIN_NAME").is_none();
        if is_build_script {
            return None;
        }
        let suffix = self
            .values("-C")
            .find_map(|option| option.strip_prefix("extra-filename="));
        let stem =
            Path::new(self.values("--out-dir").next()?).join([name, suffix.unwrap_or("")].concat());
        let externs = self
            .values("--extern")
            .filter_map(|value| value.split_once('='));
        let describes_package = |name: &str| {
            name.starts_with("CARGO_PKG_")
                || matches!(name, "CARGO_MANIFEST_DIR" | "CARGO_CRATE_NAME" | "OUT_DIR")
        };
        let variables = env::vars_os().filter_map(|(name, value)| {
            Some((
                name.into_string()
                    .ok()
                    .filter(|name| describes_package(name))?,
                value.into_string().ok()?,
            ))
        });
        let record = Record {
            rustc: self.rustc.clone().into(),
            name: name.to_owned(),
            root: std::path::absolute(self.root()?).ok()?,
            edition: self.values("--edition").next().unwrap_or("2015").to_owned(),
            cfgs: self.values("--cfg").map(str::to_owned).collect(),
            externs: externs
                .map(|(name, file)| (name.to_owned(), file.into()))
                .collect(),
            native_libraries: self.values("-l").map(str::to_owned).collect(),
            variables: variables.collect(),
            procedural: self
                .values("--crate-type")
                .any(|kind| kind == "proc-macro")
                .then(Vec::new),
            findings: Vec::new(),
            expansions: Vec::new(),
        };
        Some((record, stem))
    }

    fn record(&self, mut record: Record, stem: &Path) -> Result<bool> {
        let mut command = self.command();
        // A crate that is built in full runs at compile time only, and needs no migration.
        if self.values("--emit").all(|kinds| !kinds.contains("link")) {
            let edition = record.edition.parse()?;
            command.args(migration::flags(|lint| lint.since > edition));
        }
        let output = command
            .stdin(Stdio::inherit())
            .stdout(Stdio::inherit())
            .output()?;
        let mut for_cargo = String::new();
        for line in String::from_utf8_lossy(&output.stderr).lines() {
            if let Some(expansion) = Expansion::parse(line) {
                record.expansions.push(expansion?);
            } else if let Ok(diagnostic) = serde_json::from_str::<Diagnostic>(line)
                && diagnostic.level == DiagnosticLevel::Warning
            {
                record.findings.extend(Finding::new(&diagnostic));
            } else {
                for_cargo.extend([line, "\n"]);
            }
        }
        if output.status.success() {
            let inputs = fs::read_to_string(stem.with_extension("d"))?;
            for name in variables_read(&inputs) {
                record
                    .variables
                    .extend(env::var(name).map(|value| (name.to_owned(), value)));
            }
            if record.procedural.is_some() {
                record.procedural = Some(probe::rebuild(self, &record, stem)?);
            }
            fs::write(
                stem.with_extension("record.json"),
                serde_json::to_vec(&record)?,
            )?;
        }
        eprint!("{for_cargo}");
        Ok(output.status.success())
    }
}

/// The names that `env!` and `option_env!` asked for, from rustc's dep-info file.
pub fn variables_read(inputs: &str) -> impl Iterator<Item = &str> {
    let lines = inputs
        .lines()
        .filter_map(|line| line.strip_prefix("# env-dep:"));
    lines.filter_map(|line| line.split('=').next())
}
