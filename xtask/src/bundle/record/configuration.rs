//! The ways in which judges compile, as far as a program can tell them apart.

use crate::bundle::syntax::{Edition, lex};
use crate::judges;
use std::collections::BTreeSet;
use std::fmt;

/// The prefix of `debug_assertions`, and of the standard macros that test that option.
pub const DEBUG: &str = "debug_assert";

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Configuration {
    has_debug_assertions: bool,
    /// A judge's `--cfg`.
    cfg: Option<&'static str>,
}

impl Configuration {
    pub const RELEASE: Self = Self {
        has_debug_assertions: false,
        cfg: None,
    };

    /// The release comes first.
    pub fn all() -> Vec<Self> {
        let cfgs: BTreeSet<_> = judges::all().flat_map(|judge| judge.cfgs()).collect();
        let cfgs = [None].into_iter().chain(cfgs.into_iter().map(Some));
        let each = cfgs.flat_map(|cfg| {
            [false, true].map(|has_debug_assertions| Self {
                has_debug_assertions,
                cfg,
            })
        });
        each.collect()
    }

    /// This configuration differs from all simpler ones only if the code has a name that starts
    /// with each of these words.
    fn words(self) -> impl Iterator<Item = &'static str> {
        self.has_debug_assertions
            .then_some(DEBUG)
            .into_iter()
            .chain(self.cfg)
    }

    /// The configurations' words that `text` has outside comments and strings.
    pub fn mentions(text: &str) -> BTreeSet<String> {
        let mut words: BTreeSet<_> = Self::all().into_iter().flat_map(Self::words).collect();
        words.retain(|word| text.contains(word));
        if !words.is_empty() {
            let (tokens, _) = lex(text.to_owned().leak(), Edition::LATEST, |_| None);
            words.retain(|word| tokens.iter().any(|token| token.name().starts_with(word)));
        }
        words.into_iter().map(str::to_owned).collect()
    }

    pub fn mentions_debug_assertions(text: &str) -> bool {
        Self::mentions(text).contains(DEBUG)
    }

    pub fn is_among(self, mentions: &BTreeSet<String>) -> bool {
        self.words().all(|word| mentions.contains(word))
    }

    pub fn folder_name(self) -> String {
        Vec::from_iter(["ir"].into_iter().chain(self.words())).join("-")
    }

    /// The `cfg` options that this configuration sets.
    pub fn options(self) -> impl Iterator<Item = &'static str> {
        let assertions = self.has_debug_assertions.then_some("debug_assertions");
        assertions.into_iter().chain(self.cfg)
    }

    pub fn flags(self) -> Vec<String> {
        let assertions = format!("-Cdebug-assertions={}", self.has_debug_assertions);
        let mut flags = vec![assertions, "-Coverflow-checks=false".to_owned()];
        flags.extend(self.cfg.map(|cfg| format!("--cfg={cfg}")));
        flags
    }
}

impl fmt::Display for Configuration {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (self.cfg, self.has_debug_assertions) {
            (None, false) => formatter.write_str("release"),
            (None, true) => formatter.write_str("debug assertions"),
            (Some(cfg), false) => write!(formatter, "--cfg {cfg}"),
            (Some(cfg), true) => write!(formatter, "--cfg {cfg} and debug assertions"),
        }
    }
}
