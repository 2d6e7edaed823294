//! Compares two functions that handle a closure which captures something else in the bundle.
//!
//! Before edition 2021 a closure captures whole variables, and from then on only the fields that it
//! uses. A closure whose code crosses that line is called *changed* here.
//!
//! ```text
//! || point.x + 1      2018: { whole: &point }      2021: { x: &point.x }
//! ```
//!
//! A changed closure has another size, and is loaded, stored and passed in another way. All else
//! still has to agree: the calls, arithmetic and branches in their order ([`layout`]), the
//! [`constants`], the variables that reach the [`operands`], and which [`fields`] of them are read.

mod constants;
mod fields;
mod layout;
mod operands;
mod trace;

pub use fields::Fields;
pub use layout::compare;

use crate::bundle::check::pairs::Both;
use crate::bundle::ir::{Instruction, Program, Symbol, Word};
use std::cmp::Reverse;
use std::path::Path;

/// What each closure adds to the path of the function that makes it.
const MARK: &str = "::{closure#";

/// The closures of Cargo's build.
#[derive(Default)]
pub struct Closures {
    /// The paths of the changed closures; `None` if no crate crosses edition 2021.
    changed: Option<Vec<String>>,
    /// The paths of the others, longest first.
    unchanged: Vec<String>,
    /// The side that captures fields, and may therefore leave some out.
    precise_side: usize,
}

impl Closures {
    /// `is_changed` says whether a source file is on the other side of 2021 from the bundle.
    pub fn new(
        cargo: &Program,
        is_changed: impl Fn(&Path) -> bool,
        bundle_captures_fields: bool,
    ) -> Self {
        let all = cargo.live().iter().filter(|it| is_closure(&it.path()));
        let (changed, unchanged): (Vec<_>, Vec<_>) =
            all.partition(|it| it.location().is_some_and(|at| is_changed(&at.file)));
        let mut unchanged = Vec::from_iter(unchanged.into_iter().map(type_path));
        unchanged.sort_by_key(|path| Reverse(path.len()));
        Self {
            changed: Some(changed.into_iter().map(type_path).collect()),
            unchanged,
            precise_side: bundle_captures_fields.into(),
        }
    }

    /// Whether `function` of Cargo's build is a changed closure, or has one among its types.
    pub(super) fn are_in(&self, function: Symbol) -> bool {
        let path = type_path(function);
        let Some(changed) = self.changed.as_ref().filter(|_| path.contains(MARK)) else {
            return false;
        };
        // A closure that is never called has no code to tell where it is from.
        let has_unknown = || {
            let known = self.unchanged.iter().filter(|it| path.contains(*it));
            let rest = known.fold(path.clone(), |rest, it| rest.replace(it, ""));
            rest.contains(MARK)
        };
        changed.iter().any(|closure| path.contains(closure)) || has_unknown()
    }

    /// Whether `function` of Cargo's build makes a changed closure.
    fn are_made_by(&self, function: Symbol) -> bool {
        let start = type_path(function) + MARK;
        (self.changed.iter().flatten()).any(|closure| closure.starts_with(&start))
    }
}

/// A closure is `sort::<u8>::{closure#0}` as a function, and `sort<u8>::{closure#0}` as a type.
fn type_path(function: Symbol) -> String {
    function.path().replace("::<", "<")
}

/// `path` without the closures at its end, which leaves the function that they are written in.
fn enclosing_function(mut path: &str) -> &str {
    while let Some((outer, number)) = path.rsplit_once(MARK)
        && number.trim_start_matches(char::is_numeric) == "}"
    {
        path = outer;
    }
    path
}

fn is_closure(path: &str) -> bool {
    enclosing_function(path) != path
}

/// Whether the function at `path` is generic, and is given a type with a closure in it.
fn is_given_a_closure(path: &str) -> bool {
    enclosing_function(path).contains(MARK)
}

fn have_one_signature(headers: Both<&Instruction>) -> bool {
    let [cargo, bundle] = headers.map(|it| {
        it.words
            .iter()
            .filter(|word| !matches!(word, Word::Local(_)))
    });
    cargo.eq(bundle)
}

/// Whether a local has the name of a variable in the source, unlike `%_3` and `%0`.
fn is_named(local: &str) -> bool {
    local[1..].starts_with(char::is_alphabetic)
}
