//! The functions that the program can reach, as the IR lists them.

use super::Graph;
use crate::bundle::{files, ir};
use rustc_hash::FxHashMap;
use std::path::PathBuf;

/// A function or closure that the program can reach, with its type parameters filled in.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Instance {
    /// Where it is written: in a macro's rules if it comes from there, and at a built-in derive.
    pub file: PathBuf,
    pub line: u32,
    /// Such as `<kit::Big as core::ops::arith::Add<u32>>::add`.
    pub symbol: String,
}

impl Graph {
    /// Every function that runs in some build, the standard library's generic ones included.
    pub fn instances(&self) -> Vec<Instance> {
        let mut known = FxHashMap::default();
        let mut canonical = |file| {
            let entry = known.entry(file);
            PathBuf::clone(entry.or_insert_with_key(|file| files::canonical(file)))
        };
        let reachable = self.builds.iter().flat_map(|build| &build.reachable);
        reachable
            .filter_map(|&function| Instance::with(function, &mut canonical))
            .collect()
    }
}

impl Instance {
    pub fn of(function: ir::Symbol) -> Option<Self> {
        Self::with(function, files::canonical)
    }

    fn with(function: ir::Symbol, mut canonical: impl FnMut(PathBuf) -> PathBuf) -> Option<Self> {
        let location = function.location()?;
        Some(Self {
            file: canonical(location.file),
            line: location.line,
            symbol: function.path(),
        })
    }
}
