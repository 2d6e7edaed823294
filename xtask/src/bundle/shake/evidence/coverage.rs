//! Which code the builds on this machine compiled, and which may be otherwise on the judge.

use crate::bundle::ids::CrateId;
use crate::bundle::resolve::{
    Choice, Form, Index, Inputs, Item, ItemId, Kind, Part, References, Source,
};
use crate::bundle::syntax::Token;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

pub struct Coverage<'a> {
    /// The `cfg` options that rustc had set in each build.
    builds: &'a [BTreeSet<String>],
    unbuilt: FxHashSet<ItemId>,
    /// The items under a condition of their own that the judge may decide in a way that no build did.
    optional: FxHashSet<ItemId>,
    /// For each item, a bit for each system that may have it.
    systems: Vec<u32>,
}

impl<'a> Coverage<'a> {
    pub fn new(index: &Index, builds: &'a [BTreeSet<String>]) -> Self {
        let mut coverage = Self {
            builds,
            unbuilt: FxHashSet::default(),
            optional: FxHashSet::default(),
            systems: Vec::new(),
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
        }
        coverage
    }

    /// Whether no build compiled it.
    pub fn is_unbuilt(&self, item: ItemId) -> bool {
        self.unbuilt.contains(&item)
    }

    /// Whether some system may have both items.
    pub fn can_meet(&self, first: ItemId, second: ItemId) -> bool {
        self.systems[first] & self.systems[second] != 0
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

    /// Whether the code with these references tests an option that no two builds tried both ways:
    /// `if cfg!(windows) { .. }`, or a call of a macro that only Windows has.
    pub fn has_open_condition(&self, index: &Index, id: ItemId, found: &References) -> bool {
        let mut macros = found.calls.iter().flat_map(|call| &call.macros);
        found.asks_the_compiler
            || (found.predicates.iter()).any(|it| self.varies(index, index.crate_of(id), it))
            || macros.any(|&called| self.is_unbuilt(called))
    }

    /// Whether a constant surely has one of the values that it had here. That is so if the program
    /// makes it from literals, and from the options that the builds tried both ways.
    pub fn is_portable(&self, index: &Index, choice: &Choice) -> bool {
        // An argument that only passes a parameter on is as portable as the first in the chain.
        let is_open =
            |it: &Inputs| it.has_foreign || it.has_parameter && choice.form != Form::Embedded;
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
                let found = index.references(Source {
                    item,
                    part,
                    all_rules,
                });
                if is_open(&found.value) || self.has_open_condition(index, item, &found) {
                    return false;
                }
                pending.extend(&found.value.items);
            }
        }
        !is_open(&choice.inputs)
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
