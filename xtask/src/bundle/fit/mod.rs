//! What each judge's site compiles with and accepts. The facts are in `sites.toml`.

mod provided;
mod setup;

pub use setup::Setup;

use super::load::{Crate, Role};
use super::print::Printed;
use super::syntax::Edition;
use crate::workspace::nearest_first;
use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

static SITES: LazyLock<BTreeMap<String, Site>> = LazyLock::new(|| {
    toml_edit::de::from_str(include_str!("sites.toml")).expect("sites.toml is well formed")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Site {
    pub title: String,
    alias: Option<String>,
    pub rustc: Fact<String>,
    editions: Fact<Vec<String>>,
    cfgs: Option<Fact<Vec<String>>>,
    size_limit: Option<Fact<usize>>,
    /// Each is `name version`, then the features beyond the default ones.
    crates: Option<Fact<Vec<String>>>,
    /// What its rules say about the address of a library.
    repository_rule: Option<Fact<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fact<T> {
    pub value: T,
    #[expect(dead_code, reason = "required of every fact, for its readers")]
    source: String,
    date: String,
    #[serde(default)]
    unverified: bool,
}

impl<T: std::fmt::Display> std::fmt::Display for Fact<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.unverified {
            true => write!(
                formatter,
                "{} (unverified, last known {})",
                self.value, self.date
            ),
            false => write!(formatter, "{}", self.value),
        }
    }
}

pub fn find(name: &str) -> Result<&'static Site> {
    let wanted = name.to_lowercase();
    let by_alias = || {
        SITES
            .values()
            .find(|site| site.alias.as_ref() == Some(&wanted))
    };
    SITES.get(&wanted).or_else(by_alias).ok_or_else(|| {
        let known = nearest_first(name, SITES.keys().map(String::as_str));
        anyhow!("there is no judge `{name}`; the judges, nearest first: {known}")
    })
}

/// Whether some judge passes `--cfg name`, so that code under it has to stay in every bundle.
pub fn any_sets(name: &str) -> bool {
    !matches!(name, "test" | "feature")
        && SITES
            .values()
            .any(|judge| judge.cfgs().any(|cfg| cfg == name))
}

impl Site {
    pub fn cfgs(&self) -> impl Iterator<Item = &String> {
        self.cfgs.iter().flat_map(|cfgs| &cfgs.value)
    }

    /// The one `asked` for; else the package's `own`, or the nearest that the judge offers.
    pub fn edition(&self, asked: Option<Edition>, own: Edition) -> Result<Edition> {
        let offered = self.editions.value.iter().map(|year| year.parse());
        let offered = offered.collect::<Result<Vec<Edition>, _>>()?;
        if let Some(asked) = asked {
            let list = self.editions.value.join(", ");
            ensure!(
                offered.contains(&asked),
                "{} does not offer edition {asked}, only {list}",
                self.title
            );
            return Ok(asked);
        }
        let nearest = offered
            .iter()
            .find(|&&edition| edition >= own)
            .or(offered.last());
        nearest.copied().context("the judge offers no edition")
    }

    /// A reminder of that rule, if one of the user's libraries names no repository.
    pub fn repository_reminder(&self, crates: &[Crate]) -> Option<String> {
        let rule = self.repository_rule.as_ref()?;
        let mut libraries = crates
            .iter()
            .filter(|krate| krate.is_reached && krate.role == Role::Dependency);
        let unlisted = libraries.find(|krate| {
            !krate.unit.is_published() && krate.unit.package("REPOSITORY").is_empty()
        })?;
        Some(format!(
            "`{}` has no `repository` in its Cargo.toml; on {}, {rule}",
            unlisted.unit.package("NAME"),
            self.title
        ))
    }

    /// The error lists the crates that take the bytes.
    pub fn ensure_fits(&self, printed: &Printed, crates: &[Crate]) -> Result<()> {
        let total = printed.text.len();
        let Some(limit) = self.size_limit.as_ref().filter(|limit| total > limit.value) else {
            return Ok(());
        };
        let mut message = format!(
            "the bundle takes {total} bytes with its libraries compacted, and the limit on {} is {limit}:",
            self.title
        );
        let mut sizes = printed.sizes.clone();
        sizes.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
        for (id, size) in sizes {
            message += &format!("\n{size:>9}  {}", crates[id].unit.package("NAME"));
            message.extend(
                self.pin(crates[id].unit)
                    .map(|pin| format!("  (the judge has it as `{pin}`)")),
            );
        }
        Err(anyhow!(message))
    }

    /// The judge's own version of rustc, if rustup has it.
    pub fn installed_rustc(&self) -> Option<PathBuf> {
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
        let name = names.find(|name| self.has_version(name.split('-').next().unwrap_or(name)))?;
        Some(
            rustup(&["which", "--toolchain", name, "rustc"])?
                .trim()
                .into(),
        )
    }

    /// Patch releases do not change the language.
    pub fn has_version(&self, version: &str) -> bool {
        version
            .split('.')
            .take(2)
            .eq(self.rustc.value.split('.').take(2))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_shows_the_same_facts() {
        let mark = |is_unverified: bool| if is_unverified { "?" } else { "" };
        let rows = SITES.iter().map(|(name, judge)| {
            let (rustc, editions) = (&judge.rustc, &judge.editions);
            let limit = judge
                .size_limit
                .as_ref()
                .map(|limit| format!("{}{}", limit.value, mark(limit.unverified)));
            format!(
                "| `{name}` | {}{} | {}{} | {} | {} | {} |\n",
                rustc.value,
                mark(rustc.unverified),
                editions.value.join(", "),
                mark(editions.unverified),
                limit.unwrap_or_default(),
                judge
                    .cfgs()
                    .map(|cfg| format!("`{cfg}`"))
                    .collect::<String>(),
                judge.crates.as_ref().map_or(0, |crates| crates.value.len()),
            )
        });
        let table: String = rows.collect();
        assert!(
            include_str!("../../../docs/judges.md").contains(&table),
            "docs/judges.md needs:\n{table}"
        );
    }
}
