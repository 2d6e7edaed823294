//! Something to run: a program that Cargo builds for us, or a command line that the user wrote.

use crate::command_line::CommandLine;
use crate::manifest::Manifest;
use crate::runner::{self, interrupt};
use crate::terminal::{self, Wait};
use crate::workspace::{Program, Workspace, cargo};
use anyhow::{Context, Result, bail};
use cargo_metadata::Message;
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use std::fs::{self, File};
use std::io::{IsTerminal, stderr};
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

/// The command-line choice between the two builds.
#[derive(clap::Args, Clone, Copy)]
pub struct Build {
    /// Build only as a judge does, without overflow checks and debug assertions
    #[arg(long)]
    pub release: bool,
}

impl Build {
    pub const RELEASE: Self = Self { release: true };

    /// Every key of a Cargo profile that changes what a program does, or how fast. The checked
    /// build is optimised too, so its times are close to the judge's and seldom need a second build.
    fn profile(self) -> [(&'static str, &'static str); 9] {
        let either = |release, checked| if self.release { release } else { checked };
        [
            ("opt-level", "3"),
            ("overflow-checks", either("false", "true")),
            ("debug-assertions", either("false", "true")),
            ("debug", either("0", "1")),
            ("incremental", either("false", "true")),
            ("codegen-units", either("16", "256")),
            ("strip", "false"),
            ("lto", "false"),
            ("panic", "unwind"),
        ]
    }

    /// Replaces the user's release profile through variables, which an old Cargo reads too. Each
    /// build has a target folder of its own, so that neither undoes the other or the user's.
    fn configure(self, cargo: &mut Command, workspace: &Workspace) -> Result<()> {
        let folder = folder(workspace).join(if self.release { "plain" } else { "checked" });
        cargo.args(["--release", "--target-dir", folder.as_str()]);
        let root = Manifest::read(&workspace.manifest_path())?;
        let users = root.existing_table(&["profile", "release"]);
        let overrides = root.existing_table(&["profile", "release", "package"]);
        for (key, value) in self.profile() {
            // Before Rust 1.59, Cargo refuses this key.
            if key != "strip" || users.is_some_and(|profile| profile.contains_key(key)) {
                let name = key.to_uppercase().replace('-', "_");
                cargo.env(format!("CARGO_PROFILE_RELEASE_{name}"), value);
            }
            // No variable can name a package.
            let packages = overrides.into_iter().flat_map(|packages| packages.iter());
            for (package, _) in packages.filter(|(_, keys)| keys.get(key).is_some()) {
                let package = toml_edit::Key::new(package);
                cargo.arg(format!(
                    "--config=profile.release.package.{package}.{key}={value}"
                ));
            }
        }
        Ok(())
    }

    /// For the program's own crate. Before Rust 1.43 nothing else turns the checks on.
    fn rustc_flags(self) -> [String; 2] {
        let state = if self.release { "off" } else { "on" };
        ["overflow-checks", "debug-assertions"].map(|check| format!("-C{check}={state}"))
    }
}

fn folder(workspace: &Workspace) -> Utf8PathBuf {
    workspace.target_folder().join("judge")
}

/// What to build, and how.
#[derive(Clone, Copy)]
pub struct Order<'a> {
    pub program: Program<'a>,
    pub build: Build,
    /// The judge's stack in bytes, for the systems on which the linker sets it.
    pub stack: Option<u64>,
    /// False if the user has seen the program's warnings already.
    pub shows_warnings: bool,
}

impl<'a> Order<'a> {
    pub fn new(program: Program<'a>, build: Build) -> Self {
        Self {
            program,
            build,
            stack: None,
            shows_warnings: true,
        }
    }

    /// Has Cargo build the program, and returns the path of the executable.
    fn place(self) -> Result<Utf8PathBuf> {
        let program = self.program;
        let mut cargo = cargo();
        cargo
            .args(["rustc", "--quiet"])
            .arg("--message-format=json-render-diagnostics")
            .args(["--manifest-path", program.package.manifest_path.as_str()])
            .args(stderr().is_terminal().then_some("--color=always"))
            .args(program.cargo_arguments()?);
        self.build.configure(&mut cargo, program.workspace)?;
        cargo
            .arg("--")
            .args(self.build.rustc_flags())
            .args(runner::stack_flags(self.stack));
        let output = cargo.output().context("cannot run Cargo")?;
        // From here on there is a copy to remove, so Ctrl-C must not simply end the program.
        interrupt::check()?;
        if self.shows_warnings || !output.status.success() {
            let diagnostics = String::from_utf8_lossy(&output.stderr);
            terminal::above_status(|| anstream::eprint!("{diagnostics}"));
        }
        if !output.status.success() {
            bail!("cannot build `{}`", program.name());
        }
        let messages = Message::parse_stream(output.stdout.as_slice());
        let executables = messages.filter_map(|message| match message {
            Ok(Message::CompilerArtifact(artifact)) => artifact.executable,
            _ => None,
        });
        executables.last().context("Cargo reported no executable")
    }
}

pub struct Executable {
    path: PathBuf,
    /// Where it runs, if not in the current folder.
    folder: Option<PathBuf>,
    /// Holds `path` if that is a copy of our own.
    copy: Option<TempDir>,
}

impl Executable {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            folder: None,
            copy: None,
        }
    }

    /// Cargo puts every package's `generate` example at one path, and replaces a binary when it
    /// is rebuilt. So we run a copy, taken under a lock that other xtask commands respect.
    pub fn build(order: Order) -> Result<Self> {
        let _wait = Wait::start(format!("building {}", order.program.name()));
        let folder = folder(order.program.workspace).join("copies");
        let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock")));
        let lock = lock.with_context(|| format!("cannot write to {folder}"))?;
        lock.lock()
            .with_context(|| format!("cannot lock {folder}"))?;

        let built = order.place()?;
        let copy = TempDir::new_in(&folder)?;
        let path = copy.path().join(built.file_name().unwrap_or_default());
        runner::while_nothing_starts(|| fs::copy(&built, &path))
            .with_context(|| format!("cannot copy {built}"))?;
        Ok(Self {
            copy: Some(copy),
            ..Self::at(path)
        })
    }

    /// The program that starts `line`, to be run in `folder` or else in the current one.
    pub fn external(line: &CommandLine, folder: Option<&Utf8Path>) -> Self {
        // Platforms disagree on where a relative path starts once the folder is changed.
        let path = match folder.filter(|_| line.program.contains(std::path::is_separator)) {
            Some(folder) => folder.join(&line.program).into(),
            None => PathBuf::from(&line.program),
        };
        Self {
            folder: folder.map(PathBuf::from),
            ..Self::at(path)
        }
    }

    /// Like [`Self::external`], but builds the example or the binary of that name if the package
    /// of `solution` has one.
    pub fn helper(
        line: &CommandLine,
        folder: Option<&Utf8Path>,
        solution: Program,
        build: Build,
    ) -> Result<Self> {
        let Some(program) = solution.sibling(&line.program) else {
            return Ok(Self::external(line, folder));
        };
        Ok(Self {
            folder: folder.map(PathBuf::from),
            ..Self::build(Order::new(program, build))?
        })
    }

    /// Whether it is a program of the workspace, which can run in any folder.
    pub fn is_built(&self) -> bool {
        self.copy.is_some()
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }
}
