//! Finds where the judge's build may differ from those that were made here, so that all that could
//! run there keeps its body.
//!
//! ```text
//! #[cfg(windows)] fn open() -> Pipe    no build has it: `Pipe` keeps each method that any code names
//! if cfg!(windows) { slow(x) }         the whole function is unchecked, and so is the type of `x`
//! ```

use super::facts::{Code, Fact, Facts};
use crate::bundle::evidence::Evidence;
use crate::bundle::resolve::{Header, Index, ItemId, Owner, Part, Resolution, Type};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

pub struct Unchecked<'a> {
    evidence: &'a Evidence<'a>,
    /// The instances whose generic arguments have been handed to unchecked code.
    exposed: FxHashSet<&'static str>,
}

impl<'a> Unchecked<'a> {
    pub fn new(evidence: &'a Evidence<'a>) -> Self {
        let exposed = FxHashSet::default();
        Self { evidence, exposed }
    }

    /// Treats code that was compiled in part like code that was not compiled at all.
    pub fn mark(&mut self, facts: &mut Facts, id: ItemId, part: Part) {
        facts.learn(Fact::about(id, part, Code::Unchecked));
        self.expose_arguments(facts, |function| function == id);
    }

    /// Unchecked code may do anything with the types, closures and functions that these generic
    /// functions are given. The names of their instances list them all.
    ///
    /// `fn run<F: Fn()>(f: F) { #[cfg(windows)] f(); }`
    fn expose_arguments(&mut self, facts: &mut Facts, is_meant: impl Fn(ItemId) -> bool) {
        let (index, instances) = (self.evidence.index, self.evidence.instances.all.iter());
        for instance in
            instances.filter(|it| is_meant(it.function) && index.is_generic(it.function))
        {
            if !self.exposed.insert(instance.symbol) {
                continue;
            }
            let values = instance.values.iter().map(|(_, value)| value);
            let parts = values.chain(&instance.arguments).flat_map(Type::parts);
            facts.need(parts.filter_map(Type::item), Code::Unchecked);
            // A closure that only unchecked code calls has no instance, and nor has what it calls.
            let is_separator = |letter: char| !letter.is_alphanumeric() && letter != '_';
            let own = index.items[instance.function].name();
            let words = instance.symbol.split(is_separator);
            for word in words.filter(|&word| word != own || instance.symbol.contains("{closure")) {
                for &function in self
                    .evidence
                    .index
                    .functions
                    .get(word)
                    .into_iter()
                    .flatten()
                {
                    facts.when(
                        [Fact::live(function)],
                        Fact::Body(function, Code::Unchecked),
                    );
                }
            }
        }
    }

    /// An item that no build has may take the place of a twin that they have, with other types.
    ///
    /// `#[cfg(unix)] type Word = u64; #[cfg(windows)] type Word = u32;`
    pub fn allow_for_twins(&mut self, facts: &mut Facts, id: ItemId) {
        let (index, coverage) = (self.evidence.index, &self.evidence.coverage);
        let item = &index.items[id];
        if !coverage.is_unbuilt(id) {
            return;
        }
        let namesakes = self
            .evidence
            .conditional
            .get(item.name())
            .into_iter()
            .flatten();
        let built = namesakes.filter(|&&other| {
            !coverage.is_unbuilt(other)
                && index.crate_of(other) == index.crate_of(id)
                && index.items[other].node.kind() == item.node.kind()
        });
        let here = BTreeSet::from_iter(built.flat_map(|&twin| foreign_types(index, twin)));
        for &new in foreign_types(index, id).difference(&here) {
            here.iter().for_each(|old| self.substitute(facts, old, new));
        }
        if item.is_function() && index.is_generic(id) {
            let twins = self.twins(id);
            self.expose_arguments(facts, |function| match twins.is_empty() {
                true => index.items[function].name() == item.name(),
                false => twins.contains(&function),
            });
        }
    }

