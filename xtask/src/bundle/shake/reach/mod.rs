//! Walks from the solver and the functions that run, through everything that they need.

mod code;
mod macros;
mod paths;
mod unseen;

use super::Survey;
use super::bounds::Bounds;
use super::crossings::Crossings;
use super::facts::{Code, Fact, Facts};
use super::rules;
use super::traits::TraitsInScope;
use crate::bundle::ids::{CrateId, Id, SOLVER};
use crate::bundle::load::Role;
use crate::bundle::resolve::{Index, ItemId, Kind, Namespace, ScopeId, Target};
use crate::bundle::syntax::SyntaxKind;
use rustc_hash::{FxHashMap, FxHashSet};

/// How far the walk trusts what the compiler has told.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Caution {
    Bold,
    /// All code counts as unseen, so no instances are needed.
    ByName,
    /// Nothing is cut.
    Everything,
}

pub struct Walk<'a> {
    pub survey: &'a Survey<'a>,
    /// The program's, with the imports within functions that the walk has come upon.
    pub index: Index<'a>,
    pub caution: Caution,
    pub facts: Facts,
    pub bounds: Bounds,
    pub crossings: Crossings,
    /// The items whose macro calls would take other rules, were the items written out.
    pub fragile: FxHashSet<ItemId>,
    traits: FxHashMap<(ScopeId, Code), TraitsInScope>,
    resolved_names: FxHashSet<(ScopeId, &'static str, Code)>,
    exposed_symbols: FxHashSet<&'static str>,
}

impl<'a> Walk<'a> {
    pub fn new(survey: &'a Survey<'a>, caution: Caution) -> Self {
        let mut walk = Self {
            survey,
            index: survey.index.clone(),
            caution,
            facts: Facts::default(),
            bounds: Bounds::default(),
            crossings: Crossings::default(),
            fragile: FxHashSet::default(),
            traits: FxHashMap::default(),
            resolved_names: FxHashSet::default(),
            exposed_symbols: FxHashSet::default(),
        };
        rules::add(survey, &mut walk.facts);
        for (krate, names) in CrateId::enumerate(&survey.index.crates) {
            let is_loaded = matches!(names.role, Role::Dependency | Role::OwnLibrary);
            if krate == SOLVER || is_loaded && caution == Caution::Everything {
                walk.facts.learn(Fact::Whole(ItemId::root(krate)));
            }
        }
        let instances = &survey.instances;
        for instance in &instances.all {
            walk.facts
                .learn(Fact::Body(instance.function, Code::Traced));
            walk.require_for_instance(instance);
        }
        instances
            .bounds
            .iter()
            .for_each(|bound| walk.offer_impls(bound));
        instances
            .hosts
            .iter()
            .for_each(|&host| walk.facts.learn(Fact::Body(host, Code::Idle)));
        walk
    }

    /// Acts on all that has been learnt.
    pub fn run(&mut self) {
        while let Some(fact) = self.facts.next_news() {
            match fact {
                Fact::Needed(item, code) => self.visit(item, code),
                Fact::Body(function, code) => self.visit_body(function, code),
                Fact::Whole(item) => self.keep_whole(item),
                Fact::Proof(proof) => self.follow_proof(proof),
                _ => {}
            }
        }
    }

    /// The least that an item's code counts as.
    fn least(&self, item: ItemId) -> Code {
        match self.caution > Caution::Bold || self.survey.coverage.is_unbuilt(item) {
            true => Code::Unseen,
            false => Code::Traced,
        }
    }

    fn visit(&mut self, id: ItemId, code: Code) {
        let item = self.index.items[id].clone();
        self.facts.need(item.parent, Code::Traced);
        match &item.kind {
            Kind::Export(definition) => return self.facts.need([*definition], Code::Traced),
            Kind::Import(import) if code == Code::Traced => return self.module_import(id, import),
            Kind::Expanded(_) if self.caution == Caution::Everything => {
                return self.facts.learn(Fact::Whole(id));
            }
            Kind::Block
            | Kind::Expanded(_)
            | Kind::ExternBlock
            | Kind::Import(_)
            | Kind::LocalImport(_)
            | Kind::Macro(_)
            | Kind::Module(_) => return,
            _ => {}
        }
        if code == Code::Traced {
            self.require_for_item(id);
            self.agree_with_trait(id);
            self.allow_for_absence(id);
        }
        self.facts.learn(Fact::Needed(id, self.least(id)));
        self.facts.need(item.container, code);
        if matches!(item.kind, Kind::Derive(_)) {
            return self.facts.need(item.parent, code);
        }
        // What is read for less known code covers the rest.
        if [Code::Idle, Code::Unseen]
            .into_iter()
            .any(|other| other > code && self.facts.holds(Fact::Needed(id, other)))
        {
            return;
        }
        let is_opaque = matches!(item.kind, Kind::Opaque);
        self.read(
            id,
            if is_opaque {
                code.max(Code::Idle)
            } else {
                code
            },
            item.head(),
            false,
        );
        if item.body().is_some() {
            self.choose_body(id, code);
        }
        if code == Code::Unseen {
            self.stand_in(id);
        }
    }

