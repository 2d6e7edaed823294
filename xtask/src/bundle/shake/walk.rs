//! Walks the graph of references, from the solver and from the functions that run.

use super::bounds::TraitSolver;
use super::callbacks::Callbacks;
use super::facts::{Code, Fact, Facts};
use super::rules;
use super::untraced::Untraced;
use crate::bundle::evidence::{Evidence, Instantiation};
use crate::bundle::ids::{CrateId, Id, SOLVER};
use crate::bundle::load::Role;
use crate::bundle::resolve::{
    Form, Index, ItemId, ItemPart, Kind, Owner, Part, References, Resolution, TraitMember, Type,
};

/// How far the walk trusts what the compiler has told.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Caution {
    Bold,
    /// All code counts as untraced, so no instances are needed.
    ByName,
    /// Nothing is cut.
    Everything,
}

pub struct Walk<'a> {
    pub evidence: &'a Evidence<'a>,
    pub index: &'a Index<'a>,
    pub facts: Facts,
    caution: Caution,
    traits: TraitSolver<'a>,
    callbacks: Callbacks<'a>,
    untraced: Untraced<'a>,
}

impl<'a> Walk<'a> {
    /// Starts from the roots: the whole solver, and every function that has an instance.
    pub fn new(evidence: &'a Evidence<'a>, caution: Caution) -> Self {
        let mut walk = Self {
            evidence,
            index: evidence.index,
            facts: Facts::default(),
            caution,
            traits: TraitSolver::new(evidence.index),
            callbacks: Callbacks::new(evidence),
            untraced: Untraced::new(evidence),
        };
        rules::add(evidence, &mut walk.facts);
        for (krate, names) in CrateId::enumerate(&evidence.index.crates) {
            let is_loaded = matches!(names.role, Role::Dependency | Role::OwnLibrary);
            if krate == SOLVER || is_loaded && caution == Caution::Everything {
                walk.facts.learn(Fact::Whole(ItemId::root(krate)));
            }
        }
        let instances = &evidence.instances;
        instances.all.iter().for_each(|it| walk.add_instance(it));
        for bound in &instances.bounds {
            walk.traits.offer_impls(&mut walk.facts, bound);
        }
        for &host in &instances.hosts {
            walk.facts.learn(Fact::Body(host, Code::CompilesOnly));
        }
        walk
    }

    /// Keeps a function that runs, and the impls that its bounds ask for.
    fn add_instance(&mut self, instance: &Instantiation) {
        let runs = Fact::Body(instance.function, Code::Runs);
        self.facts.learn(runs);
        self.facts.current = Some(runs);
        let Instantiation {
            function,
            values,
            arguments,
            ..
        } = instance;
        // Nothing may name a type that is only ever inferred, as the `R` of `T: Cheap<R>`.
        let is_built = |it: &&Type| {
            !it.item()
                .is_some_and(|it| self.evidence.coverage.is_unbuilt(it))
        };
        for (_, value) in self.index.call_values(*function, values, arguments) {
            self.facts.extend(
                value
                    .parts()
                    .into_iter()
                    .filter(is_built)
                    .filter_map(Fact::use_of),
            );
        }
        let bounds = self.index.call_obligations(*function, values, arguments);
        self.traits.require(&mut self.facts, bounds);
        self.facts.current = None;
    }

    /// Acts on all that has been learnt, until nothing new follows.
    pub fn run(&mut self) {
        loop {
            while let Some(fact) = self.facts.next_unvisited() {
                match fact {
                    Fact::Needed(item, code) => self.visit(item, code),
                    Fact::Body(function, code) => self.visit_body(function, code),
                    Fact::Whole(item) => self.keep_whole(item),
                    Fact::Proof(proof) => self.traits.follow_proof(&mut self.facts, proof),
                    Fact::OtherArms(item, part) => self.follow_other_arms(item, part),
                    _ => {}
                }
            }
            let Some(found) = self.callbacks.advance(&mut self.facts) else {
                return;
            };
            for (instance, caller) in &found.instances {
                self.facts.current = caller.map(|it| Fact::Body(it, Code::Runs));
                self.add_instance(instance);
            }
            self.traits.require(&mut self.facts, found.bounds);
        }
    }

    /// The parts of an item that are in the file, if it is kept.
    pub fn kept_parts(&self, id: ItemId) -> impl Iterator<Item = ItemPart> + use<> {
        let has_signature = match self.index.items[id].kind {
            Kind::Expanded(_) => self.facts.contains(Fact::Whole(id)),
            _ => self.facts.is_live(id),
        };
        let signature = has_signature.then(|| self.source(id, Part::Signature));
        let body = self.facts.has_body(id).then(|| self.source(id, Part::Body));
        signature.into_iter().chain(body)
    }

    fn source(&self, item: ItemId, part: Part) -> ItemPart {
        let is_untraced = self.facts.contains(Fact::about(item, part, Code::Untraced));
        ItemPart {
            item,
            part,
            all_rules: is_untraced || self.least(item) == Code::Untraced,
        }
    }

