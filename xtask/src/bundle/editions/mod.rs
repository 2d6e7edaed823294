//! One file has one edition, and its crates may have several. All that bridges them is here.
//!
//! ```text
//! 2018   let gen = [1, 2].into_iter();   ->   2024   let r#gen = (&[1, 2]).into_iter();
//! ```
//!
//! rustc's [`lints`] give the first rewrites. More are added only when the check fails: what the
//! compiler suggests for an error, the [`repairs`] of calls, and those for [`drops`] that have
//! moved. No rewrite has to be right, since the rewritten bundle is checked again.

mod drops;
mod file;
pub mod lints;
mod reader;
mod repairs;
mod respell;

pub use file::Site;
pub use reader::Reader;

use super::ir::Location;
use super::place::Place;
use super::syntax::{Edition, Origin};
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

/// Replacements that make sense only together.
pub type Rewrite = Vec<Replacement>;

/// What the IR of Cargo's build says about a function that differs in the bundle.
#[derive(Default)]
pub struct MovedDrops {
    /// Where it makes each temporary whose destructor can be observed.
    pub temporaries: Vec<Site>,
    /// Those of them that have the type at fault, or all of them if that type is not known.
    pub suspects: Vec<Site>,
    /// Each line that has some of its code.
    pub lines: Vec<Location>,
    /// Where the difference is.
    pub origins: Vec<Origin>,
}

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
                rewrite = rewrite
                    .iter()
                    .find_map(repairs::capture_by_trait)
                    .unwrap_or(rewrite);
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

    /// Rewrites all the code of one function that may have moved a drop. `edition_of` gives the
    /// edition of a source file. Returns whether any rewrite was new.
    pub fn restore_drops(
        &mut self,
        function: &MovedDrops,
        edition_of: impl Fn(&Path) -> Option<Edition>,
    ) -> bool {
        let is_to_2024 = self.edition.at_least_2024();
        let paths = function.lines.iter().map(|line| &line.file);
        let (mut likely, mut unlikely) = (Vec::new(), Vec::new());
        for path in BTreeSet::from_iter(paths) {
            let crosses = edition_of(path).is_some_and(|own| own.at_least_2024() != is_to_2024);
            let Some(file) = &crosses.then(|| File::read(path)).flatten() else {
                continue;
            };
            let drops = Drops { file, is_to_2024 };
            let tokens = |sites: &[Site]| {
                let here = sites.iter().filter(|site| site.location.file == *path);
                Vec::from_iter(here.flat_map(|site| file.tokens_at(site)))
            };
            let (all, suspects) = (tokens(&function.temporaries), tokens(&function.suspects));
            // Rewriting an `if let` is always safe, but a `let` may change what types are inferred.
            likely.extend(all.iter().filter_map(|&at| drops.if_let_around(at)));
            likely.extend(suspects.iter().flat_map(|&at| drops.blocks_around(at)));

            // A temporary that is made in a macro's argument is far from the code that drops it.
            let lines = function.lines.iter().filter(|line| line.file == *path);
            let starts = lines.flat_map(|location| file.line(location.line));
            unlikely.extend(starts.filter_map(|start| drops.if_let(start)));
            let ends = function
                .origins
                .iter()
                .filter(|it| it.source.path == file.source.path);
            let ends = ends.filter_map(|origin| file.token_at(origin.offset as usize));
            unlikely.extend(ends.filter_map(|end| drops.block_ending_at(end)));
        }
        self.add(likely) || self.add(unlikely)
    }

    /// Has the `.into_iter()` at `site` take its receiver by value, as in the code's own edition.
    pub fn iterate_by_value(&mut self, site: &Site) -> bool {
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
        rivals.any(|old| old != new)
    }

    /// The replacements in one file, in order.
    fn within(&self, file: &Path) -> impl Iterator<Item = &Replacement> {
        self.files.get(file).into_iter().flat_map(BTreeMap::values)
    }
}
