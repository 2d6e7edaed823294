//! One file has one edition, and its crates may have several. All that bridges them is here.
//!
//! ```text
//! 2018   let gen = [1, 2].into_iter();   ->   2024   let r#gen = (&[1, 2]).into_iter();
//! ```
//!
//! rustc's [`lints`] give the first rewrites. More are added only when the check fails: what the
//! compiler suggests for an error, or one of the [`repairs`] for a destructor that has moved. None
//! has to be right, since the rewritten bundle is checked again.

pub mod lints;
mod reader;
mod repairs;
mod respell;

pub use reader::Reader;

use super::place::Place;
use super::syntax::{Edition, Origin};
use crate::judges::{Judge, Release};
use lints::Finding;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const USE_BOUNDS: Release = Release(82);

/// New text for some bytes of a source file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Replacement {
    pub start: Place,
    pub end: u32,
    pub text: String,
}

/// Replacements that make sense only together.
pub type Rewrite = Vec<Replacement>;

/// The changes to the sources for a bundle in one edition.
pub struct Rewrites {
    pub edition: Edition,
    /// Whether the judge's compiler knows `use<..>`.
    has_use_bounds: bool,
    /// By file, then by range.
    files: FxHashMap<PathBuf, BTreeMap<(u32, u32), Replacement>>,
}

impl Rewrites {
    pub fn new<'a>(
        edition: Edition,
        judge: Option<&Judge>,
        findings: impl IntoIterator<Item = &'a Finding>,
    ) -> Self {
        let mut rewrites = Self {
            edition,
            has_use_bounds: judge.is_none_or(|judge| judge.release() >= USE_BOUNDS),
            files: FxHashMap::default(),
        };
        let crossed = findings.into_iter().filter(|it| it.lint().since <= edition);
        rewrites.add(crossed.map(Finding::rewrite));
        rewrites
    }

    /// Takes each that does not collide with an earlier one. Returns whether any was new.
    pub fn add(&mut self, rewrites: impl IntoIterator<Item = Rewrite>) -> bool {
        let mut is_changed = false;
        for mut rewrite in rewrites {
            if !self.has_use_bounds {
                rewrite.iter_mut().for_each(repairs::outlive_instead);
            }
            if rewrite.iter().any(|new| self.collides(new)) {
                continue;
            }
            for new in rewrite {
                let file = self.files.entry(new.start.file.clone()).or_default();
                is_changed |= file.insert((new.start.offset, new.end), new).is_none();
            }
        }
        is_changed
    }

    /// Tries to give the destructors near `origin`, in code of `own` edition, their moments back.
    pub fn restore_drops(&mut self, origin: Origin, own: Edition) -> bool {
        self.add(repairs::drops(origin, own, self.edition))
    }

    fn collides(&self, new: &Replacement) -> bool {
        let Some(file) = self.files.get(&new.start.file) else {
            return false;
        };
        let last = file.range(..(new.end, 0)).next_back();
        let overlapping = last.filter(|(_, old)| old.end > new.start.offset);
        let mut rivals = (overlapping.map(|(_, old)| old).into_iter())
            .chain(file.get(&(new.start.offset, new.end)));
        rivals.any(|old| old != new)
    }

    /// In order.
    fn within(&self, file: &Path) -> impl Iterator<Item = &Replacement> {
        self.files.get(file).into_iter().flat_map(BTreeMap::values)
    }
}