    /// The least that an item's code counts as.
    fn least(&self, item: ItemId) -> Code {
        match self.caution != Caution::Bold || self.evidence.coverage.is_unbuilt(item) {
            true => Code::Untraced,
            false => Code::Runs,
        }
    }

    /// Whether the part is also needed as code that is less known, which keeps more.
    fn is_covered(&self, id: ItemId, part: Part, code: Code) -> bool {
        let mut others = [Code::CompilesOnly, Code::Untraced].into_iter();
        others.any(|other| other > code && self.facts.contains(Fact::about(id, part, other)))
    }

    fn visit(&mut self, id: ItemId, code: Code) {
        let item = &self.index.items[id];
        self.facts.need(item.parent, Code::Runs);
        match &item.kind {
            Kind::Export(definition) => return self.facts.need([*definition], Code::Runs),
            Kind::Expanded(_) if self.caution == Caution::Everything => {
                return self.facts.learn(Fact::Whole(id));
            }
            // The look-ups that pass through any other import keep what they find there.
            Kind::Import(import) if import.name == "*" => {
                return self.follow(id, Part::Signature, Code::Runs);
            }
            Kind::Import(_) => return self.untraced.allow_for_twins(&mut self.facts, id),
            Kind::Block
            | Kind::Expanded(_)
            | Kind::ExternBlock
            | Kind::Macro(_)
            | Kind::Module(_) => return,
            _ => {}
        }
        if code == Code::Runs {
            let bounds = self.index.item_obligations(id);
            // `type Sum<A, B> = <A as Add<B>>::Output;` may use any impl of `Add`.
            for bound in bounds.iter().filter(|_| matches!(item.kind, Kind::Alias)) {
                self.traits.offer_impls(&mut self.facts, bound);
            }
            self.traits.require(&mut self.facts, bounds);
            self.facts.need(self.index.declarations(id), Code::Runs);
            self.untraced.allow_for_absence(&mut self.facts, id);
        }
        self.facts.learn(Fact::Needed(id, self.least(id)));
        self.facts.need(item.container, code);
        if matches!(item.kind, Kind::Derive(_)) {
            return self.facts.need(item.parent, code);
        } else if self.is_covered(id, Part::Signature, code) {
            return;
        }
        match item.kind {
            Kind::Opaque => self.follow(id, Part::Signature, code.max(Code::CompilesOnly)),
            _ => self.follow(id, Part::Signature, code),
        }
        if item.body().is_some() {
            self.choose_body(id, code);
        }
        if code == Code::Untraced {
            self.untraced.allow_for_twins(&mut self.facts, id);
        }
    }

    /// Keeps the body of a function that code at this level needs, if its signature is not enough.
    fn choose_body(&mut self, id: ItemId, code: Code) {
        let item = &self.index.items[id];
        let hides_type = item.hidden_types().next().is_some() || item.node.has_qualifier("async");
        let runs = self.evidence.instances.is_running(id);
        let is_same_everywhere =
            runs && !hides_type && !self.index.is_generic(id) && self.least(id) == Code::Runs;
        let body = match code {
            Code::Untraced if !is_same_everywhere => Code::Untraced,
            // `fn f() -> impl Iterator { .. }` has no type without its body.
            _ if hides_type && !runs => Code::CompilesOnly,
            // `const N: u8 = f();` runs `f` while compiling, and leaves no instance.
            _ if item.is_const_fn() => Code::Runs,
            _ => return,
        };
        self.facts.learn(Fact::Body(id, body));
    }

    fn visit_body(&mut self, id: ItemId, code: Code) {
        self.facts.learn(Fact::Needed(id, code));
        self.facts.learn(Fact::Body(id, self.least(id)));
        if !self.is_covered(id, Part::Body, code) {
            self.follow(id, Part::Body, code);
        }
    }

    fn keep_whole(&mut self, id: ItemId) {
        let item = &self.index.items[id];
        // The solver stays whole, except for its imports of macros that have already run.
        if item.written_by.is_none() && self.index.imports_procedural_macro(id) {
            return;
        }
        self.facts.need([id], Code::Runs);
        for &child in self.index.children(id) {
            self.facts.learn(Fact::Whole(child));
        }
        match item.kind {
            Kind::Import(_) | Kind::Expanded(_) | Kind::Macro(_) => {
                self.follow(id, Part::Signature, Code::Runs);
            }
            _ if item.body().is_some() && !self.facts.has_body(id) => {
                self.facts.learn(Fact::Body(id, Code::CompilesOnly));
            }
            _ => {}
        }
    }

