//! Finds the judge's release and target among those that are installed.

use super::no_judge_hint;
use crate::bundle::record::{Settings, Toolchain};
use crate::bundle::rustc::Call;
use crate::bundle::syntax::Edition;
use crate::judges::{Judge, Release, System};
use crate::workspace::{self, output_of};
use anyhow::{Error, anyhow};
use std::env::{self, consts::EXE_EXTENSION};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The oldest release whose compiler the bundler can work with.
const OLDEST: Release = Release(89);

/// The toolchain of `release`, if rustup has one.
pub fn installed(release: Release) -> Option<Toolchain> {
    let rustup = |arguments: &[&str]| output_of(Command::new("rustup").args(arguments)).ok();
    let list = rustup(&["toolchain", "list"])?;
    let mut names = list.lines().filter_map(|line| line.split(' ').next());
    let name = names.find(|name| Release::parse(name) == Some(release))?;
    let rustc = rustup(&["which", "--toolchain", name, "rustc"])?;
    Toolchain::of(Path::new(rustc.trim())).ok()
}

/// Another program of the toolchain, such as `clippy-driver`.
pub fn tool(toolchain: &Toolchain, name: &str) -> PathBuf {
    let path = toolchain.rustc.with_file_name(name);
    path.with_extension(EXE_EXTENSION)
}

/// The toolchain's own Cargo, since a newer one cannot drive a much older compiler.
pub fn cargo(toolchain: &Toolchain) -> Command {
    let own = tool(toolchain, "cargo");
    let mut command = match own.is_absolute() && own.exists() {
        true => Command::new(own),
        false => workspace::cargo(),
    };
    command.env("RUSTC", &toolchain.rustc);
    command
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
            "bundling needs Rust {OLDEST} or later, and this project uses {}. Run it under a later \
             toolchain, for example with RUSTUP_TOOLCHAIN=stable. `--judge` still fits the file \
             to an older compiler.",
            own.version
        ),
        _ => error,
    }
}

/// The judge's triples, the likeliest first. A judge whose system is not known is taken to have Linux.
pub fn targets(judge: &Judge) -> [&'static str; 2] {
    let system = judge.system.as_ref().map(|system| system.value);
    system.unwrap_or(System::Linux).targets()
}

pub fn has_system(triple: &str, system: System) -> bool {
    triple.contains(&format!("-{system}").to_lowercase())
}

pub fn has_target(rustc: &Path, target: &str) -> bool {
    let query = ["--print", "target-libdir", "--target", target];
    let folder = Call::new(rustc).add(query).answer();
    folder.is_ok_and(|folder| Path::new(folder.trim()).exists())
}

/// The judge's target, if it is unlike the user's machine and its standard library is installed.
pub fn installed_target(judge: &Judge) -> Option<&'static str> {
    let host = Settings::get().target();
    let host = host.or_else(|| Some(Toolchain::of(&own_rustc()).ok()?.host))?;
    let is_alike = host.starts_with("x86_64-")
        && (judge.system.as_ref()).is_none_or(|system| has_system(&host, system.value));
    let is_installed = |target: &&str| has_target(&own_rustc(), target);
    (!is_alike).then(|| targets(judge).into_iter().find(is_installed))?
}

/// Says why a build that has failed was for `target`.
pub fn blame_target(error: Error, judge: &Judge, target: &str, edition: Edition) -> Error {
    let system = judge.system.as_ref().map(|system| system.dated());
    let (title, system) = (&judge.title, system.unwrap_or("x86-64".to_owned()));
    let no_judge_hint = no_judge_hint(edition);
    anyhow!("{error:#}\nThat was for {target}, as {title} compiles on {system}. {no_judge_hint}")
}
