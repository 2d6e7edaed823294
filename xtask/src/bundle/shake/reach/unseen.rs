//! Finds where the judge's build may part from those that were made here, so that all that could
//! run there keeps its body.
//!
//! ```text
//! #[cfg(windows)] fn open() -> Pipe     no build has it: `Pipe` keeps each method that any code names
//! if cfg!(windows) { slow(x) }          the whole function counts as unseen, and so does the type of `x`
//! ```

use super::Walk;
use super::code::Context;
use crate::bundle::resolve::{
    Index, ItemId, Kind, Mentions, Owner, Resolution, Target, Type, parameter_names, written_types,
};
use crate::bundle::shake::bounds::anonymous_parameters;
use crate::bundle::shake::facts::{Code, Fact};
use crate::bundle::shake::headers::{Header, use_of};
use crate::bundle::syntax::SyntaxKind;
use std::collections::BTreeSet;

impl Walk<'_> {
    /// Whether the judge's compiler may keep another branch of this code.
    pub(super) fn may_vary(&self, context: Context, piece: &Mentions) -> bool {
        let (index, coverage) = (&self.survey.index, &self.survey.coverage);
        let krate = index.crate_of(context.item);
        let names = piece
            .paths
            .iter()
            .map(|(path, _)| path.last().name)
            .chain(piece.members.iter().copied());
        let names = names.filter(|name| {
            context.is_body && (piece.has_constant || name.starts_with(char::is_uppercase))
        });
        let mut constants = names.flat_map(|name| coverage.varying_constants(index, name));
        let mut predicates = piece.predicates.iter();
        predicates.any(|predicate| coverage.varies(index, krate, predicate))
            || constants.any(|constant| {
                index.items[constant].container.is_some() || self.facts.is_live(constant)
            })
    }

    /// Takes code that was compiled in part for code that was not compiled at all.
    pub(super) fn doubt(&mut self, context: Context) {
        match context.is_body {
            true => self.facts.learn(Fact::Body(context.item, Code::Unseen)),
            false => self.facts.need([context.item], Code::Unseen),
        }
        self.expose_arguments(|function| function == context.item);
    }

    pub(super) fn is_generic(&self, function: ItemId) -> bool {
        let item = &self.index.items[function];
        let is_in_generic = item
            .container
            .map(|container| &self.index.items[container])
            .is_some_and(|container| {
                matches!(container.kind, Kind::Trait)
                    || parameter_names(container.node).next().is_some()
            });
        is_in_generic
            || parameter_names(item.node).next().is_some()
            || anonymous_parameters(item.node).next().is_some()
    }

    /// Unseen code may do anything with the types, closures and functions that these generic
    /// functions are given. The names of their instances list them all.
    fn expose_arguments(&mut self, is_meant: impl Fn(ItemId) -> bool) {
        let survey = self.survey;
        for instance in survey
            .instances
            .all
            .iter()
            .filter(|instance| is_meant(instance.function))
        {
            if !self.is_generic(instance.function) || !self.exposed_symbols.insert(instance.symbol)
            {
                continue;
            }
            let arguments = instance
                .values
                .iter()
                .map(|(_, value)| value)
                .chain(&instance.arguments);
            for part in arguments.flat_map(|argument| argument.parts()) {
                self.facts.need(part.item(), Code::Unseen);
            }
            // A closure that only unseen code calls has no instance, and nor has what it calls.
            let words = instance
                .symbol
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            let own = survey.index.items[instance.function].name();
            for word in words.filter(|&word| word != own || instance.symbol.contains("{closure")) {
                for &function in survey.functions.get(word).into_iter().flatten() {
                    self.facts
                        .when([Fact::live(function)], Fact::Body(function, Code::Unseen));
                }
            }
        }
    }

    /// An item that no build has takes the place of one that they have.
    pub(super) fn stand_in(&mut self, id: ItemId) {
        let (index, item) = (&self.survey.index, &self.survey.index.items[id]);
        if !self.survey.coverage.is_unbuilt(id) {
            return;
        }
        // Where it has a number in the place of another, the code that runs here meets other impls.
        let namesakes = self
            .survey
            .conditional
            .get(item.name())
            .into_iter()
            .flatten()
            .copied();
        let is_twin = |&other: &ItemId| {
            !self.survey.coverage.is_unbuilt(other)
                && index.crate_of(other) == index.crate_of(id)
                && index.items[other].node.kind() == item.node.kind()
        };
        let here: BTreeSet<_> = namesakes
            .filter(is_twin)
            .flat_map(|twin| foreign_types(index, twin))
            .collect();
        let there = foreign_types(index, id);
        for &new in there.difference(&here) {
            here.iter().for_each(|old| self.substitute(old, new));
        }
        if item.is_function() && self.is_generic(id) {
            let twins = self.twins(id);
            self.expose_arguments(|function| match twins.is_empty() {
                true => index.items[function].name() == item.name(),
                false => twins.contains(&function),
            });
        }
    }

    /// Keeps the impls for the foreign type `new` of the traits that are in use for `old`.
    fn substitute(&mut self, old: &str, new: &str) {
        let headers = &self.survey.headers;
        let is_for = |header: &Header, name| {
            header
                .types()
                .any(|part| part.item().is_none() && part.name() == name)
        };
        for (id, header) in headers.iter().filter(|(_, header)| is_for(header, new)) {
            let siblings = header
                .implements
                .iter()
                .flat_map(|by| headers.of_trait(by.name()));
            for (sibling, _) in siblings.filter(|(_, sibling)| is_for(sibling, old)) {
                let premises = header.anchors().chain([sibling]).map(Fact::live);
                self.facts.when(premises, Fact::Needed(id, Code::Unseen));
            }
        }
    }

    /// The other functions of its name, for a type of the same name if it is a member.
    fn twins(&self, id: ItemId) -> Vec<ItemId> {
        let (index, headers) = (&self.survey.index, &self.survey.headers);
        let owner = |function: ItemId| {
            let container = index.items[function].container;
            container.map(|container| {
                headers
                    .get(container)
                    .map_or(index.items[container].name(), |header| {
                        header.subject.name()
                    })
            })
        };
        let namesakes = self
            .survey
            .functions
            .get(index.items[id].name())
            .into_iter()
            .flatten()
            .copied();
        namesakes
            .filter(|&other| {
                other != id
                    && owner(other) == owner(id)
                    && index.crate_of(other) == index.crate_of(id)
            })
            .collect()
    }

    /// Where a method is missing on the judge, a call finds a default or another trait's.
    pub(super) fn allow_for_absence(&mut self, id: ItemId) {
        let (item, coverage) = (&self.survey.index.items[id], &self.survey.coverage);
        let Some(container) = item
            .container
            .filter(|_| coverage.is_optional(id) && self.survey.instances.is_running(id))
        else {
            return;
        };
        if self
            .twins(id)
            .into_iter()
            .any(|twin| coverage.is_unbuilt(twin))
        {
            return;
        }
        let header = self.survey.headers.get(container);
        if !coverage.is_optional(container)
            || header.is_some_and(|header| header.foreign_trait().is_none())
        {
            self.facts.learn(Fact::Contested(item.name()));
            self.facts
                .need(header.and_then(|header| header.self_type()), Code::Unseen);
            self.expose_arguments(|function| function == id);
        }
    }

    /// Where the judge's compiler chooses what a path means, each meaning has to be able to run.
    pub(super) fn allow_for_alternatives(&mut self, context: Context, found: &Resolution) {
        let (index, coverage) = (&self.survey.index, &self.survey.coverage);
        let has_choice = found.targets.len() + found.members.len() > 1;
        let is_open = |item| coverage.is_unbuilt(item) || has_choice && coverage.is_optional(item);
        if self.least(context.item) == Code::Unseen || !found.items().any(is_open) {
            return;
        }
        let owners = found.members.iter().filter_map(|&(owner, _)| match owner {
            Owner::Item(item) => Some(item),
            Owner::Outside | Owner::Unknown => None,
        });
        let targets = found.targets.iter().copied().filter_map(Target::item);
        let targets: Vec<_> = targets.chain(owners).collect();
        self.facts.need(
            targets
                .iter()
                .copied()
                .filter(|&item| coverage.is_everywhere(index, item)),
            Code::Unseen,
        );
        if targets.iter().any(|&item| index.items[item].is_function()) {
            self.expose_arguments(|function| targets.contains(&function));
        }
    }
}

/// The types from outside the program that an item hands to the code which uses it.
fn foreign_types(index: &Index, id: ItemId) -> BTreeSet<&'static str> {
    use SyntaxKind::{RECORD_FIELD, RET_TYPE, TUPLE_FIELD};
    let node = index.items[id].node;
    let parts = node
        .children()
        .filter(|part| part.kind() != SyntaxKind::BLOCK_EXPR);
    let holders = parts
        .flat_map(|part| part.descendants().chain([part]))
        .filter(|part| matches!(part.kind(), RECORD_FIELD | RET_TYPE | TUPLE_FIELD));
    let written = holders.chain([node]).flat_map(written_types);
    let types: Vec<_> = written
        .map(|written| index.types_in(id).read(written))
        .collect();
    let foreign = types
        .iter()
        .flat_map(Type::parts)
        .filter(|part| part.item().is_none());
    foreign
        .filter(|part| use_of(part).is_some())
        .map(Type::name)
        .collect()
}