    /// If `Word` is `u64` here and `u32` there, keeps the `u32` impl of each trait used for `u64`.
    fn substitute(&self, facts: &mut Facts, old: &str, new: &str) {
        let index = self.evidence.index;
        let is_for = |header: &Header, name| {
            (header.types()).any(|part| part.item().is_none() && part.name() == name)
        };
        for (id, header) in index.headers().filter(|(_, header)| is_for(header, new)) {
            let siblings = (header.trait_ref.iter()).flat_map(|of| index.impls_of(of.name()));
            for (sibling, _) in siblings.filter(|(_, sibling)| is_for(sibling, old)) {
                let premises = header.anchors().chain([sibling]).map(Fact::live);
                facts.when(premises, Fact::Needed(id, Code::Unchecked));
            }
        }
    }

    /// The other functions of the same name and crate, and for a member of the same type's name.
    fn twins(&self, id: ItemId) -> Vec<ItemId> {
        let index = self.evidence.index;
        let place = |function: ItemId| {
            let owner = (index.items[function].container).map(|it| match index.header(it) {
                Some(header) => header.self_type.name(),
                None => index.items[it].name(),
            });
            (index.crate_of(function), owner)
        };
        let namesakes = self.evidence.index.functions.get(index.items[id].name());
        let namesakes = namesakes.into_iter().flatten().copied();
        Vec::from_iter(namesakes.filter(|&other| other != id && place(other) == place(id)))
    }

    /// Where a method is missing on the judge, a call finds a default or another trait's method.
    ///
    /// `impl Speed for Cart { #[cfg(unix)] fn speed(&self) { .. } }`
    pub fn allow_for_absence(&mut self, facts: &mut Facts, id: ItemId) {
        let (item, coverage) = (&self.evidence.index.items[id], &self.evidence.coverage);
        let is_at_risk = coverage.is_optional(id)
            && self.evidence.instances.is_running(id)
            && !self.twins(id).iter().any(|&twin| coverage.is_unbuilt(twin));
        let Some(container) = item.container.filter(|_| is_at_risk) else {
            return;
        };
        let header = self.evidence.index.header(container);
        if !coverage.is_optional(container) || header.is_some_and(|it| it.foreign_trait().is_none())
        {
            facts.learn(Fact::MayBeAbsent(item.name()));
            facts.need(header.and_then(Header::own_type), Code::Unchecked);
            self.expose_arguments(facts, |function| function == id);
        }
    }

    /// Where the judge's compiler chooses what a path means, each meaning has to be able to run.
    ///
    /// `use portable::*; #[cfg(unix)] fn step() { .. }`
    pub fn allow_for_alternatives(&mut self, facts: &mut Facts, found: &Resolution) {
        let (index, coverage) = (self.evidence.index, &self.evidence.coverage);
        let has_choice = found.targets.len() + found.members.len() > 1;
        let is_open = |item| coverage.is_unbuilt(item) || has_choice && coverage.is_optional(item);
        if !found.items().any(is_open) {
            return;
        }
        let owners = found.members.iter().filter_map(|&(owner, _)| match owner {
            Owner::Item(item) => Some(item),
            Owner::Outside | Owner::Unknown => None,
        });
        let targets = Vec::from_iter(found.own_targets().chain(owners));
        let certain = targets.iter().filter(|&&it| coverage.is_everywhere(it));
        facts.need(certain.copied(), Code::Unchecked);
        if targets.iter().any(|&item| index.items[item].is_function()) {
            self.expose_arguments(facts, |function| targets.contains(&function));
        }
    }
}

/// The types from outside the program that an item hands to the code which uses it.
fn foreign_types(index: &Index, id: ItemId) -> BTreeSet<&'static str> {
    let types = index.handed_types(id);
    let parts = types.iter().flat_map(Type::parts);
    let foreign = parts.filter(|part| part.item().is_none() && part.is_nominal());
    foreign.map(Type::name).collect()
}