    /// Keeps what a part of an item refers to, where that part is at the level `code`.
    fn follow(&mut self, id: ItemId, part: Part, code: Code) {
        let found = self.index.references(self.source(id, part));
        let (is_checked, coverage) = (self.least(id) != Code::Untraced, &self.evidence.coverage);
        let facts = &mut self.facts;
        // In `let map = read();` the word is no use of `fn map`, which has no instance.
        let runs = |it: &&Resolution| {
            it.own_targets()
                .any(|it| self.evidence.instances.is_running(it))
        };
        let functions = found
            .maybe_variables
            .iter()
            .filter(|it| code != Code::Runs || runs(it));
        for meanings in found.paths.iter().chain(functions) {
            let meanings = meanings.limited_to(|other| coverage.can_meet(id, other));
            facts.need(meanings.items(), code);
            if is_checked {
                self.untraced.allow_for_alternatives(facts, &meanings);
            }
        }
        // What an unexpanded macro call imports may be called from anywhere.
        let is_opaque = matches!(self.index.items[id].kind, Kind::Opaque);
        let imported = found
            .imported
            .iter()
            .filter(|&&it| coverage.can_meet(id, it));
        facts.need(imported.copied(), if is_opaque { code } else { Code::Runs });
        facts.need(found.implied.iter().copied(), Code::Runs);

        facts.extend(found.words.iter().map(|word| Fact::ForeignType(word)));
        facts.extend(found.defined.iter().map(|name| Fact::Defined(name)));
        facts.extend(found.rules.iter().map(|&(of, rule)| Fact::Rule(of, rule)));
        self.traits.require(facts, found.bounds.clone());
        self.untraced.allow_for_c_types(facts, id, &found.words);
        if code != Code::Untraced && !self.is_fully_known(id, part, &found) {
            self.untraced.mark(&mut self.facts, id, part, &found.words);
        }
        self.follow_members(&found, part, code);
    }

    /// Whether the compiler has shown all that the code may call on the judge's machine.
    fn is_fully_known(&mut self, id: ItemId, part: Part, found: &References) -> bool {
        let coverage = &self.evidence.coverage;
        let (portable, mut open): (Vec<_>, _) = found
            .choices
            .iter()
            .partition(|it| coverage.is_portable(it));
        if open.extract_if(.., |it| it.form == Form::Length).count() > 0 {
            self.untraced.allow_for_lengths(&mut self.facts, id);
        }
        // `if DEBUG { a.len() }` has to compile, though only other code has an instance of a `len`.
        let calls = portable.iter().flat_map(|choice| &choice.calls);
        self.facts
            .extend(calls.map(|name| Fact::WithoutInstance(name)));
        // `if T::FAST` may go the other way once the judge's build may have another type for `T`.
        let tested = portable.iter().filter(|it| it.form == Form::Tested);
        let constants = tested.flat_map(|choice| &choice.inputs.items);
        for &constant in constants.filter(|&&it| self.index.items[it].container.is_some()) {
            let premise = Fact::Needed(constant, Code::Untraced);
            self.facts.when([premise], Fact::OtherArms(id, part));
        }
        !coverage.has_open_condition(id, found)
            && (open.is_empty() || self.callbacks.follow_all_arms(id, &open))
    }

    fn follow_other_arms(&mut self, id: ItemId, part: Part) {
        let found = self.index.references(self.source(id, part));
        let tested = Vec::from_iter(found.choices.iter().filter(|it| it.form == Form::Tested));
        if !self.callbacks.follow_all_arms(id, &tested) {
            self.untraced.mark(&mut self.facts, id, part, &found.words);
        }
    }

    fn follow_members(&mut self, found: &References, part: Part, code: Code) {
        let instances = &self.evidence.instances;
        let lacks_instance = |name| part == Part::Body && !instances.has_name(name);
        for &(owner, name) in &found.members {
            self.facts.learn(Fact::Named(name, code));
            self.facts.extend(match owner {
                Owner::Item(owner) => Some(Fact::OfOwner(self.index.items[owner].name(), name)),
                Owner::Unknown => Some(Fact::OfAnyOwner(name)),
                Owner::Outside => None,
            });
            (self.facts).extend(lacks_instance(name).then_some(Fact::WithoutInstance(name)));
        }
        (self.facts).extend(found.operators.iter().map(|name| Fact::Named(name, code)));
        for member in &found.trait_members {
            self.keep_in_scope(member, code, lacks_instance(member.name));
        }
    }

    /// Keeps a trait and its imports, for code that names a member of it.
    fn keep_in_scope(&mut self, member: &TraitMember, code: Code, lacks_instance: bool) {
        self.facts.extend(member.item.map(Fact::InScope));
        let mut involved = member.route.iter().chain(&member.item);
        let is_unbuilt = involved.any(|&item| self.evidence.coverage.is_unbuilt(item));
        let code = if is_unbuilt { Code::Untraced } else { code };
        // An instance shows whether running code calls the method of this very trait.
        let has_instances = |&item: &ItemId| {
            code == Code::Runs && !lacks_instance && self.index.items[item].is_function()
        };
        let premise = member.item.filter(has_instances).map(Fact::live);
        for &item in member.route.iter() {
            self.facts.when(premise, Fact::Needed(item, code));
        }
    }
}
