//! Names the module that each crate becomes at the bundle's root.

use crate::bundle::ids::{CrateId, Id, SOLVER};
use crate::bundle::resolve::{Index, ItemId, Namespace, Provider, Resolution, ScopeId};
use crate::bundle::shake::Kept;
use crate::bundle::syntax::{SyntaxKind, Tokens};

/// Each crate's own name, with as many `_` after it as it takes to clash with nothing.
pub fn names(index: &Index, kept: &Kept) -> Vec<String> {
    let mut modules = Vec::new();
    for (id, krate) in CrateId::enumerate(&index.crates) {
        let mut name = if id == SOLVER { "solver" } else { krate.name }.to_owned();
        if kept.tokens(id).is_none() {
            name += "_unused";
        }
        while modules.contains(&name) || is_taken_at_root(index, &name, id) {
            name.push('_');
        }
        modules.push(name);
    }
    modules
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
    let is_relative = |at: usize| matches!(tokens.qualifier(at), "self" | "super" | "crate");
    let means_another = match index.crates[SOLVER].externs.get(name) {
        Some(&provider) if provider != Provider::Crate(owner) => true,
        Some(_) => !is_extern_crate && mentions.any(is_relative),
        None => mentions.any(|at| !matches!(tokens.before(at), "::" | ".") || is_relative(at)),
    };
    is_bound || means_another
}
