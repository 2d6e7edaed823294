//! Walks the graph of references, from the solver and from the functions that run.

use super::bounds::Solver;
use super::callbacks::Callbacks;
use super::evidence::Instantiation;
use super::facts::{Code, Fact, Facts};
use super::input::Survey;
use super::rules;
use super::unchecked::Unchecked;
use crate::bundle::ids::{CrateId, Id, SOLVER};
use crate::bundle::load::Role;
use crate::bundle::resolve::{
    Index, ItemId, Kind, Owner, Part, References, Resolution, Source, TraitMember,
};

/// How far the walk trusts what the compiler has told.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Caution {
    Bold,
    /// All code counts as unchecked, so no instances are needed.
    ByName,
    /// Nothing is cut.
    Everything,
}

pub struct Walk<'a> {
    pub survey: &'a Survey<'a>,
    pub index: &'a Index<'a>,
    pub facts: Facts,
    caution: Caution,
    solver: Solver<'a>,
    callbacks: Callbacks<'a>,
    unchecked: Unchecked<'a>,
}

impl<'a> Walk<'a> {
    /// Starts from the roots: the whole solver, and every function that has an instance.
    pub fn new(survey: &'a Survey<'a>, caution: Caution) -> Self {
        let mut walk = Self {
            survey,
            index: survey.index,
            facts: Facts::default(),
            caution,
            solver: Solver::new(survey),
            callbacks: Callbacks::new(survey),
            unchecked: Unchecked::new(survey),
        };
        rules::add(survey, &mut walk.facts);
        for (krate, names) in CrateId::enumerate(&survey.index.crates) {
            let is_loaded = matches!(names.role, Role::Dependency | Role::OwnLibrary);
            if krate == SOLVER || is_loaded && caution == Caution::Everything {
                walk.facts.learn(Fact::Whole(ItemId::root(krate)));
            }
        }
        let instances = &survey.instances;
        instances.all.iter().for_each(|it| walk.add_instance(it));
        for bound in &instances.bounds {
            walk.solver.offer_impls(&mut walk.facts, bound);
        }
        for &host in &instances.hosts {
            walk.facts.learn(Fact::Body(host, Code::Idle));
        }
        walk
    }

    /// Keeps a function that runs, and the impls that its bounds ask for.
    fn add_instance(&mut self, instance: &Instantiation) {
        let runs = Fact::Body(instance.function, Code::Traced);
        self.facts.learn(runs);
        self.facts.current = Some(runs);
        self.solver.require_for_instance(&mut self.facts, instance);
        self.facts.current = None;
    }

    /// Acts on all that has been learnt, until nothing new follows.
    pub fn run(&mut self) {
        loop {
            while let Some(fact) = self.facts.next_news() {
                match fact {
                    Fact::Needed(item, code) => self.visit(item, code),
                    Fact::Body(function, code) => self.visit_body(function, code),
                    Fact::Whole(item) => self.keep_whole(item),
                    Fact::Proof(proof) => self.solver.follow_proof(&mut self.facts, proof),
                    _ => {}
                }
            }
            let Some(found) = self.callbacks.advance(&mut self.facts) else {
                return;
            };
            found.instances.iter().for_each(|it| self.add_instance(it));
            for bound in found.bounds {
                self.solver.require(&mut self.facts, bound);
            }
        }
    }

    /// The parts of an item that are in the file, if it is kept.
    pub fn kept_parts(&self, id: ItemId) -> impl Iterator<Item = Source> + use<> {
        let has_signature = match self.index.items[id].kind {
            Kind::Expanded(_) => self.facts.holds(Fact::Whole(id)),
            _ => self.facts.is_live(id),
        };
        let signature = has_signature.then(|| self.source(id, Part::Signature));
        let body = self.facts.has_body(id).then(|| self.source(id, Part::Body));
        signature.into_iter().chain(body)
    }

