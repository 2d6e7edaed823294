//! Fits a bundle to a [`Judge`].

mod provided;
mod setup;

pub use setup::Setup;

use super::load::{Crate, Role};
use super::print::Printed;
use super::syntax::Edition;
use crate::judges::Judge;
use anyhow::{Result, anyhow, ensure};
use std::path::PathBuf;
use std::process::Command;

/// The one `asked` for; else the package's `own`, or the nearest that the judge offers.
pub fn edition(judge: &Judge, asked: Option<Edition>, own: Edition) -> Result<Edition> {
    let Some(asked) = asked else {
        return Ok(judge.nearest_edition(own));
    };
    let offered: Vec<_> = judge.editions().map(|year| year.to_string()).collect();
    ensure!(
        judge.editions().any(|edition| edition == asked),
        "{} does not offer edition {asked}, only {}",
        judge.title,
        offered.join(", ")
    );
    Ok(asked)
}

/// A reminder of the judge's rule on libraries, if one of the user's libraries names no repository.
pub fn repository_reminder(judge: &Judge, crates: &[Crate]) -> Option<String> {
    let rule = judge.repository_rule.as_ref()?;
    let mut libraries = crates
        .iter()
        .filter(|krate| krate.is_reached && krate.role == Role::Dependency);
    let unlisted = libraries
        .find(|krate| !krate.unit.is_published() && krate.unit.manifest.repository.is_empty())?;
    Some(format!(
        "`{}` has no `repository` in its Cargo.toml; on {}, {rule}",
        unlisted.unit.manifest.name.as_str(),
        judge.title
    ))
}

/// The error lists the crates that take the bytes.
pub fn ensure_fits(judge: &Judge, printed: &Printed, crates: &[Crate]) -> Result<()> {
    let total = printed.text.len();
    let Some(limit) = judge
        .size_limit
        .as_ref()
        .filter(|limit| total > limit.value)
    else {
        return Ok(());
    };
    let mut message = format!(
        "the bundle takes {total} bytes with its libraries compacted, and the limit on {} is {limit}:",
        judge.title
    );
    let mut sizes = printed.sizes.clone();
    sizes.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
    for (id, size) in sizes {
        message += &format!("\n{size:>9}  {}", crates[id].unit.manifest.name.as_str());
        message.extend(
            provided::pin(judge, crates[id].unit)
                .map(|pin| format!("  (the judge has it as `{pin}`)")),
        );
    }
    Err(anyhow!(message))
}

/// The judge's own version of rustc, if rustup has it.
pub fn installed_rustc(judge: &Judge) -> Option<PathBuf> {
    let rustup = |arguments: &[&str]| {
        let output = Command::new("rustup").args(arguments).output().ok()?;
        String::from_utf8(output.stdout)
            .ok()
            .filter(|_| output.status.success())
    };
    let toolchains = rustup(&["toolchain", "list"])?;
    let mut names = toolchains
        .lines()
        .filter_map(|line| line.split_whitespace().next());
    let name = names.find(|name| judge.has_version(name.split('-').next().unwrap_or(name)))?;
    Some(
        rustup(&["which", "--toolchain", name, "rustc"])?
            .trim()
            .into(),
    )
}
