//! Keeps the impls that never run, and that a bound asks for all the same.
//!
//! ```text
//! fn largest<T: Ord + Debug>(..)    with the instance `largest::<Score>`
//! impl Debug for Score { .. }       stays, as `Score: Debug`, with an empty `fmt`
//! ```
//!
//! This is a rough trait solver: where it is unsure it keeps every impl that might apply, and what
//! it misses the compiler asks for.

use super::evidence::Instantiation;
use super::facts::{Code, Fact, Facts};
use super::headers::{Header, Values, narrow, trait_values, unify, use_of};
use super::input::Survey;
use super::standard;
use crate::bundle::resolve::{Bound, Index, ItemId, Kind, Type, parameter_names, written_types};
use crate::bundle::syntax::SyntaxKind;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Ordering;

/// A bound with more parts than this is given up, as an impl may ask for ever larger types.
const SIZE_LIMIT: usize = 96;
/// After so many bounds an impl is taken for any values of its parameters, which ends the search.
const USE_LIMIT: usize = 48;
/// A parameter within its own item. Only an impl for any type applies to it.
const GENERIC: Type = Type::Named {
    name: "?",
    item: None,
    arguments: Vec::new(),
};

pub struct Solver<'a> {
    survey: &'a Survey<'a>,
    asked: FxHashSet<Bound>,
    /// An impl, and what its parameters have to be for it to meet some bound.
    proofs: Vec<(ItemId, Values)>,
    /// How many bounds each impl has been offered for.
    uses: FxHashMap<ItemId, usize>,
}

impl<'a> Solver<'a> {
    pub fn new(survey: &'a Survey<'a>) -> Self {
        Self {
            survey,
            asked: FxHashSet::default(),
            proofs: Vec::new(),
            uses: FxHashMap::default(),
        }
    }

    /// Keeps the impls by which `bound` may hold, once their types are in use.
    pub fn offer_impls(&mut self, facts: &mut Facts, bound: &Bound) {
        self.note_foreign_types(facts, &bound.subject);
        self.note_foreign_types(facts, &bound.by);
        let headers = &self.survey.headers;
        // A macro may write the type of an impl, which then seems to fit any.
        let plain = headers
            .of_trait(bound.by.name())
            .filter(|(_, header)| header.subject != Type::ANY);
        let mut fitting: Vec<_> = plain
            .filter_map(|(id, header)| Some((id, header.fit(&bound.subject, Some(&bound.by))?)))
            .collect();
        narrow(&mut fitting, bound, |id| headers.get(id));
        for (id, mut values) in fitting {
            let uses = self.uses.entry(id).or_default();
            *uses += 1;
            match (*uses).cmp(&USE_LIMIT) {
                Ordering::Less => {}
                Ordering::Equal => values.clear(),
                Ordering::Greater => continue,
            }
            self.proofs.push((id, values));
            let premises = headers.get(id).into_iter().flat_map(Header::in_use);
            facts.when(premises, Fact::Proof(self.proofs.len() - 1));
        }
    }

    fn note_foreign_types(&mut self, facts: &mut Facts, used: &Type) {
        let foreign = used
            .parts()
            .into_iter()
            .filter(|part| part.item().is_none());
        foreign
            .filter_map(use_of)
            .for_each(|used| facts.learn(used));
    }

