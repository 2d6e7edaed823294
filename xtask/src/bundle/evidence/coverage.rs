//! Which code the builds on this machine compiled, and which may be otherwise on the judge.

use crate::bundle::ids::SOLVER;
use crate::bundle::resolve::{
    ConstantChoice, Form, Index, Inputs, ItemId, ItemPart, Kind, Part, References,
};
use crate::bundle::syntax::Token;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

pub struct Coverage<'a> {
    index: &'a Index<'a>,
    /// The `cfg` options that rustc had set in each build.
    builds: &'a [BTreeSet<String>],
    /// The options that were both set and unset, whatever the other options were.
    tried: BTreeSet<&'a str>,
    items: Vec<ItemCoverage>,
}

#[derive(Clone, Copy)]
struct ItemCoverage {
    is_unbuilt: bool,
    is_optional: bool,
    /// A bit for each system that may have the item.
    systems: u32,
}

impl<'a> Coverage<'a> {
    pub fn new(index: &'a Index<'a>, builds: &'a [BTreeSet<String>]) -> Self {
        let has_both = |option: &&String| {
            let differ = |one: &BTreeSet<_>, other| one.symmetric_difference(other).eq([*option]);
            (builds.iter()).all(|one| builds.iter().any(|other| differ(one, other)))
        };
        let tried = builds.iter().flatten().filter(has_both);
        let mut coverage = Self {
            tried: tried.map(String::as_str).collect(),
            index,
            builds,
            items: Vec::new(),
        };
        let systems = index.crates[SOLVER].conditions.platforms.systems();
        for (id, item) in index.items() {
            let predicates = Vec::from_iter(item.conditions().map(|it| it.arguments()));
            let is_built = |predicate: &&[Token]| {
                let holds = |build: &BTreeSet<_>| {
                    coverage.decide(id, predicate, |it| Some(build.contains(it)))
                };
                builds.iter().any(|build| holds(build) == Some(true))
            };
            let is_possible = |system| {
                predicates
                    .iter()
                    .all(|it| coverage.decide(id, it, system) != Some(false))
            };
            let mut own = ItemCoverage {
                is_unbuilt: !predicates.iter().all(is_built),
                is_optional: predicates.iter().any(|it| coverage.is_open(id, it)),
                systems: systems
                    .iter()
                    .fold(0, |bits, it| bits << 1 | u32::from(is_possible(it))),
            };
            // An item comes after its parent, and after the macro that writes it.
            for maker in item.parent.into_iter().chain(item.written_by) {
                let outer = coverage.items[maker];
                own.is_unbuilt |= outer.is_unbuilt;
                own.is_optional |=
                    outer.is_optional && !matches!(index.items[maker].kind, Kind::Module(_));
                own.systems &= outer.systems;
            }
            coverage.items.push(own);
        }
        coverage
    }

    /// Whether no build compiled the item: `#[cfg(windows)] fn f()` on Linux.
    pub fn is_unbuilt(&self, item: ItemId) -> bool {
        self.items[item].is_unbuilt
    }

    /// Whether the judge may decide the item's own condition in a way that no build did:
    /// `#[cfg(unix)] fn f()` too.
    pub fn is_optional(&self, item: ItemId) -> bool {
        self.items[item].is_optional
    }

    /// Whether neither the item nor a module around it is optional.
    pub fn is_everywhere(&self, item: ItemId) -> bool {
        self.index.ancestors(item).all(|it| !self.is_optional(it))
    }

    /// Whether some system may have both items.
    pub fn can_meet(&self, first: ItemId, second: ItemId) -> bool {
        self.items[first].systems & self.items[second].systems != 0
    }

    /// A predicate within `item`, where `value` tells the options that Cargo does not set.
    fn decide(
        &self,
        item: ItemId,
        predicate: &[Token],
        value: impl Fn(&str) -> Option<bool>,
    ) -> Option<bool> {
        let krate = &self.index.crates[self.index.crate_of(item)];
        krate.conditions.decide_with(predicate, krate.role, &value)
    }

    /// Whether the judge may decide a predicate by an option that the builds did not try both ways.
    fn is_open(&self, item: ItemId, predicate: &[Token]) -> bool {
        self.builds.iter().any(|build| {
            let value = |option: &str| self.tried.contains(option).then(|| build.contains(option));
            self.decide(item, predicate, value).is_none()
        })
    }

    /// Whether the code with these references tests an option that no two builds tried both ways:
    /// `if cfg!(windows) { .. }`, or a call of a macro that only Windows has.
    pub fn has_open_condition(&self, id: ItemId, found: &References) -> bool {
        let mut macros = found.calls.iter().flat_map(|call| &call.macros);
        found.asks_the_compiler
            || (found.predicates.iter()).any(|it| self.is_open(id, it))
            || macros.any(|&called| self.is_unbuilt(called))
    }

    /// Whether a constant surely has one of the values that it had here. That is so if the program
    /// makes it from literals, and from the options that the builds tried both ways.
    pub fn is_portable(&self, choice: &ConstantChoice) -> bool {
        let index = self.index;
        // A caller may compute a parameter from anything. That only matters to `if FLAG`, since an
        // instance has both arms of `if N == 1`, and `Row<N>` passes the question on.
        let is_open =
            |it: &Inputs| it.has_foreign || it.has_parameter && choice.form == Form::Tested;
        let (mut pending, mut seen) = (choice.inputs.items.clone(), FxHashSet::default());
        while let Some(item) = pending.pop() {
            if !seen.insert(item) {
                continue;
            }
            let is_opaque = matches!(index.items[item].kind, Kind::Opaque);
            if is_opaque || self.is_optional(item) || self.is_unbuilt(item) {
                return false;
            }
            let body = index.items[item].is_const_fn().then_some(Part::Body);
            for part in body.into_iter().chain([Part::Signature]) {
                let all_rules = false;
                let found = index.references(ItemPart {
                    item,
                    part,
                    all_rules,
                });
                if is_open(&found.value) || self.has_open_condition(item, &found) {
                    return false;
                }
                pending.extend(&found.value.items);
            }
        }
        !is_open(&choice.inputs)
    }
}
