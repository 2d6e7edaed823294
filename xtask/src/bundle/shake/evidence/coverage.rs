//! Which code the builds on this machine compiled, and which may be otherwise on the judge.

use crate::bundle::ids::{CrateId, Id};
use crate::bundle::resolve::{Index, Item, ItemId, Kind};
use crate::bundle::syntax::{SyntaxKind, Token, Tokens};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// The words by which a constant can learn about the judge's machine, apart from `cfg!`.
const OF_THE_MACHINE: &[&str] = &[
    "ARCH",
    "EXE_SUFFIX",
    "FAMILY",
    "MAIN_SEPARATOR",
    "OS",
    "option_env",
];

pub struct Coverage<'a> {
    /// The `cfg` options that rustc had set in each build.
    builds: &'a [BTreeSet<String>],
    unbuilt: FxHashSet<ItemId>,
    /// The items under a condition of their own that the judge may decide in a way that no build did.
    optional: FxHashSet<ItemId>,
    /// For each item, a bit for each system that may have it.
    systems: Vec<u32>,
    /// All that is evaluated while compiling, by name.
    constants: FxHashMap<&'static str, Vec<ItemId>>,
}

impl<'a> Coverage<'a> {
    pub fn new(index: &Index, builds: &'a [BTreeSet<String>]) -> Self {
        let mut coverage = Self {
            builds,
            unbuilt: FxHashSet::default(),
            optional: FxHashSet::default(),
            systems: Vec::new(),
            constants: FxHashMap::default(),
        };
        let systems = index.crates[0].conditions.platforms.systems();
        // An item comes after its parent, and after the macro that writes it.
        for (id, item) in index.items() {
            let (krate, makers) = (index.crate_of(id), [item.parent, item.written_by]);
            let holds = |predicate| {
                builds.iter().any(|build| {
                    decide(index, krate, predicate, |option| {
                        Some(build.contains(option))
                    }) == Some(true)
                })
            };
            let own: Vec<_> = predicates(item).collect();
            if !own.iter().copied().all(holds)
                || makers
                    .iter()
                    .flatten()
                    .any(|maker| coverage.unbuilt.contains(maker))
            {
                coverage.unbuilt.insert(id);
            }
            let is_possible = |system| {
                own.iter()
                    .all(|predicate| decide(index, krate, predicate, system) != Some(false))
            };
            let possible = systems
                .iter()
                .fold(0, |bits, system| bits << 1 | u32::from(is_possible(system)));
            let around = makers
                .iter()
                .flatten()
                .map(|&maker| coverage.systems[maker]);
            coverage
                .systems
                .push(around.fold(possible, |own, around| own & around));
            let is_in_optional = |&parent: &ItemId| {
                !matches!(index.items[parent].kind, Kind::Module(_))
                    && coverage.optional.contains(&parent)
            };
            if own
                .iter()
                .any(|predicate| coverage.varies(index, krate, predicate))
                || makers.iter().flatten().any(is_in_optional)
            {
                coverage.optional.insert(id);
            }
            if item.node.kind() == SyntaxKind::CONST
                || item.is_const_fn()
                || matches!(item.kind, Kind::Macro(_))
            {
                coverage.constants.entry(item.name()).or_default().push(id);
            }
        }
        coverage
    }

    /// Whether no build compiled it.
    pub fn is_unbuilt(&self, item: ItemId) -> bool {
        self.unbuilt.contains(&item)
    }

    /// Whether some system may have both. An import within a function is taken to be on all.
    pub fn can_meet(&self, first: ItemId, second: ItemId) -> bool {
        let systems = |item: ItemId| {
            self.systems
                .get(item.position())
                .copied()
                .unwrap_or(u32::MAX)
        };
        systems(first) & systems(second) != 0
    }

    pub fn is_optional(&self, item: ItemId) -> bool {
        self.optional.contains(&item)
    }

    /// Whether neither it nor a module around it is optional.
    pub fn is_everywhere(&self, index: &Index, item: ItemId) -> bool {
        let mut around = std::iter::successors(Some(item), |&item| index.items[item].parent);
        around.all(|item| !self.is_optional(item))
    }

    /// Whether the judge may decide a predicate by an option that was the same in all builds.
    pub fn varies(&self, index: &Index, krate: CrateId, predicate: &[Token]) -> bool {
        let was_tried = |option: &str| {
            let setting = self
                .builds
                .iter()
                .filter(|build| build.contains(option))
                .count();
            (1..self.builds.len()).contains(&setting)
        };
        self.builds.iter().any(|build| {
            decide(index, krate, predicate, |option| {
                was_tried(option).then(|| build.contains(option))
            })
            .is_none()
        })
    }

    /// The constants and `const fn`s of this name that may have another value on the judge. The
    /// compiler makes no instances for a branch that a constant rules out.
    pub fn varying_constants(&self, index: &Index, name: &str) -> impl Iterator<Item = ItemId> {
        let namesakes = self.constants.get(name).into_iter().flatten().copied();
        namesakes.filter(|&id| self.depends_on_machine(index, id, &mut FxHashSet::default()))
    }

    fn depends_on_machine(&self, index: &Index, id: ItemId, seen: &mut FxHashSet<ItemId>) -> bool {
        if !seen.insert(id) {
            return false;
        }
        let (item, krate) = (&index.items[id], index.crate_of(id));
        let value = item
            .node
            .children()
            .last()
            .map_or(&[][..], |value| value.tokens());
        self.is_optional(id)
            || self.is_unbuilt(id)
            || value.iter().enumerate().any(|(at, word)| {
                let open = at + 1 + usize::from(value.is(at + 1, "!"));
                let mut others = self
                    .constants
                    .get(word.name())
                    .into_iter()
                    .flatten()
                    .filter(|_| word.is_identifier());
                word.text == "cfg"
                    && value.is(open, "(")
                    && self.varies(index, krate, &value[value.inside(open)])
                    || OF_THE_MACHINE.contains(&word.text)
                    || others.any(|&other| self.depends_on_machine(index, other, seen))
            })
    }
}

fn decide(
    index: &Index,
    krate: CrateId,
    predicate: &[Token],
    value: impl Fn(&str) -> Option<bool>,
) -> Option<bool> {
    let krate = &index.crates[krate];
    krate.conditions.decide_with(predicate, krate.role, &value)
}

/// Those of its own `#[cfg]` attributes.
fn predicates<'a>(item: &Item<'a>) -> impl Iterator<Item = &'a [Token]> {
    let attributes = item
        .attributes()
        .filter(|attribute| attribute.name() == "cfg");
    attributes.map(|attribute| attribute.arguments())
}