    pub fn require(&mut self, facts: &mut Facts, bound: Bound) {
        let size = bound.subject.parts().len() + bound.by.parts().len();
        if size > SIZE_LIMIT || !self.asked.insert(bound.clone()) {
            return;
        }
        let Bound { subject, by } = &bound;
        if let (Type::Unknown(likely), Some(_)) = (subject, by.item())
            && !likely.is_empty()
        {
            for part in likely.iter().flat_map(Type::parts) {
                self.require(
                    facts,
                    Bound {
                        subject: part.clone(),
                        by: by.clone(),
                    },
                );
            }
            return;
        } else if by.item().is_some() {
            // An impl for any type does not show what the trait's supertraits ask of this one.
            let mut impls = self.survey.headers.of_trait(by.name());
            if subject.item().is_some() && impls.any(|(_, it)| it.fit(subject, Some(by)).is_some())
            {
                self.require_all(
                    facts,
                    &supertraits(self.survey.index, &bound),
                    &Values::new(),
                    &Type::ANY,
                );
            }
            return self.offer_impls(facts, &bound);
        }
        if !matches!(subject, Type::Unknown(_)) {
            self.offer_impls(facts, &bound);
        }
        let plain = |name| Type::foreign(name, Vec::new());
        let converse = |name| {
            Bound::new(
                by.arguments()[0].clone(),
                &Type::foreign(name, vec![subject.clone()]),
            )
        };
        match (by.name(), subject.name()) {
            ("Into", _) => self.require(facts, converse("From")),
            ("TryInto", _) => self.require(facts, converse("TryFrom")),
            ("IntoIterator", _) if subject.item().is_some() => {
                self.require(facts, Bound::new(subject.clone(), &plain("Iterator")))
            }
            ("ToOwned", _) => self.require(facts, Bound::new(subject.clone(), &plain("Clone"))),
            ("ToString", _) => self.require(facts, Bound::new(subject.clone(), &plain("Display"))),
            (_, "PhantomData" | "*" | "NonNull")
            | ("Clone" | "Copy", "&" | "Arc" | "Rc")
            | ("Default", "Option" | "Vec") => {}
            // A standard type mostly has a standard trait if its parts do.
            (name, _) if subject.item().is_none() && standard::find(name).is_some() => {
                for part in subject.arguments() {
                    self.require(facts, Bound::new(part.clone(), &plain(name)));
                }
            }
            _ => {}
        }
    }

    pub fn follow_proof(&mut self, facts: &mut Facts, proof: usize) {
        let (id, values) = self.proofs[proof].clone();
        facts.need([id], Code::Traced);
        let bounds = self
            .survey
            .headers
            .get(id)
            .map_or(&[][..], |header| &header.bounds);
        self.require_all(facts, bounds, &values, &Type::ANY);
    }

    /// Requires what a function asks of the types that it runs on.
    pub fn require_for_instance(&mut self, facts: &mut Facts, instance: &Instantiation) {
        let (index, node) = (
            &self.survey.index,
            self.survey.index.items[instance.function].node,
        );
        let types = index.types_in(instance.function);
        let (mut bounds, mut values) = (types.bounds(node), instance.values.clone());
        let mut arguments = instance.arguments.iter().cloned();
        values.extend(parameter_names(node).zip(&mut arguments));
        for (anonymous, argument) in index.items[instance.function]
            .anonymous_parameters()
            .zip(arguments)
        {
            bounds.extend(types.bounds_on(argument, anonymous));
        }
        if let Some(header) = index.items[instance.function]
            .container
            .and_then(|container| self.survey.headers.get(container))
        {
            bounds.extend(header.bounds.iter().cloned());
            values.push(("Self", header.subject.with(&instance.values)));
        }
        // Nothing may name a type that is only ever inferred, as the `R` of `T: Cheap<R>`.
        let is_built = |it: &&Type| {
            !it.item()
                .is_some_and(|it| self.survey.coverage.is_unbuilt(it))
        };
        let parts = values.iter().flat_map(|(_, value)| value.parts());
        facts.extend(parts.filter(is_built).filter_map(use_of));
        self.require_all(facts, &bounds, &values, &Type::ANY);
    }

