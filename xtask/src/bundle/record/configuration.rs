//! The ways in which judges compile, as far as a program can tell them apart.

use crate::bundle::syntax::{Edition, lex};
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

    /// How a name in the code has to start for this configuration to change it.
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
        let word = self.word();
        // Comments and strings often hold a judge's name.
        let names = || {
            let (tokens, _) = lex(text.to_owned().leak(), Edition::LATEST, |_| None);
            tokens.iter().any(|token| token.name().starts_with(word))
        };
        self == Self::Release || text.contains(word) && names()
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
