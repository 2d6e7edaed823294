//! The closures that may capture something else in the bundle. Before edition 2021 a closure takes
//! whole variables, and from then on only the fields that it uses.

use crate::bundle::ir::Symbol;
use std::cell::OnceCell;
use std::cmp::Reverse;
use std::path::Path;

const MARK: &str = "{closure#";

pub struct Closures<'a> {
    /// What Cargo's build can reach.
    reachable: &'a [Symbol],
    /// Whether a source file is on the other side of 2021 from the bundle; `None` if none is.
    is_moved: Option<&'a dyn Fn(&Path) -> bool>,
    /// The side that captures fields, and may therefore leave some out.
    pub(super) precise_side: usize,
    /// The paths of those that are moved, then of the others, longest first.
    paths: OnceCell<[Vec<String>; 2]>,
}

impl<'a> Closures<'a> {
    pub fn new(
        reachable: &'a [Symbol],
        is_moved: Option<&'a dyn Fn(&Path) -> bool>,
        bundle_captures_fields: bool,
    ) -> Self {
        Self {
            reachable,
            is_moved,
            precise_side: bundle_captures_fields.into(),
            paths: OnceCell::new(),
        }
    }

    fn paths(&self) -> Option<&[Vec<String>; 2]> {
        let is_moved = self.is_moved?;
        Some(self.paths.get_or_init(|| {
            let mut paths = [Vec::new(), Vec::new()];
            for symbol in self
                .reachable
                .iter()
                .filter(|it| it.name.starts_with("_RNC"))
            {
                let is_moved = symbol.location().is_some_and(|at| is_moved(&at.file));
                paths[usize::from(!is_moved)].push(symbol.path());
            }
            paths[1].sort_by_key(|path| Reverse(path.len()));
            paths
        }))
    }

    /// Whether `function` of Cargo's build is such a closure, or has one among its types.
    pub(super) fn are_in(&self, function: Symbol) -> bool {
        let path = function.path();
        let Some([moved, others]) = self.paths().filter(|_| path.contains(MARK)) else {
            return false;
        };
        // A closure that is never called has no code to tell where it is from.
        let unknown = || {
            others
                .iter()
                .fold(path.clone(), |rest, other| rest.replace(other, ""))
        };
        moved.iter().any(|closure| path.contains(closure)) || unknown().contains(MARK)
    }

    /// Whether `function` of Cargo's build makes one.
    pub(super) fn are_made_by(&self, function: Symbol) -> bool {
        let start = format!("{}::{MARK}", function.path());
        let mut moved = self.paths().into_iter().flat_map(|[moved, _]| moved);
        moved.any(|closure| closure.starts_with(&start))
    }

    pub(super) fn any_moved(&self) -> bool {
        self.is_moved.is_some()
    }
}