    /// Requires what has to hold for an item to compile, whatever its parameters are.
    pub fn require_for_item(&mut self, facts: &mut Facts, id: ItemId) {
        let (index, headers) = (&self.survey.index, &self.survey.headers);
        let item = &index.items[id];
        let header = headers.get(item.container.unwrap_or(id));
        let mut values = Values::from_iter(header.map(|header| ("Self", header.subject.clone())));
        let types = index.types_in(id);
        let mut bounds = types.bounds(item.node);
        match (
            &item.kind,
            header.and_then(|header| Some((&header.subject, header.implements.as_ref()?))),
        ) {
            (Kind::Impl | Kind::Derive(_), Some((subject, by))) => {
                bounds.extend(supertraits(
                    index,
                    &Bound {
                        subject: subject.clone(),
                        by: by.clone(),
                    },
                ));
            }
            (Kind::Member, Some((subject, by))) if item.node.kind() == SyntaxKind::TYPE_ALIAS => {
                let declared = by
                    .item()
                    .into_iter()
                    .flat_map(|of| index.members_named(of, item.name()));
                for (declaration, meaning) in declared.zip(written_types(item.node)) {
                    let own = Bound {
                        subject: subject.clone(),
                        by: by.clone(),
                    };
                    let given = by
                        .item()
                        .map_or(Values::new(), |of| trait_values(index, of, &own));
                    let asked = index
                        .types_in(declaration)
                        .bounds_on(Type::Parameter("?"), index.items[declaration].node);
                    let given = [given, vec![("?", types.read(meaning))]].concat();
                    bounds.extend(
                        asked
                            .iter()
                            .map(|bound| bound.map(|part| part.with(&given))),
                    );
                }
                if item.name() == "IntoIter" {
                    let iterator = Type::foreign("Iterator", Vec::new());
                    bounds.extend(
                        written_types(item.node)
                            .map(|meaning| Bound::new(types.read(meaning), &iterator)),
                    );
                }
            }
            _ => {}
        }
        if let (Kind::Derive(name), Some(owner)) = (&item.kind, item.parent) {
            let fields = index.items[owner].node.descendants();
            let fields = fields.filter(|node| {
                matches!(
                    node.kind(),
                    SyntaxKind::RECORD_FIELD | SyntaxKind::TUPLE_FIELD
                )
            });
            let (types, by) = (index.types_in(owner), Type::foreign(name.text, Vec::new()));
            bounds.extend(
                fields
                    .flat_map(written_types)
                    .map(|field| Bound::new(types.read(field), &by)),
            );
        } else if !matches!(item.kind, Kind::Impl | Kind::Trait) {
            // A type in a signature or a field has to meet the bounds of its declaration.
            let head = item
                .node
                .children()
                .filter(|child| child.kind() != SyntaxKind::BLOCK_EXPR);
            for node in head.flat_map(|child| child.descendants().chain([child])) {
                match (node.kind(), &Vec::from_iter(written_types(node))[..]) {
                    (SyntaxKind::PATH_TYPE, _) => {
                        bounds.extend(declared_bounds(index, &types.read(node)))
                    }
                    (SyntaxKind::TYPE_ANCHOR, &[subject, by]) => {
                        bounds.push(Bound::new(types.read(subject), &types.read(by)))
                    }
                    _ => {}
                }
            }
            bounds.extend(
                item.hidden_types()
                    .flat_map(|hidden| types.bounds_on(Type::ANY, hidden)),
            );
        }
        values
            .iter_mut()
            .for_each(|(_, value)| *value = self.settle(value, &[], &GENERIC));
        self.require_all(facts, &bounds, &values, &GENERIC);
        // An alias has no bounds, and computes with whatever it is given.
        for bound in bounds.iter().filter(|_| matches!(item.kind, Kind::Alias)) {
            self.offer_impls(facts, &bound.map(|part| self.settle(part, &[], &Type::ANY)));
        }
    }

    /// Requires the trait `of` for the types that come into a function or go out of it.
    pub fn require_of_signature(&mut self, facts: &mut Facts, function: ItemId, of: ItemId) {
        let (index, item) = (self.survey.index, &self.survey.index.items[function]);
        let header = item
            .container
            .and_then(|container| self.survey.headers.get(container));
        let parts = item
            .node
            .children()
            .filter(|part| matches!(part.kind(), SyntaxKind::PARAM_LIST | SyntaxKind::RET_TYPE));
        let written = parts
            .flat_map(|part| part.children().chain([part]))
            .flat_map(written_types);
        let subjects = written
            .map(|written| index.types_in(function).read(written))
            .chain(header.map(|header| header.subject.clone()));
        for subject in subjects {
            let subject = self.settle(
                &subject,
                &Values::from_iter(header.map(|header| ("Self", header.subject.clone()))),
                &GENERIC,
            );
            self.require(facts, index.bound_with_any_arguments(subject, of));
        }
    }

