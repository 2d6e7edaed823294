//! What shaking learns about names that cross from one crate to another. These stop resolving
//! once the crates share a file, so relocation has to supply them.

use super::index::{Index, ItemId, Kind, MacroCrate, Namespace, ScopeId};
use super::inference::Facts;
use super::lookup::Resolution;
use crate::bundle::ids::Id;
use crate::bundle::record::{CrateId, SOLVER};
use crate::bundle::syntax::{SyntaxKind, Token, TokenId, Tokens, made};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

/// What stands behind a name that a module sees without importing it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Provider {
    Crate(CrateId),
    /// A crate that the judge's compiler has, by its real name.
    Foreign(&'static str),
    /// An exported macro, by the token that names it in its definition.
    Macro(TokenId),
    /// What a crate imported under this name, as seen through `#[macro_use]`.
    Reexport(CrateId, &'static str),
    /// The standard `module_path!`, whose value would change.
    ModulePath,
}

/// A surviving `#[macro_export]` macro.
pub struct Export {
    pub name: &'static str,
    /// `macro_rules! name { .. }`.
    pub definition: Vec<Token>,
    /// The `#[cfg]` attributes on it and around it.
    pub conditions: Vec<Token>,
    pub is_used_by_path: bool,
    pub is_used_textually: bool,
}

#[derive(Default)]
pub struct Links {
    /// Each crate's extern prelude.
    pub externs: Vec<FxHashMap<&'static str, Provider>>,
    /// The first segments of module-level imports that come from a prelude.
    pub import_heads: FxHashMap<TokenId, Provider>,
    /// The prelude names that each module's code uses, by the module's closing brace.
    pub borrowed: FxHashMap<TokenId, BTreeSet<(&'static str, Provider)>>,
    pub exports: BTreeMap<TokenId, Export>,
    /// For a macro's name in a call, and the crate that expands the call: the macros of other
    /// crates that it may mean.
    pub calls: BTreeMap<(TokenId, CrateId), Vec<TokenId>>,
    /// Exported macros that a crate may call from a place that cannot be told.
    pub callbacks: BTreeSet<(TokenId, CrateId)>,
    /// The names of calls that resolve to a macro written in the program.
    pub declared_calls: FxHashSet<TokenId>,
    /// Provided crates whose macros a library takes with `#[macro_use]`.
    pub provided_macro_crates: BTreeSet<&'static str>,
    /// A provided crate, and the head of a path that names another crate under a glob from it.
    pub under_provided_globs: BTreeSet<(&'static str, TokenId)>,
    /// The name of each crate's module at the bundle's root.
    pub modules: Vec<String>,
    /// Whether a macro of the solver would capture a library's call, if it stood above it.
    pub solver_macros_capture: bool,
}

impl Links {
    /// Adds what can be told only once it is known which items stay.
    pub(super) fn complete(
        &mut self,
        index: &Index,
        facts: &Facts,
        textual_exports: &FxHashSet<ItemId>,
        library_calls: &FxHashSet<&str>,
    ) {
        for (id, item) in index.items().filter(|&(id, _)| facts.is_live(id)) {
            if let (Kind::Macro(Some(export)), Some(definition)) = (&item.kind, item.definition()) {
                let around = successors(Some(id), |&id| index.items[id].parent)
                    .map(|id| index.items[id].node);
                let conditions = around
                    .flat_map(|node| node.attributes())
                    .filter(|attribute| attribute.name() == "cfg");
                let export = Export {
                    name: definition.name.text,
                    definition: item.node.tokens()[definition.range].to_vec(),
                    conditions: conditions
                        .flat_map(|cfg| [&made("#["), cfg.meta, &made("]")].concat())
                        .collect(),
                    is_used_by_path: facts.is_live(*export),
                    is_used_textually: textual_exports.contains(&id),
                };
                self.exports.insert(definition.name.id, export);
            }
        }
        for (id, krate) in CrateId::enumerate(&index.crates) {
            let root = ItemId::root(id);
            self.externs.push(krate.externs.clone());
            for MacroCrate { provider, .. } in krate
                .macro_crates
                .iter()
                .filter(|_| facts.is_live(root) && id != SOLVER)
            {
                if let Provider::Foreign(name) = *provider
                    && !matches!(name, "std" | "core")
                {
                    self.provided_macro_crates.insert(name);
                }
            }
            let mut name = if id == SOLVER { "solver" } else { krate.name }.to_owned();
            while facts.is_live(root)
                && (self.modules.contains(&name) || is_taken_at_root(index, &name, id))
            {
                name.push('_');
            }
            self.modules.push(if facts.is_live(root) {
                name
            } else {
                format!("{name}_unused")
            });
        }
        let mut solver_macros = index
            .textual_macros(index.crates[SOLVER].last_macro)
            .chain(index.crates[SOLVER].late_macros.clone());
        self.solver_macros_capture =
            solver_macros.any(|item| library_calls.contains(index.items[item].name()));
    }
}

/// Whether a module `name` for the crate `owner`, at the solver's root, could change what some name
/// of the solver means.
fn is_taken_at_root(index: &Index, name: &str, owner: CrateId) -> bool {
    let mut found = Resolution::default();
    for namespace in Namespace::ALL {
        index.search(ScopeId::root(SOLVER), name, namespace, &mut found);
    }
    // An `extern crate` of the same name gives way to the module.
    let is_extern_crate = found.via.iter().any(|&item| {
        index.items[item].node.kind() == SyntaxKind::EXTERN_CRATE
            && index.items[item].parent == Some(ItemId::root(SOLVER))
    });
    let is_bound = found.targets.len() > usize::from(is_extern_crate);

    // Where the solver cannot mean the crate, it means a primitive type or what a foreign glob brings.
    let tokens = index.items[ItemId::root(SOLVER)].node.tokens();
    let mut mentions = (0..tokens.len()).filter(|&at| tokens[at].name() == name);
    let is_relative = |at: usize| {
        matches!(
            tokens.text_at(at.wrapping_sub(2)),
            "self" | "super" | "crate"
        )
    };
    let means_another = match index.crates[SOLVER].externs.get(name) {
        Some(&provider) if provider != Provider::Crate(owner) => true,
        Some(_) => !is_extern_crate && mentions.any(is_relative),
        None => mentions.next().is_some(),
    };
    is_bound || means_another
}