    fn source(&self, item: ItemId, part: Part) -> Source {
        let is_unchecked = self.facts.holds(Fact::about(item, part, Code::Unseen));
        Source {
            item,
            part,
            all_rules: is_unchecked || self.least(item) == Code::Unseen,
        }
    }

    /// The least that an item's code counts as.
    fn least(&self, item: ItemId) -> Code {
        match self.caution != Caution::Bold || self.survey.coverage.is_unbuilt(item) {
            true => Code::Unseen,
            false => Code::Traced,
        }
    }

    /// Whether the part is also needed as code that is less known, which keeps more.
    fn is_covered(&self, id: ItemId, part: Part, code: Code) -> bool {
        let mut others = [Code::Idle, Code::Unseen].into_iter();
        others.any(|other| other > code && self.facts.holds(Fact::about(id, part, other)))
    }

    fn visit(&mut self, id: ItemId, code: Code) {
        let item = &self.index.items[id];
        self.facts.need(item.parent, Code::Traced);
        match &item.kind {
            Kind::Export(definition) => return self.facts.need([*definition], Code::Traced),
            Kind::Expanded(_) if self.caution == Caution::Everything => {
                return self.facts.learn(Fact::Whole(id));
            }
            // The look-ups that pass through any other import keep what they find there.
            Kind::Import(import) if import.name == "*" => {
                return self.follow(id, Part::Signature, Code::Traced);
            }
            Kind::Block
            | Kind::Expanded(_)
            | Kind::ExternBlock
            | Kind::Import(_)
            | Kind::Macro(_)
            | Kind::Module(_) => return,
            _ => {}
        }
        if code == Code::Traced {
            self.solver.require_for_item(&mut self.facts, id);
            self.facts.need(self.survey.declarations(id), Code::Traced);
            self.unchecked.allow_for_absence(&mut self.facts, id);
        }
        self.facts.learn(Fact::Needed(id, self.least(id)));
        self.facts.need(item.container, code);
        if matches!(item.kind, Kind::Derive(_)) {
            return self.facts.need(item.parent, code);
        } else if self.is_covered(id, Part::Signature, code) {
            return;
        }
        match item.kind {
            Kind::Opaque => self.follow(id, Part::Signature, code.max(Code::Idle)),
            _ => self.follow(id, Part::Signature, code),
        }
        if item.body().is_some() {
            self.choose_body(id, code);
        }
        if code == Code::Unseen {
            self.unchecked.allow_for_twins(&mut self.facts, id);
        }
    }

