//! Something to run: a program that Cargo builds for us, or a command line that the user wrote.

use crate::runner::{self, STACK_FLAGS, interrupt};
use crate::workspace::{Program, cargo};
use anyhow::{Context, Result, bail};
use cargo_metadata::Message;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

/// The command-line choice between the two builds.
#[derive(clap::Args, Clone, Copy)]
pub struct Build {
    /// Use only the judge's kind of build, which has no overflow checks or debug assertions
    #[arg(long)]
    pub release: bool,
}

impl Build {
    pub const RELEASE: Self = Self { release: true };

    /// Defined on the command line, so that it works in any workspace. It stays optimised, so that
    /// times are close to the judge's and a second build is seldom needed.
    const CHECKED: [&str; 7] = [
        "inherits='release'",
        "overflow-checks=true",
        "debug-assertions=true",
        "debug='line-tables-only'",
        "strip=false",
        "lto=false",
        "incremental=true",
    ];

    fn cargo_arguments(self) -> Vec<String> {
        if self.release {
            return vec!["--release".into()];
        }
        let settings = Self::CHECKED.map(|setting| format!("--config=profile.checked.{setting}"));
        [&["--profile=checked".into()], &settings[..]].concat()
    }
}

pub struct Executable {
    path: PathBuf,
    arguments: Vec<String>,
    /// Where it runs, if not in the current folder.
    folder: Option<PathBuf>,
    /// Holds `path` if that is a copy of our own.
    copy: Option<TempDir>,
}

impl Executable {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            arguments: Vec::new(),
            folder: None,
            copy: None,
        }
    }

    /// Cargo's diagnostics go to standard error.
    pub fn build(program: Program, build: Build) -> Result<Self> {
        Self::build_with(program, build, Stdio::inherit())
    }

    /// For a program whose warnings have been shown already.
    pub fn build_quietly(program: Program, build: Build) -> Result<Self> {
        Self::build_with(program, build, Stdio::piped())
    }

    /// Cargo puts every package's `generate` example at one path, and replaces a binary when it
    /// is rebuilt. So we run a copy, taken under a lock that other xtask commands respect.
    fn build_with(program: Program, build: Build, diagnostics: Stdio) -> Result<Self> {
        let folder = program.workspace.target_folder().join("judge");
        let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock")));
        let lock = lock.with_context(|| format!("cannot write to {folder}"))?;
        lock.lock()
            .with_context(|| format!("cannot lock {folder}"))?;

        let output = cargo()
            .args([
                "rustc",
                "--quiet",
                "--message-format=json-render-diagnostics",
            ])
            .args(["--manifest-path", program.package.manifest_path.as_str()])
            .args(build.cargo_arguments())
            .args(program.cargo_arguments()?)
            .arg("--")
            .args(STACK_FLAGS)
            .stderr(diagnostics)
            .output()
            .context("cannot run Cargo")?;
        // From here on there is a copy to remove, so Ctrl-C must not simply end the program.
        interrupt::check()?;
        if !output.status.success() {
            eprint!("{}", String::from_utf8_lossy(&output.stderr));
            bail!("cannot build {}", program.name());
        }
        let built = Message::parse_stream(output.stdout.as_slice())
            .find_map(|message| match message {
                Ok(Message::CompilerArtifact(artifact)) => artifact.executable,
                _ => None,
            })
            .context("Cargo reported no executable")?;

        let copy = TempDir::new_in(&folder)?;
        let path = copy.path().join(built.file_name().unwrap_or_default());
        runner::while_nothing_starts(|| fs::copy(&built, &path))
            .with_context(|| format!("cannot copy {built}"))?;
        Ok(Self {
            copy: Some(copy),
            ..Self::at(path)
        })
    }

    /// Splits `line` as a shell would, to be run in `folder`. A first word that names an example
    /// or a binary in the package of `solution` means that program, which is then built.
    pub fn parse(
        line: &str,
        solution: Program,
        folder: Option<&Path>,
        build: Build,
    ) -> Result<Self> {
        let words = shlex::split(line).with_context(|| format!("unclosed quote in `{line}`"))?;
        let (first, arguments) = words.split_first().context("the command is empty")?;
        let executable = match (solution.sibling(first), folder) {
            (Some(program), _) => Self::build(program, build)?,
            // Platforms disagree on where a relative path starts once the folder is changed.
            (None, Some(folder)) if first.contains(std::path::is_separator) => {
                Self::at(folder.join(first))
            }
            (None, _) => Self::at(first),
        };
        Ok(Self {
            arguments: arguments.into(),
            folder: folder.map(PathBuf::from),
            ..executable
        })
    }

    /// Whether it is a program of the workspace, which can run in any folder.
    pub fn is_built(&self) -> bool {
        self.copy.is_some()
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.arguments);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }
}