    fn require_all(&mut self, facts: &mut Facts, bounds: &[Bound], values: &Values, others: &Type) {
        for bound in bounds {
            let settled = bound.map(|part| self.settle(part, values, others));
            self.require(facts, settled);
        }
    }

    /// Puts in the parameters' `values`, or else `others`, and looks up associated types.
    fn settle(&self, written: &Type, values: &[(&str, Type)], others: &Type) -> Type {
        written.with(values).map(&mut |part| match part {
            Type::Parameter(_) => others.clone(),
            Type::Projection(base, _) if *base == GENERIC => GENERIC,
            Type::Projection(base, name) => self.project(&base, name, 0),
            named => named,
        })
    }

    fn project(&self, base: &Type, name: &'static str, depth: usize) -> Type {
        // Arithmetic on types has impls by the hundred, and each leads on to more.
        const DEPTH_LIMIT: usize = 3;
        const CHOICE_LIMIT: usize = 4;
        let index = self.survey.index;
        let members = self.survey.associated_types.get(name).into_iter().flatten();
        let members = members.filter(|_| depth < DEPTH_LIMIT && matches!(base, Type::Named { .. }));
        let fitting = members.filter_map(|&member| {
            let header = self.survey.headers.get(index.items[member].container?)?;
            let mut values = Values::new();
            unify(&header.subject, base, &mut values).then_some((member, values))
        });
        let fitting: Vec<_> = fitting.take(CHOICE_LIMIT + 1).collect();
        let mut meanings = Vec::new();
        for (member, mut values) in fitting
            .iter()
            .filter(|_| fitting.len() <= CHOICE_LIMIT)
            .cloned()
        {
            values.push(("Self", base.clone()));
            for meaning in written_types(index.items[member].node) {
                let meaning = index.types_in(member).read(meaning).with(&values);
                meanings.push(meaning.map(&mut |part| match part {
                    Type::Parameter(_) => Type::ANY,
                    Type::Projection(base, name) => {
                        self.project(&base, name, depth + fitting.len())
                    }
                    named => named,
                }));
            }
        }
        meanings.dedup();
        let is_of_own_trait =
            |&(member, _): &(ItemId, _)| !self.survey.declarations(member).is_empty();
        // `Vec<T>` may have the associated type from a standard trait, which mostly makes it of `T`.
        if base.item().is_none() && (meanings.is_empty() || !fitting.iter().all(is_of_own_trait)) {
            meanings.extend(base.arguments().iter().cloned());
        } else if meanings.len() == 1 {
            return meanings.remove(0);
        }
        Type::Unknown(meanings)
    }
}

/// What a trait asks of a type that implements it.
fn supertraits(index: &Index, bound: &Bound) -> Vec<Bound> {
    let Some(of) = bound.by.item() else {
        let names = standard::find(bound.by.name()).map_or(&[][..], |known| known.supertraits);
        let inherit = |name| {
            Bound::new(
                bound.subject.clone(),
                &Type::foreign(name, bound.by.arguments().to_vec()),
            )
        };
        return names.iter().copied().map(inherit).collect();
    };
    let (types, node) = (index.types_in(of), index.items[of].node);
    let values = trait_values(index, of, bound);
    let asked = types
        .bounds_on(Type::SELF, node)
        .into_iter()
        .chain(types.bounds(node));
    asked
        .map(|asked| asked.map(|part| part.with(&values)))
        .collect()
}

/// What the declaration of one of the program's types asks of its arguments.
fn declared_bounds(index: &Index, used: &Type) -> Vec<Bound> {
    let Some(id) = used
        .item()
        .filter(|&id| matches!(index.items[id].kind, Kind::Type(_)))
    else {
        return Vec::new();
    };
    let node = index.items[id].node;
    let values: Values = parameter_names(node)
        .zip(used.arguments().iter().cloned())
        .collect();
    let bounds = index.types_in(id).bounds(node).into_iter();
    bounds
        .map(|bound| bound.map(|part| part.with(&values)))
        .collect()
}
