//! Rewrites each crate into the edition of the bundle, since a file has only one edition.
//!
//! ```text
//! 2018   let gen = [1, 2].into_iter();   ->   2024   let r#gen = (&[1, 2]).into_iter();
//! ```
//!
//! | Module | Its rewrites are made |
//! |---|---|
//! | [`lints`] | From the start, where a migration lint of rustc suggests one |
//! | [`respell`] | From the start, on the tokens of each file, as the [`Reader`] reads it |
//! | [`errors`] | After a failed check, where rustc suggests one for an error |
//! | [`repairs`], [`drops`] | After a failed check, at the calls and temporaries that `check/rewrites.rs` finds in the IR |
//!
//! No rewrite has to be right, since the rewritten bundle is checked again.

mod drops;
pub mod errors;
mod file;
pub mod lints;
mod reader;
mod repairs;
mod respell;

pub use drops::MovedDrops;
pub use file::IrSite;
pub use reader::Reader;

use super::place::Place;
use super::syntax::Edition;
use crate::judges::{Judge, Release};
use drops::Drops;
use file::File;
use lints::Finding;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const USE_BOUNDS: Release = Release(82);

/// New text for some bytes of a source file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Replacement {
    pub start: Place,
    pub end: u32,
    pub text: String,
}

impl Replacement {
    /// Whether it only adds whole lines, such as imports. Any number of those fit in one place.
    fn adds_lines(&self) -> bool {
        self.start.offset == self.end && self.text.ends_with('\n')
    }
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

    /// Takes each rewrite that does not collide with an earlier one. Returns whether any was new.
    pub fn add(&mut self, rewrites: impl IntoIterator<Item = Rewrite>) -> bool {
        let mut is_changed = false;
        for mut rewrite in rewrites {
            if !self.has_use_bounds {
                let by_trait = rewrite.iter().find_map(repairs::capture_by_trait);
                rewrite = by_trait.unwrap_or(rewrite);
            }
            if rewrite.iter().any(|new| self.collides(new)) {
                continue;
            }
            for new in rewrite {
                let file = self.files.entry(new.start.file.clone()).or_default();
                let range = (new.start.offset, new.end);
                match file.get_mut(&range) {
                    Some(old) if old.text.contains(&new.text) => continue,
                    Some(old) => old.text += &new.text,
                    None => _ = file.insert(range, new),
                }
                is_changed = true;
            }
        }
        is_changed
    }

    /// Rewrites all the code that may have moved a drop in these `functions`. `edition_of` gives the
    /// edition of a source file. Returns whether any rewrite was new.
    pub fn restore_drops(
        &mut self,
        functions: &[&MovedDrops],
        edition_of: impl Fn(&Path) -> Option<Edition>,
    ) -> bool {
        let is_to_2024 = self.edition.at_least_2024();
        let crosses = |own: Edition| own.at_least_2024() != is_to_2024;
        let lines = functions.iter().flat_map(|function| &function.lines);
        let paths = BTreeSet::from_iter(lines.map(|line| &*line.file)).into_iter();
        let paths = paths.filter(|path| edition_of(path).is_some_and(crosses));
        let files = Vec::from_iter(paths.filter_map(File::read));
        let each = files.iter().map(|file| Drops { file, is_to_2024 });
        self.add(each.clone().flat_map(|drops| drops.likely(functions)))
            || self.add(each.flat_map(|drops| drops.unlikely(functions)))
    }

    /// Has the `.into_iter()` at `site` take its receiver by value, as in the code's own edition.
    pub fn iterate_by_value(&mut self, site: &IrSite) -> bool {
        File::read(&site.location.file).is_some_and(|file| {
            let calls = file.tokens_at(site).into_iter();
            self.add(calls.filter_map(|method| repairs::move_receiver(&file, method)))
        })
    }

    fn collides(&self, new: &Replacement) -> bool {
        let Some(file) = self.files.get(&new.start.file) else {
            return false;
        };
        let last = file.range(..(new.end, 0)).next_back();
        let overlapping = last.filter(|(_, old)| old.end > new.start.offset);
        let mut rivals = (overlapping.map(|(_, old)| old).into_iter())
            .chain(file.get(&(new.start.offset, new.end)));
        rivals.any(|old| old != new && !(old.adds_lines() && new.adds_lines()))
    }

    /// The replacements in one file, in order.
    fn within(&self, file: &Path) -> impl Iterator<Item = &Replacement> {
        self.files.get(file).into_iter().flat_map(BTreeMap::values)
    }
}