    /// Keeps the body of a function that such code needs, if its signature is not enough.
    fn choose_body(&mut self, id: ItemId, code: Code) {
        let item = &self.index.items[id];
        let hides_type = item.hidden_types().next().is_some() || item.node.has_qualifier("async");
        let runs = self.survey.instances.is_running(id);
        let is_same_everywhere =
            runs && !hides_type && !self.index.is_generic(id) && self.least(id) == Code::Traced;
        let body = match code {
            Code::Unseen if !is_same_everywhere => Code::Unseen,
            // `fn f() -> impl Iterator { .. }` has no type without its body.
            _ if hides_type && !runs => Code::Idle,
            // `const N: u8 = f();` runs `f` while compiling, and leaves no instance.
            _ if item.is_const_fn() => Code::Traced,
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
        self.facts.need([id], Code::Traced);
        for &child in self.index.children(id) {
            self.facts.learn(Fact::Whole(child));
        }
        match item.kind {
            Kind::Import(_) | Kind::Expanded(_) | Kind::Macro(_) => {
                self.follow(id, Part::Signature, Code::Traced);
            }
            _ if item.body().is_some() && !self.facts.has_body(id) => {
                self.facts.learn(Fact::Body(id, Code::Idle));
            }
            _ => {}
        }
    }

    /// Keeps what a part of an item refers to, where that part is such `code`.
    fn follow(&mut self, id: ItemId, part: Part, code: Code) {
        let found = self.index.references(self.source(id, part));
        let (is_checked, coverage) = (self.least(id) != Code::Unseen, &self.survey.coverage);
        let facts = &mut self.facts;
        // In `let map = read();` the word is no use of `fn map`, which has no instance.
        let runs = |it: &&Resolution| {
            it.own_targets()
                .any(|it| self.survey.instances.is_running(it))
        };
        let functions = found
            .maybe_variables
            .iter()
            .filter(|it| code != Code::Traced || runs(it));
        for meanings in found.paths.iter().chain(functions) {
            let meanings = meanings.limited_to(|other| coverage.can_meet(id, other));
            facts.need(meanings.items(), code);
            if is_checked {
                self.unchecked.allow_for_alternatives(facts, &meanings);
            }
        }
        // What an unexpanded macro call imports may be called from anywhere.
        let is_opaque = matches!(self.index.items[id].kind, Kind::Opaque);
        let imported = found
            .imported
            .iter()
            .filter(|&&it| coverage.can_meet(id, it));
        facts.need(
            imported.copied(),
            if is_opaque { code } else { Code::Traced },
        );
        facts.need(found.implied.iter().copied(), Code::Traced);

        facts.extend(found.words.iter().map(|word| Fact::Foreign(word)));
        facts.extend(found.defined.iter().map(|name| Fact::Defined(name)));
        facts.extend(found.rules.iter().map(|&(of, rule)| Fact::Rule(of, rule)));
        for bound in &found.bounds {
            self.solver.require(facts, bound.clone());
        }
        for &of in &found.traits {
            self.solver.require_of_signature(facts, id, of);
        }
        if code != Code::Unseen && !self.is_fully_known(id, &found) {
            self.unchecked.mark(&mut self.facts, id, part);
        }
        self.follow_members(&found, part, code);
    }

    /// Whether the compiler has shown all that the code may call on the judge's machine.
    fn is_fully_known(&mut self, id: ItemId, found: &References) -> bool {
        let (index, coverage) = (self.index, &self.survey.coverage);
        let (portable, open): (Vec<_>, _) = found
            .choices
            .iter()
            .partition(|it| coverage.is_portable(index, it));
        // `if DEBUG { a.len() }` has to compile, though only other code has an instance of a `len`.
        let calls = portable.iter().flat_map(|choice| &choice.calls);
        self.facts.extend(calls.map(|name| Fact::Unexplained(name)));
        !coverage.has_open_condition(index, id, found)
            && (open.is_empty() || self.callbacks.follow_all_arms(id, &open))
    }

    fn follow_members(&mut self, found: &References, part: Part, code: Code) {
        let instances = &self.survey.instances;
        let is_unexplained = |name| part == Part::Body && !instances.explains(name);
        for &(owner, name) in &found.members {
            self.facts.learn(Fact::Named(name, code));
            self.facts.extend(match owner {
                Owner::Item(owner) => Some(Fact::Inherent(self.index.items[owner].name(), name)),
                Owner::Unknown => Some(Fact::Associated(name)),
                Owner::Outside => None,
            });
            (self.facts).extend(is_unexplained(name).then_some(Fact::Unexplained(name)));
        }
        (self.facts).extend(found.operators.iter().map(|name| Fact::Named(name, code)));
        for member in &found.trait_members {
            self.keep_in_scope(member, code, is_unexplained(member.name));
        }
    }

    /// Keeps a trait and its imports, for code that names a member of it.
    fn keep_in_scope(&mut self, member: &TraitMember, code: Code, is_unexplained: bool) {
        let mut involved = member.route.iter().chain(&member.item);
        let is_unbuilt = involved.any(|&item| self.survey.coverage.is_unbuilt(item));
        let code = if is_unbuilt { Code::Unseen } else { code };
        // An instance shows whether running code calls the method of this very trait.
        let has_instances = |&item: &ItemId| {
            code == Code::Traced && !is_unexplained && self.index.items[item].is_function()
        };
        let premise = member.item.filter(has_instances).map(Fact::live);
        for &item in member.route.iter() {
            self.facts.when(premise, Fact::Needed(item, code));
        }
    }
}
