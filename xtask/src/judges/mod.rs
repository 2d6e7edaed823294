//! What each judge compiles with and accepts. The facts are in `judges.toml`.

use crate::spelling;
use anyhow::{Result, anyhow};
use ra_ap_parser::Edition;
use serde::Deserialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::sync::LazyLock;

static JUDGES: LazyLock<BTreeMap<String, Judge>> = LazyLock::new(|| {
    toml_edit::de::from_str(include_str!("judges.toml")).expect("judges.toml is well formed")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Judge {
    pub title: String,
    alias: Option<String>,
    hosts: Vec<String>,
    pub rustc: Fact<String>,
    editions: Fact<Vec<String>>,
    cfgs: Option<Fact<Vec<String>>>,
    pub system: Option<Fact<System>>,
    stack: Option<Fact<Stack>>,
    pub size_limit: Option<Fact<usize>>,
    crates: Option<Fact<Vec<ProvidedCrate>>>,
    /// Whether it minds the whitespace between the words of an output.
    pub strict_layout: Option<Fact<bool>>,
    /// Whether its comparison takes `yes` for `YES`.
    pub ignore_case: Option<Fact<bool>>,
    /// What its rules ask of library code that generative AI wrote.
    pub repository_rule: Option<Fact<String>>,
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

/// Rust 1.N. Patch releases do not change the language.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Release(pub u32);

#[derive(Clone, Copy, PartialEq, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum System {
    Linux,
    Windows,
}

/// How far the main thread's stack may grow.
#[derive(Clone, Copy, PartialEq, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stack {
    Bytes(u64),
    /// As far as the memory limit allows.
    Unlimited,
}

/// A crate from crates.io that a judge has installed.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct ProvidedCrate {
    pub name: String,
    pub version: String,
    /// The features that are on, besides the default ones.
    pub features: Vec<String>,
}

/// The judge that `--judge` calls `name`.
pub fn find(name: &str) -> Result<&'static Judge> {
    let wanted = name.to_lowercase();
    let by_alias = || all().find(|judge| judge.alias.as_ref() == Some(&wanted));
    JUDGES.get(&wanted).or_else(by_alias).ok_or_else(|| {
        let known = spelling::by_nearness(name, JUDGES.keys().map(String::as_str)).join(", ");
        anyhow!("there is no judge `{name}`; the judges, nearest first: {known}")
    })
}

/// The judge that serves the page at `url`.
pub fn of_url(url: &str) -> Option<&'static Judge> {
    let address = url.trim().split_once("://").map_or(url, |(_, rest)| rest);
    let authority = address.split(['/', '\\', '?', '#']).next()?;
    let host = authority.rsplit('@').next()?.split(':').next()?;
    let host = format!(".{}", host.trim_end_matches('.').to_lowercase());
    let is_host = |known: &String| host.ends_with(&format!(".{known}"));
    all().find(|judge| judge.hosts.iter().any(is_host))
}

/// `own` first, then the later ones, which can say all that it can, then the earlier ones.
pub fn by_nearness(editions: impl IntoIterator<Item = Edition>, own: Edition) -> Vec<Edition> {
    let mut editions = Vec::from_iter(editions);
    editions.sort_by_key(|&edition| (Reverse(edition.min(own)), edition));
    editions
}

/// Whether some judge passes `--cfg name`, so that code under it has to stay in every bundle.
pub fn any_sets(name: &str) -> bool {
    all().flat_map(Judge::cfgs).any(|cfg| cfg == name)
}

pub fn all() -> impl Iterator<Item = &'static Judge> {
    JUDGES.values()
}

impl Judge {
    /// For the names of contests and folders.
    pub fn short_name(&self) -> String {
        let name = self.alias.as_ref().unwrap_or(&self.title);
        name.to_lowercase().replace(' ', "-")
    }

    /// Oldest first.
    pub fn editions(&self) -> impl Iterator<Item = Edition> {
        let years = self.editions.value.iter();
        years.map(|year| year.parse().expect("judges.toml names real editions"))
    }

    /// The one that suits code written in `own` best.
    pub fn nearest_edition(&self, own: Edition) -> Edition {
        by_nearness(self.editions(), own)[0]
    }

    /// The names that it passes to `--cfg`.
    pub fn cfgs(&self) -> impl Iterator<Item = &str> {
        let names = self.cfgs.iter().flat_map(|cfgs| &cfgs.value);
        names.map(String::as_str)
    }

    /// The size of its stack, if it is known to be other than the memory limit.
    pub fn stack_bytes(&self) -> Option<u64> {
        match self.stack.as_ref()?.value {
            Stack::Bytes(bytes) => Some(bytes),
            Stack::Unlimited => None,
        }
    }

    pub fn provided_crates(&self) -> &[ProvidedCrate] {
        self.crates.as_ref().map_or(&[], |crates| &crates.value)
    }

    pub fn provided_crate(&self, name: &str) -> Option<&ProvidedCrate> {
        let mut crates = self.provided_crates().iter();
        crates.find(|provided| provided.name == name)
    }

    pub fn release(&self) -> Release {
        Release::parse(&self.rustc.value).expect("judges.toml names real releases")
    }
}

impl Release {
    /// Reads `1.75`, `1.75.0` or a longer name such as `1.75.0-x86_64-apple-darwin`.
    pub fn parse(version: &str) -> Option<Self> {
        let minor = version.strip_prefix("1.")?.split(['.', '-']).next()?;
        minor.parse().ok().map(Self)
    }
}

impl System {
    /// The system's target triples, the likeliest first.
    pub fn targets(self) -> [&'static str; 2] {
        match self {
            Self::Linux => ["x86_64-unknown-linux-gnu", "x86_64-unknown-linux-musl"],
            Self::Windows => ["x86_64-pc-windows-msvc", "x86_64-pc-windows-gnu"],
        }
    }
}

impl<T: Display> Fact<T> {
    /// With its date, for a refusal that rests on it.
    pub fn dated(&self) -> String {
        match self.unverified {
            true => self.to_string(),
            false => format!("{} (as of {})", self.value, self.date),
        }
    }
}

impl TryFrom<String> for ProvidedCrate {
    type Error = &'static str;

    fn try_from(entry: String) -> Result<Self, Self::Error> {
        let mut words = entry.split(' ').map(str::to_owned);
        Ok(Self {
            name: words.next().ok_or("a crate has no name")?,
            version: words.next().ok_or("a crate has no version")?,
            features: words.collect(),
        })
    }
}

impl<T: Display> Display for Fact<T> {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let Self { value, date, .. } = self;
        match self.unverified {
            true => write!(formatter, "{value} (unverified, last known {date})"),
            false => write!(formatter, "{value}"),
        }
    }
}

impl Display for Release {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        write!(formatter, "1.{}", self.0)
    }
}

impl Display for System {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Linux => "Linux",
            Self::Windows => "Windows",
        })
    }
}

#[cfg(test)]
mod tests;
