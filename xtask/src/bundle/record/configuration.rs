//! The ways in which judges compile, as far as a program can tell them apart.

use crate::judges;
use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Configuration {
    Release,
    DebugAssertions,
    /// A release build under a judge's `--cfg`.
    Judge(&'static str),
}

impl Configuration {
    pub fn all() -> Vec<Self> {
        let mut cfgs: Vec<_> = judges::all().flat_map(|judge| judge.cfgs()).collect();
        cfgs.sort_unstable();
        cfgs.dedup();
        let plain = [Self::Release, Self::DebugAssertions].into_iter();
        plain.chain(cfgs.into_iter().map(Self::Judge)).collect()
    }

    /// What source text has to hold for this configuration to change it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Release => "",
            // Both `debug_assertions` and the standard macros that test it.
            Self::DebugAssertions => "debug_assert",
            Self::Judge(cfg) => cfg,
        }
    }

    /// The `cfg` option that it sets.
    pub fn option(self) -> Option<&'static str> {
        match self {
            Self::Release => None,
            Self::DebugAssertions => Some("debug_assertions"),
            Self::Judge(cfg) => Some(cfg),
        }
    }

    pub fn is_mentioned_in(self, text: &str) -> bool {
        // A judge's name also stands in addresses, as in `atcoder.jp/contests`.
        let mut mentions = text.match_indices(self.word());
        mentions.any(|(at, word)| !text[at + word.len()..].starts_with('.'))
    }

    pub fn flags(self) -> Vec<String> {
        let assertions = format!("-Cdebug-assertions={}", self == Self::DebugAssertions);
        let mut flags = vec![assertions, "-Coverflow-checks=false".to_owned()];
        if let Self::Judge(cfg) = self {
            flags.push(format!("--cfg={cfg}"));
        }
        flags
    }
}

impl fmt::Display for Configuration {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Release => formatter.write_str("release"),
            Self::DebugAssertions => formatter.write_str("debug assertions"),
            Self::Judge(cfg) => write!(formatter, "--cfg {cfg}"),
        }
    }
}
