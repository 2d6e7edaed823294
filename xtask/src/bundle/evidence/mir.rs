//! Finds an item's functions in the MIR that rustc prints.
//!
//! ```text
//! fn cmp(&self, other: &Self) -> Ordering {    fn <impl at lib.rs:6:1: 6:30>::cmp(_1: &Total<T>, ..) {
//!     self.key().cmp(&other.key())                 _3 = Total::<T>::key(copy _1) -> [..];
//! }                                                _0 = <T as Ord>::cmp(move _4, move _5) -> [..];
//! ```
//!
//! MIR exists for generic code that nothing instantiates, and it spells out every call, implicit ones
//! too. Its text may change with any release, so a body is only ever read as a bag of paths.

use super::symbols::{paths, split};
use crate::bundle::ids::CrateId;
use crate::bundle::resolve::{Index, ItemId};
use crate::bundle::syntax::T;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::rc::Rc;

/// A function or a constant, or a closure or a method that is declared inside one.
#[derive(Clone)]
pub struct Body {
    definition: Rc<Definition>,
    /// Whether the body stands inside the item that it was found by.
    pub is_nested: bool,
    /// The path segment before the item's name, such as `<impl at lib.rs:6:1: 6:30>`.
    owner: &'static str,
}

struct Definition {
    text: &'static str,
    operands: OnceCell<Vec<&'static str>>,
    types: OnceCell<Vec<&'static str>>,
}

impl Body {
    /// The paths in the statements, among which are all the functions and constants that they use.
    pub fn operands(&self) -> &[&'static str] {
        (self.definition.operands).get_or_init(|| self.paths(|line| !line.starts_with("let ")))
    }

    /// The paths in the types of the variables, if there is a trait object among them.
    pub fn types(&self) -> &[&'static str] {
        let has_object = || self.definition.text.contains("dyn ");
        self.definition.types.get_or_init(|| match has_object() {
            true => self.paths(|line| line.starts_with("let ") || line.starts_with("fn ")),
            false => Vec::new(),
        })
    }

    fn lines(&self) -> impl Iterator<Item = &'static str> {
        let lines = self.definition.text.lines().map(str::trim_start);
        lines.filter(|line| !line.starts_with("debug "))
    }

    /// Each path once, without the numbered variables.
    fn paths(&self, is_wanted: impl Fn(&&str) -> bool) -> Vec<&'static str> {
        let is_variable = |path: &str| path.trim_end_matches(char::is_numeric) == "_";
        let mut seen = FxHashSet::default();
        let all = self.lines().filter(is_wanted).flat_map(paths);
        Vec::from_iter(all.filter(|path| !is_variable(path) && seen.insert(*path)))
    }

    /// Whether the code names a constant, and if `is_tested`, as the very value that it branches on.
    pub fn uses(&self, constant: &str, is_tested: bool) -> bool {
        let start = if is_tested {
            "switchInt(const "
        } else {
            "const "
        };
        let operands = self
            .lines()
            .skip(1)
            .filter_map(|line| line.split_once(start));
        operands
            .flat_map(|(_, rest)| paths(rest))
            .any(|path| split(path, "::").contains(&constant))
    }
}

/// The bodies of each crate by every name in their paths. A crate is read when it is first asked for.
#[derive(Default)]
pub struct Mir(FxHashMap<CrateId, FxHashMap<&'static str, Vec<Body>>>);

impl Mir {
    /// The bodies of a function or a constant, from every build. Where a macro has written many
    /// namesakes in one place, they are all included.
    pub fn bodies(&mut self, index: &Index, id: ItemId) -> Vec<Body> {
        let (item, krate) = (&index.items[id], index.crate_of(id));
        let read = || by_name(&index.crates[krate].unit.mir);
        let known = self.0.entry(krate).or_insert_with(read);
        let named = |name| known.get(name).into_iter().flatten().cloned();

        let container = item.container.map(|container| &index.items[container]);
        let is_in_impl = container.is_some_and(|container| container.name().is_empty());
        let mut bodies: Vec<_> = named(item.name())
            .filter(|body| body.owner.starts_with("<impl") == is_in_impl)
            .collect();
        let keyword = container.and_then(|it| it.head().iter().find(|it| it.kind == T![impl]));
        if let Some(origin) = keyword.and_then(|keyword| keyword.origin) {
            let line = origin.text_before().matches('\n').count() + 1;
            let is_there = |body: &Body| first_line(body.owner) == Some(line);
            // A procedural macro's output has the place of its call instead.
            if bodies.iter().any(is_there) {
                bodies.retain(is_there);
            }
        }
        // rustc leaves the outer function out of an inner one's path.
        let code = item.body().map_or(&[][..], |body| body.tokens());
        let inner = code.windows(2).filter(|pair| pair[0].kind == T![fn]);
        let inner = inner.flat_map(|pair| named(pair[1].name()));
        bodies.extend(
            (inner.filter(|body| !body.owner.starts_with('<'))).map(|body| Body {
                is_nested: true,
                ..body
            }),
        );
        bodies
    }
}

fn by_name(files: &[&'static str]) -> FxHashMap<&'static str, Vec<Body>> {
    let mut known = FxHashMap::<_, Vec<_>>::default();
    for text in files.iter().flat_map(|file| definitions(file)) {
        let header = text.lines().next().unwrap_or_default();
        let path = paths(header).find(|word| !matches!(*word, "fn" | "const" | "static" | "mut"));
        let segments = split(path.unwrap_or_default(), "::");
        let definition = Rc::new(Definition {
            text,
            operands: OnceCell::new(),
            types: OnceCell::new(),
        });
        for (at, name) in segments.iter().enumerate() {
            let next = segments.get(at + 1);
            // A plain name after it shows a module or a trait.
            if next.is_none_or(|next| next.starts_with(['{', '<']) || *next == "promoted") {
                let body = Body {
                    definition: Rc::clone(&definition),
                    is_nested: next.is_some(),
                    owner: at.checked_sub(1).map_or("", |before| segments[before]),
                };
                let name = name.trim_start_matches("r#");
                known.entry(name).or_default().push(body);
            }
        }
    }
    known
}

/// Each definition, with the listings of memory that follow it, since those name the statics that it uses.
fn definitions(file: &'static str) -> Vec<&'static str> {
    let line_starts = file.match_indices('\n').map(|(at, _)| at + 1);
    let opens = |&at: &usize| {
        ["fn ", "const ", "static "]
            .iter()
            .any(|it| file[at..].starts_with(it))
    };
    let starts: Vec<_> = line_starts.filter(opens).chain([file.len()]).collect();
    starts.windows(2).map(|it| &file[it[0]..it[1]]).collect()
}

/// The 6 of `<impl at lib.rs:6:1: 7:30>`.
fn first_line(owner: &str) -> Option<usize> {
    owner.rsplit_once(": ")?.0.rsplit(':').nth(1)?.parse().ok()
}