    /// Keeps the body of a function that such code needs, if its signature is not enough.
    fn choose_body(&mut self, id: ItemId, code: Code) {
        let item = &self.survey.index.items[id];
        let returned = item
            .node
            .child(SyntaxKind::RET_TYPE)
            .into_iter()
            .flat_map(|kind| kind.descendants());
        let hides_type = returned
            .into_iter()
            .any(|node| node.kind() == SyntaxKind::IMPL_TRAIT_TYPE)
            || item.has_qualifier("async");
        let runs = self.survey.instances.is_running(id);
        let is_same_everywhere =
            runs && !hides_type && !self.is_generic(id) && self.least(id) == Code::Traced;
        let body = match code {
            Code::Unseen if !is_same_everywhere => Code::Unseen,
            _ if hides_type && !runs => Code::Idle,
            _ if item.is_const_fn() => Code::Traced,
            _ => return,
        };
        self.facts.learn(Fact::Body(id, body));
    }

    fn visit_body(&mut self, id: ItemId, code: Code) {
        self.facts.learn(Fact::Needed(id, code));
        self.facts.learn(Fact::Body(id, self.least(id)));
        let is_covered = [Code::Idle, Code::Unseen]
            .into_iter()
            .any(|other| other > code && self.facts.holds(Fact::Body(id, other)));
        if let (Some(body), false) = (self.survey.index.items[id].body(), is_covered) {
            self.read(id, code, body.tokens(), true);
            self.note_constant_branches(body);
        }
    }

    /// A trait has to declare the members of its impls.
    fn agree_with_trait(&mut self, id: ItemId) {
        let (index, item) = (&self.survey.index, &self.survey.index.items[id]);
        let header = item
            .container
            .and_then(|container| self.survey.headers.get(container));
        let Some(own) = header.and_then(|header| header.own_trait()) else {
            return;
        };
        match item.kind {
            Kind::Opaque => self.facts.need(index.members(own), Code::Traced),
            _ => self
                .facts
                .need(index.members_named(own, item.name()), Code::Traced),
        }
    }

    fn keep_whole(&mut self, id: ItemId) {
        let (index, item) = (&self.survey.index, &self.survey.index.items[id]);
        if self.is_spent_import(id) {
            return;
        }
        self.facts.need([id], Code::Traced);
        index
            .children(id)
            .iter()
            .for_each(|&child| self.facts.learn(Fact::Whole(child)));
        match &item.kind {
            Kind::Import(import) => _ = self.import(id, import, true),
            Kind::Expanded(expansion) => self.keep_call(id, expansion),
            Kind::Macro(_) => self.keep_rules(id),
            _ if item.body().is_some() && !self.survey.instances.is_running(id) => {
                self.facts.learn(Fact::Body(id, Code::Idle))
            }
            _ => {}
        }
    }

    /// The solver stays whole, except for its imports of macros that have already run.
    fn is_spent_import(&self, id: ItemId) -> bool {
        let item = &self.index.items[id];
        if !matches!(item.kind, Kind::Import(_)) || item.written_by.is_some() {
            return false;
        }
        let targets = Namespace::ALL
            .into_iter()
            .flat_map(|namespace| self.index.follow(id, namespace).0);
        let mut targets = targets.peekable();
        targets.peek().is_some() && targets.all(|target| self.is_stand_in(target))
    }

    fn is_stand_in(&self, target: Target) -> bool {
        target.item().is_some_and(|item| {
            matches!(self.index.items[item].kind, Kind::Macro(_))
                && self.index.crates[self.index.crate_of(item)].role == Role::Procedural
        })
    }
}
