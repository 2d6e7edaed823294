//! Stands between Cargo and rustc, and writes down how each crate would have been compiled.
//!
//! Only what runs at build time is really built: build scripts, procedural macros and their
//! dependencies. The program's own crates are left to [`super::build`], which needs them in
//! several forms, and needs only some of them.

use super::settings::Inherited;
use super::{Toolchain, probe};
use crate::bundle::files::{fingerprint, write_whole};
use crate::bundle::rustc::Call;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

/// Marks a call from Cargo. Its value is the [`Inherited`] variables.
const SWITCH: &str = "XTASK_RECORDS_RUSTC";
/// The value is a hash of the workspace's path. Workspaces share the recorded builds, and Cargo knows a
/// package within one only by its relative path, so it would take a copy for the original.
const WORKSPACE: &str = "XTASK_RECORDS_WORKSPACE";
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
#[derive(Clone, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Record {
    pub rustc: PathBuf,
    pub name: String,
    pub root: PathBuf,
    pub edition: String,
    /// As given to `--cfg`: `name` or `name="value"`.
    pub cfgs: Vec<String>,
    pub native_libraries: Vec<String>,
    /// The variables that Cargo, its `[env]` table and the build script set, and none from the shell.
    pub variables: BTreeMap<String, String>,
    /// For a procedural macro crate, the macros that it offers.
    pub procedural: Option<Vec<String>>,
    /// For a binary, its compiler. Cargo has every crate recorded again when that changes.
    pub(super) toolchain: Option<Toolchain>,
    /// Where rustc runs.
    pub(super) folder: PathBuf,
    /// The file that Cargo takes the crate to be in.
    pub(super) compiled: PathBuf,
    pub(super) externs: BTreeMap<String, PathBuf>,
    /// Tells the crate's output files from those of other crates with the same name.
    pub(super) suffix: String,
    pub(super) options: Vec<String>,
}

impl Record {
    /// The triple that Cargo names, which it does unless it builds for the compiler's own machine.
    pub fn target(&self) -> Option<&str> {
        let mut pairs = self.options.windows(2);
        pairs.find_map(|pair| (pair[0] == "--target").then_some(&*pair[1]))
    }

    pub fn target_flag(&self) -> Option<String> {
        self.target().map(|triple| format!("--target={triple}"))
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
    fingerprint([
        include_str!("recorder.rs"),
        include_str!("settings.rs"),
        include_str!("compile.rs"),
        include_str!("configuration.rs"),
        include_str!("../editions/lints.rs"),
        include_str!("probe/mod.rs"),
        include_str!("probe/injected.rs"),
    ])
}

/// Makes a Cargo command record itself, in a build folder that holds only recorded crates.
pub fn install(cargo: &mut Command, workspace: &Path, folder: &Path) -> Result<()> {
    // An empty wrapper would switch the user's off too, but with it Cargo's cache of rustc's answers.
    cargo
        .env("RUSTC_WRAPPER", env::current_exe()?)
        .env("RUSTC_WORKSPACE_WRAPPER", env::current_exe()?)
        .env(WORKSPACE, fingerprint(workspace).to_string())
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
    let rustc = arguments.next().context("no compiler is named")?;
    let arguments: Vec<_> = arguments.collect();
    let invocation = Invocation::new(&rustc, &arguments)?;
    let succeeds = || anyhow::Ok(Command::new(&rustc).args(&arguments).status()?.success());
    let Some(stem) = invocation.stem() else {
        return Ok(ExitCode::from(u8::from(!succeeds()?)));
    };
    let mut record = invocation.record(&stem)?;
    let dep_info = stem.with_extension("d");
    let is_run_at_build_time = invocation.values("--emit").any(|it| it.contains("link"));
    if record.procedural.is_some() {
        let names = invocation.build_macros(&record, &stem);
        // If the crate itself is at fault, Cargo has to show rustc's errors about it.
        if names.is_err() && !succeeds()? {
            return Ok(ExitCode::FAILURE);
        }
        record.procedural = Some(names?);
    } else if is_run_at_build_time {
        if !succeeds()? {
            return Ok(ExitCode::FAILURE);
        }
    } else {
        // With these, Cargo asks again only when the command line or a manifest changes.
        let manifest = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("Cargo.toml");
        let manifest = manifest.to_string_lossy().replace(' ', "\\ ");
        fs::write(&dep_info, format!("record: {manifest} Cargo.toml\n"))?;
        fs::write(&record.compiled, "")?;
    }
    // Cargo gives a relative path to a crate within the workspace.
    if Path::new(invocation.root()).is_relative() {
        let mut dep_info = fs::File::options().append(true).open(dep_info)?;
        writeln!(dep_info, "# env-dep:{WORKSPACE}={}", env::var(WORKSPACE)?)?;
    }
    if invocation.has_type("bin") && !is_run_at_build_time {
        record.toolchain = Some(Toolchain::of(&record.rustc)?);
    }
    let path = stem.with_extension("record.json");
    write_whole(&path, &serde_json::to_vec(&record)?)?;
    Ok(ExitCode::SUCCESS)
}

/// One command line that Cargo meant for rustc.
struct Invocation {
    rustc: PathBuf,
    arguments: Vec<String>,
}

impl Invocation {
    /// Cargo passes a command line that is too long as `@file`, with one argument on each line.
    fn new(rustc: &str, given: &[String]) -> Result<Self> {
        let arguments = match given {
            [only] if let Some(file) = only.strip_prefix('@') => {
                let lines = fs::read_to_string(file)?;
                lines.lines().map(str::to_owned).collect()
            }
            _ => given.to_vec(),
        };
        let rustc = rustc.into();
        Ok(Self { rustc, arguments })
    }

