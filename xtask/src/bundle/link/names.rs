//! The names by which the kept code reaches other crates. Such names stop resolving once the
//! crates share a file, so linking has to supply them.

use crate::bundle::ids::{CrateId, Id, SOLVER};
use crate::bundle::resolve::{Index, ItemId, Kind, MacroUse, Provider};
use crate::bundle::shake::Kept;
use crate::bundle::syntax::{TokenId, Tokens};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct UsedNames {
    /// By the first segment of a module's import, the prelude entry that it starts from.
    pub import_heads: FxHashMap<TokenId, Provider>,
    /// By the closing brace of a module, the prelude names that its code uses.
    from_preludes: FxHashMap<TokenId, BTreeSet<(&'static str, Provider)>>,
    /// By a call's name and the crate that expands it, the other crates' macros that it may mean.
    /// A macro is known by the name in its definition.
    pub calls: BTreeMap<(TokenId, CrateId), Vec<TokenId>>,
    /// The macros that a crate calls in a way that cannot be redirected, as when it passes the
    /// name to another macro.
    pub indirect_calls: BTreeSet<(TokenId, CrateId)>,
    /// The names of the calls whose macro is written in the program.
    pub own_calls: FxHashSet<TokenId>,
    /// The macros that some call finds by textual scope.
    pub textual_macros: FxHashSet<ItemId>,
    /// The names of the libraries' calls that a macro of the solver could capture.
    capturable: FxHashSet<&'static str>,
}

impl UsedNames {
    pub fn new(index: &Index, kept: &Kept) -> Self {
        let mut names = Self::default();
        for &source in &kept.parts {
            let references = index.references(source);
            let is_import = matches!(index.items[source.item].kind, Kind::Import(_));
            for used in &references.prelude_names {
                if is_import {
                    names.import_heads.insert(used.name.id, used.provider);
                } else {
                    let of_module = names.from_preludes.entry(used.module).or_default();
                    of_module.insert((used.name.name, used.provider));
                }
            }
            for call in &references.calls {
                names.add_call(index, call, index.crate_of(source.item));
            }
        }
        names
    }

    fn add_call(&mut self, index: &Index, call: &MacroUse, caller: CrateId) {
        let name = call.name.id;
        if call.can_be_captured && caller != SOLVER {
            self.capturable.insert(call.name.name);
        }
        if call.is_local || !call.macros.is_empty() {
            self.own_calls.insert(name);
        }
        if call.is_textual {
            self.textual_macros.extend(&call.macros);
        }
        let foreign = call
            .macros
            .iter()
            .filter(|&&it| index.crate_of(it) != caller);
        let foreign = Vec::from_iter(foreign.map(|&item| index.macro_id(item)));
        let is_written_as_call =
            name != TokenId::NONE && index.tokens(name.krate).is(name.index as usize + 1, "!");
        if call.is_local || !is_written_as_call {
            (self.indirect_calls).extend(foreign.into_iter().map(|called| (called, caller)));
        } else if !foreign.is_empty() {
            self.calls.insert((name, caller), foreign);
        }
    }

    /// The prelude names that a module's code uses, given its closing brace.
    pub fn prelude_names(&self, brace: TokenId) -> impl Iterator<Item = (&'static str, Provider)> {
        self.from_preludes
            .get(&brace)
            .into_iter()
            .flatten()
            .copied()
    }

    /// Whether a macro of the solver would capture a library's call, if it stood above it.
    pub fn solver_macros_capture(&self, index: &Index) -> bool {
        let solver = &index.crates[SOLVER];
        let mut macros = solver.macros.iter().chain(&solver.late_macros);
        macros.any(|&item| self.capturable.contains(index.items[item].name()))
    }
}

/// The judge's crates whose macros a kept library takes with `#[macro_use]`.
pub fn provided_macro_crates(index: &Index, kept: &Kept) -> Vec<&'static str> {
    let crates = CrateId::enumerate(&index.crates);
    let libraries = crates.filter(|&(id, _)| id != SOLVER && kept.tokens(id).is_some());
    let taken = libraries.flat_map(|(_, krate)| &krate.macro_crates);
    let names = taken.filter_map(|taken| match taken.provider {
        Provider::Foreign(name) if !matches!(name, "std" | "core") => Some(name),
        _ => None,
    });
    BTreeSet::from_iter(names).into_iter().collect()
}
