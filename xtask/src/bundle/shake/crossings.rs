//! What shaking learns about names that cross from one crate to another. These stop resolving
//! once the crates share a file, so linking has to supply them.

use super::prune;
use super::reach::Walk;
use crate::bundle::ids::{CrateId, Id, SOLVER};
use crate::bundle::resolve::{Index, ItemId, Kind, Provider};
use crate::bundle::syntax::{Token, TokenId, Tokens, made};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

/// A call of another crate's macro.
#[derive(Clone, Copy)]
pub struct Call {
    /// The macro's name in the call.
    pub name: TokenId,
    /// The crate that expands it.
    pub caller: CrateId,
    /// The macro's name in its definition.
    pub export: TokenId,
}

/// A surviving `#[macro_export]` macro.
#[derive(Clone)]
pub struct Export {
    pub name: &'static str,
    /// `macro_rules! name { .. }`.
    pub definition: Vec<Token>,
    /// The `#[cfg]` attributes on it and around it.
    pub conditions: Vec<Token>,
    pub is_used_by_path: bool,
    pub is_used_textually: bool,
}

#[derive(Clone, Default)]
pub struct Crossings {
    import_heads: FxHashMap<TokenId, Provider>,
    borrowed: FxHashMap<TokenId, BTreeSet<(&'static str, Provider)>>,
    calls: BTreeMap<(TokenId, CrateId), Vec<TokenId>>,
    callbacks: BTreeSet<(TokenId, CrateId)>,
    declared_calls: FxHashSet<TokenId>,
    exports: BTreeMap<TokenId, Export>,
    provided_macro_crates: BTreeSet<&'static str>,
    solver_macros_capture: bool,
    /// The exported macros that their own crate calls by textual scope.
    textual_exports: FxHashSet<ItemId>,
    /// The macros that libraries call by a bare name, without surely defining them above.
    bare_calls: FxHashSet<&'static str>,
}

impl Crossings {
    /// The prelude entry that a module-level import starts from, given its first segment.
    pub fn import_head(&self, segment: TokenId) -> Option<Provider> {
        self.import_heads.get(&segment).copied()
    }

    /// The prelude names that a module's code uses, given its closing brace.
    pub fn borrowed(&self, brace: TokenId) -> impl Iterator<Item = (&'static str, Provider)> {
        self.borrowed.get(&brace).into_iter().flatten().copied()
    }

    pub fn exports(&self) -> impl Iterator<Item = (TokenId, &Export)> {
        self.exports.iter().map(|(&name, export)| (name, export))
    }

    /// The calls of other crates' macros, once for each macro that a call may mean.
    pub fn calls(&self) -> impl Iterator<Item = Call> {
        self.calls.iter().flat_map(|(&(name, caller), macros)| {
            macros.iter().map(move |&export| Call {
                name,
                caller,
                export,
            })
        })
    }

    /// Exported macros, each with a crate that may call it from a place that cannot be told.
    pub fn callbacks(&self) -> impl Iterator<Item = (TokenId, CrateId)> {
        self.callbacks.iter().copied()
    }

    /// Whether the call with this name is of a macro that is written in the program.
    pub fn is_declared_call(&self, name: TokenId) -> bool {
        self.declared_calls.contains(&name)
    }

    /// The judge's crates whose macros a library takes with `#[macro_use]`.
    pub fn provided_macro_crates(&self) -> impl Iterator<Item = &'static str> {
        self.provided_macro_crates.iter().copied()
    }

    /// Whether a macro of the solver would capture a library's call, if it stood above it.
    pub fn solver_macros_capture(&self) -> bool {
        self.solver_macros_capture
    }
}

/// What the walk tells.
impl Crossings {
    pub(super) fn note_import(&mut self, head: TokenId, provider: Provider) {
        self.import_heads.insert(head, provider);
    }

    pub(super) fn note_borrowed(
        &mut self,
        module: TokenId,
        name: &'static str,
        provider: Provider,
    ) {
        self.borrowed
            .entry(module)
            .or_default()
            .insert((name, provider));
    }

    pub(super) fn note_bare_call(&mut self, name: &'static str) {
        self.bare_calls.insert(name);
    }

    pub(super) fn declare_call(&mut self, name: TokenId) {
        self.declared_calls.insert(name);
    }

    /// A call by the token `name`, which the crate `caller` expands, may mean any of `macros`.
    pub(super) fn note_call(
        &mut self,
        index: &Index,
        name: TokenId,
        caller: CrateId,
        macros: &[ItemId],
        is_textual: bool,
    ) {
        self.declare_call(name);
        self.textual_exports
            .extend(macros.iter().filter(|_| is_textual));
        let foreign = macros
            .iter()
            .filter(|&&item| index.crate_of(item) != caller);
        let foreign: Vec<_> = foreign.map(|&item| index.macro_id(item)).collect();
        if foreign.is_empty() {
            return;
        }
        self.calls.insert((name, caller), foreign);
        if name == TokenId::NONE || !index.tokens(name.krate).is(name.index as usize + 1, "!") {
            self.leave_alone(name, caller);
        }
    }

    /// For a name that is passed on, or that may mean something else than the macro found for it.
    pub(super) fn leave_alone(&mut self, name: TokenId, caller: CrateId) {
        let macros = self.calls.remove(&(name, caller)).unwrap_or_default();
        self.callbacks
            .extend(macros.into_iter().map(|export| (export, caller)));
    }

    /// Adds what can be told only once it is known which items stay.
    pub(super) fn complete(&mut self, walk: &Walk) {
        let (index, facts) = (walk.survey.index, &walk.facts);
        for (id, item) in index.items().filter(|&(id, _)| facts.is_live(id)) {
            if let (Kind::Macro(Some(export)), Some(definition)) = (&item.kind, item.definition()) {
                let around = successors(Some(id), |&id| index.items[id].parent)
                    .map(|id| index.items[id].node);
                let conditions = around
                    .flat_map(|node| node.attributes())
                    .filter(|attribute| attribute.name() == "cfg");
                let export = Export {
                    name: definition.name.text,
                    definition: prune::definition(walk, id),
                    conditions: conditions
                        .flat_map(|cfg| [&made("#["), cfg.meta, &made("]")].concat())
                        .collect(),
                    is_used_by_path: facts.is_live(*export),
                    is_used_textually: self.textual_exports.contains(&id),
                };
                self.exports.insert(definition.name.id, export);
            }
        }
        for (id, krate) in CrateId::enumerate(&index.crates) {
            let root = ItemId::root(id);
            for taken in krate
                .macro_crates
                .iter()
                .filter(|_| facts.is_live(root) && id != SOLVER)
            {
                if let Provider::Foreign(name) = taken.provider
                    && !matches!(name, "std" | "core")
                {
                    self.provided_macro_crates.insert(name);
                }
            }
        }
        let mut solver_macros = index
            .textual_macros(index.crates[SOLVER].last_macro)
            .chain(index.crates[SOLVER].late_macros.clone());
        self.solver_macros_capture =
            solver_macros.any(|item| self.bare_calls.contains(index.items[item].name()));
    }
}