    fn build_macros(&self, record: &Record, stem: &Path) -> Result<Vec<String>> {
        let mut call = Call::new(&self.rustc);
        call.add(&self.arguments).variables.extend(env::vars_os());
        let (root, copy) = (self.root(), stem.with_extension("probe"));
        probe::build(call, root, record.edition.parse()?, &copy)
            .with_context(|| format!("cannot observe the procedural macros of `{}`", record.name))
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

    fn suffix(&self) -> &str {
        let mut options = self.values("-C");
        let suffix = options.find_map(|option| option.strip_prefix("extra-filename="));
        suffix.unwrap_or_default()
    }

    fn root(&self) -> &str {
        // Cargo names the root file right after the crate's name and edition.
        let arguments = self.arguments.iter();
        let mut rest = arguments.skip_while(|it| *it != "--crate-name").skip(2);
        let root = rest.find(|argument| !argument.starts_with('-'));
        root.map_or("", String::as_str)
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

    fn first(&self, flag: &str) -> &str {
        self.values(flag).next().unwrap_or_default()
    }

    fn has_type(&self, wanted: &str) -> bool {
        self.values("--crate-type").any(|kind| kind == wanted)
    }

    /// The path of the output files, less their extensions. `None` for a question to the compiler,
    /// and for a build script's own experiment.
    fn stem(&self) -> Option<PathBuf> {
        let folder = self.values("--out-dir").next()?;
        let name = [self.first("--crate-name"), self.suffix()].concat();
        let is_cargos = self.first("--error-format") == "json"
            && self.first("--emit").contains("dep-info")
            && !self.root().is_empty();
        is_cargos.then(|| Path::new(folder).join(name))
    }

    fn record(&self, stem: &Path) -> Result<Record> {
        let (name, suffix) = (self.first("--crate-name"), self.suffix());
        let is_procedural = self.has_type("proc-macro");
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
        Ok(Record {
            rustc: self.rustc.clone(),
            name: name.to_owned(),
            root: std::path::absolute(self.root())?,
            edition: self.values("--edition").next().unwrap_or("2015").to_owned(),
            cfgs: self.values("--cfg").map(str::to_owned).collect(),
            native_libraries: self.values("-l").map(str::to_owned).collect(),
            variables,
            procedural: is_procedural.then(Vec::new),
            toolchain: None,
            folder: env::current_dir()?,
            compiled: stem.with_file_name(format!("{prefix}{name}{suffix}.{extension}")),
            externs: externs
                .map(|(name, file)| (name.to_owned(), file.into()))
                .collect(),
            suffix: suffix.to_owned(),
            options: self.repeated(),
        })
    }
}
