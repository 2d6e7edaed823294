//! The compilers on this machine.

use crate::judges::{Judge, Release};
use crate::workspace::{cargo, output_of};
use anyhow::{Context, Error, Result, anyhow};
use std::env::{self, consts::EXE_EXTENSION};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The oldest release whose compiler the bundler can work with.
const OLDEST: Release = Release(89);

/// A compiler with the options that make it most like the judge's.
#[derive(Clone)]
pub struct Rustc {
    pub path: PathBuf,
    /// The judge's `--cfg` options, and its crates.
    pub flags: Vec<String>,
}

#[derive(Hash)]
pub struct Toolchain {
    pub rustc: PathBuf,
    pub version: String,
    /// The triple of this machine.
    pub host: String,
}

impl Toolchain {
    pub fn of(rustc: &Path) -> Result<Self> {
        let description = output_of(Command::new(rustc).arg("-vV"))?;
        let field = |name| {
            let value = description.lines().find_map(|line| line.strip_prefix(name));
            let value = value.map(str::to_owned);
            value.with_context(|| format!("{} does not say its {name}", rustc.display()))
        };
        Ok(Self {
            rustc: rustc.to_owned(),
            version: field("release: ")?,
            host: field("host: ")?,
        })
    }

    /// That release, if rustup has it.
    pub fn installed(release: Release) -> Option<Self> {
        let rustup = |arguments: &[&str]| output_of(Command::new("rustup").args(arguments)).ok();
        let list = rustup(&["toolchain", "list"])?;
        let mut names = list.lines().filter_map(|line| line.split(' ').next());
        let name = names.find(|name| Release::parse(name) == Some(release))?;
        let rustc = rustup(&["which", "--toolchain", name, "rustc"])?;
        Self::of(Path::new(rustc.trim())).ok()
    }

    pub fn release(&self) -> Option<Release> {
        Release::parse(&self.version)
    }

    /// Another program of the toolchain, such as `clippy-driver`.
    pub fn tool(&self, name: &str) -> PathBuf {
        let path = self.rustc.with_file_name(name);
        path.with_extension(EXE_EXTENSION)
    }

    /// Its own Cargo, since a newer one cannot drive a much older compiler.
    pub fn cargo(&self) -> Command {
        let own = self.tool("cargo");
        let mut command = match own.is_absolute() && own.exists() {
            true => Command::new(own),
            false => cargo(),
        };
        command.env("RUSTC", &self.rustc);
        command
    }
}

/// The compiler that Cargo runs, short of a `build.rustc` in its settings.
fn own_rustc() -> PathBuf {
    env::var_os("RUSTC").unwrap_or("rustc".into()).into()
}

/// An old toolchain fails in ways that look like faults of the package. To ask costs a process, so
/// that is left until something has failed.
pub fn blame_old_toolchain(error: Error) -> Error {
    match Toolchain::of(&own_rustc()) {
        Ok(own) if own.release().is_some_and(|release| release < OLDEST) => anyhow!(
            "bundling needs Rust {OLDEST} or later, and this project uses {}; run it under a later \
             toolchain, as with RUSTUP_TOOLCHAIN=stable. `--judge` still fits an older compiler",
            own.version
        ),
        _ => error,
    }
}

/// The judge's target, if that is another system than this one and its standard library is installed.
pub fn target(judge: &Judge) -> Option<&'static str> {
    let system = judge.foreign_system()?.value;
    system.targets().into_iter().find(|target| {
        let query = ["--print", "target-libdir", "--target", target];
        output_of(Command::new(own_rustc()).args(query))
            .is_ok_and(|folder| Path::new(folder.trim()).exists())
    })
}
