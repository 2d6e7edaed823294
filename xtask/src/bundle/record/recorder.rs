//! Stands between Cargo and rustc, and writes down how each crate would have been compiled.
//!
//! Only what runs at build time is really built: build scripts, procedural macros and their
//! dependencies. The program's own crates are left to [`super::build`], which needs them in
//! several forms, and needs only some of them.

use super::probe;
use super::settings::Inherited;
use crate::bundle::files::write_whole;
use anyhow::{Context, Result};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

/// Holds the [`Inherited`] variables.
const SWITCH: &str = "XTASK_RECORDS_RUSTC";
/// The options that a second compilation repeats as they are. The others are about speed and output.
const REPEATED: [&str; 6] = [
    "--allow",
    "--cap-lints",
    "--deny",
    "--forbid",
    "--target",
    "--warn",
];

/// How Cargo compiles one crate.
#[derive(Clone, Default, Hash, Serialize, Deserialize)]
pub struct Record {
    pub rustc: PathBuf,
    pub name: String,
    pub root: PathBuf,
    pub edition: String,
    /// As given to `--cfg`: `name` or `name="value"`.
    pub cfgs: Vec<String>,
    pub native_libraries: Vec<String>,
    /// What Cargo, its `[env]` table and the build script set. Never a value of the user's shell.
    pub variables: BTreeMap<String, String>,
    /// For a procedural macro crate, the macros that it offers.
    pub procedural: Option<Vec<String>>,
    /// Where rustc runs.
    pub(super) folder: PathBuf,
    /// The file that Cargo takes the crate to be in.
    pub(super) compiled: PathBuf,
    pub(super) externs: BTreeMap<String, PathBuf>,
    /// What tells its files from those of other crates of its name.
    pub(super) suffix: String,
    pub(super) options: Vec<String>,
}

impl Record {
    /// The rustc flag for the machine that it is built for, if that is not this one.
    pub fn target_flag(&self) -> Option<String> {
        let mut pairs = self.options.windows(2);
        pairs.find_map(|pair| (pair[0] == "--target").then(|| pair.join("=")))
    }

    /// Where the record of a compiled file lies.
    pub(super) fn path(compiled: &Path) -> PathBuf {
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
pub fn version() -> u64 {
    FxBuildHasher.hash_one([
        include_str!("recorder.rs"),
        include_str!("compile.rs"),
        include_str!("configuration.rs"),
        include_str!("../editions/lints.rs"),
        include_str!("probe/mod.rs"),
        include_str!("probe/injected.rs"),
    ])
}

/// Makes a Cargo command record itself, in a build folder that holds only recorded crates.
pub fn install(cargo: &mut Command, folder: &Path) -> Result<()> {
    // An empty wrapper would switch the user's off too, but with it Cargo's cache of rustc's answers.
    cargo
        .env("RUSTC_WRAPPER", env::current_exe()?)
        .env("RUSTC_WORKSPACE_WRAPPER", env::current_exe()?)
        .env("CARGO_TARGET_DIR", folder)
        .env("CARGO_BUILD_BUILD_DIR", folder);
    cargo.env(SWITCH, serde_json::to_string(&Inherited::by(cargo))?);
    Ok(())
}

/// Whether Cargo started this process in the place of rustc.
pub fn is_called() -> bool {
    env::var_os(SWITCH).is_some()
}

pub fn run() -> Result<ExitCode> {
    // For a member of the workspace, Cargo has one wrapper run the other.
    let second = env::var("RUSTC_WORKSPACE_WRAPPER").ok();
    let mut arguments = env::args().skip(1).peekable();
    arguments.next_if(|first| Some(first) == second.as_ref());
    let call = Call {
        rustc: arguments.next().context("no compiler is named")?,
        arguments: arguments.collect(),
    };
    let described = call.describe()?;
    let is_run_at_build_time = call.values("--emit").any(|kinds| kinds.contains("link"));
    if (described.is_none() || is_run_at_build_time) && !call.command().status()?.success() {
        return Ok(ExitCode::FAILURE);
    }
    let Some((mut record, stem)) = described else {
        return Ok(ExitCode::SUCCESS);
    };
    if record.procedural.is_some() {
        record.procedural = Some(probe::rebuild(&call, &record, &stem)?);
    } else if !is_run_at_build_time {
        // With these, Cargo asks again only when the command line or a manifest changes.
        let manifest = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("Cargo.toml");
        let manifest = manifest.to_string_lossy().replace(' ', "\\ ");
        fs::write(
            stem.with_extension("d"),
            format!("record: {manifest} Cargo.toml\n"),
        )?;
        fs::write(&record.compiled, "")?;
    }
    let path = stem.with_extension("record.json");
    write_whole(&path, &serde_json::to_vec(&record)?)?;
    Ok(ExitCode::SUCCESS)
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

    fn codegen_option(&self, name: &str) -> Option<&str> {
        let mut options = self.values("-C");
        options.find_map(|option| option.strip_prefix(name)?.strip_prefix('='))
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

    /// The [`REPEATED`] options, in their order, which decides between lint levels.
    fn repeated(&self) -> Vec<String> {
        let (mut options, mut arguments) = (Vec::new(), self.arguments.iter());
        while let Some(argument) = arguments.next() {
            let (flag, value) = argument.split_once('=').unzip();
            if REPEATED.contains(&flag.unwrap_or(argument)) {
                options.push(argument.clone());
                options.extend(value.map_or_else(|| arguments.next().cloned(), |_| None));
            }
        }
        options
    }

    /// The record and the stem of the output files; `None` for a version query, a build script or
    /// a build script's own experiment.
    fn describe(&self) -> Result<Option<(Record, PathBuf)>> {
        let first = |flag| self.values(flag).next();
        let (Some(name), Some(folder), Some(root), Some("json")) = (
            first("--crate-name"),
            first("--out-dir"),
            self.root(),
            first("--error-format"),
        ) else {
            return Ok(None);
        };
        if name.starts_with("build_script_") && env::var_os("CARGO_BIN_NAME").is_none() {
            return Ok(None);
        }
        let suffix = self.codegen_option("extra-filename").unwrap_or_default();
        let is_procedural = self.values("--crate-type").any(|kind| kind == "proc-macro");
        let (prefix, extension) = match is_procedural {
            true => (env::consts::DLL_PREFIX, env::consts::DLL_EXTENSION),
            false => ("lib", "rmeta"),
        };
        let externs = self
            .values("--extern")
            .filter_map(|value| value.split_once('='));
        let inherited: Inherited = serde_json::from_str(&env::var(SWITCH)?)?;
        let mut variables = inherited.additions();
        variables.remove(SWITCH);
        let record = Record {
            rustc: self.rustc.clone().into(),
            name: name.to_owned(),
            root: std::path::absolute(root)?,
            edition: first("--edition").unwrap_or("2015").to_owned(),
            cfgs: self.values("--cfg").map(str::to_owned).collect(),
            native_libraries: self.values("-l").map(str::to_owned).collect(),
            variables,
            procedural: is_procedural.then(Vec::new),
            folder: env::current_dir()?,
            compiled: Path::new(folder).join(format!("{prefix}{name}{suffix}.{extension}")),
            externs: externs
                .map(|(name, file)| (name.to_owned(), file.into()))
                .collect(),
            suffix: suffix.to_owned(),
            options: self.repeated(),
        };
        Ok(Some((
            record,
            Path::new(folder).join([name, suffix].concat()),
        )))
    }
}
