//! A module that a glob brings in, and that has a crate's name. `use super::*` would now bring the
//! crate too, so the module is imported by name.
//!
//! ```text
//! use super::*; use tools::*;   ->   use super::*; use tools::{*, kit};
//! ```

use super::{Linker, Relocation};
use crate::bundle::ids::{Id, SOLVER};
use crate::bundle::resolve::{Namespace, Resolution, ScopeId};
use crate::bundle::syntax::{TokenId, Tokens, synthetic};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// By the `*` that brings them in.
pub type ContestedNames = FxHashMap<TokenId, Vec<&'static str>>;

pub fn contested(linker: &Linker) -> ContestedNames {
    let (index, mut contested) = (linker.index, ContestedNames::default());
    for (id, scope) in ScopeId::enumerate(&index.scopes) {
        let sources = || {
            index
                .globs(id, Some(id))
                .filter_map(|(glob, source, _)| Some((glob, source?)))
        };
        let is_outer = |source| index.enclosing(id).any(|outer| outer == source);
        if scope.globs.len() < 2 || !sources().any(|(_, source)| is_outer(source)) {
            continue;
        }
        let outer = index.enclosing(id).skip(1);
        let imported = outer.flat_map(|outer| {
            linker
                .names
                .prelude_names(index.scopes[outer].closing_brace)
        });
        let mut names: BTreeSet<_> = imported.map(|(name, _)| name).collect();
        if scope.krate == SOLVER {
            let crates = index.crates.iter().zip(&linker.modules);
            names.extend(
                crates
                    .filter(|(krate, module)| krate.name == *module)
                    .map(|(krate, _)| krate.name),
            );
        }
        for name in names
            .into_iter()
            .filter(|name| !scope.names.contains_key(name))
        {
            let brings = |&(_, source): &(_, ScopeId)| {
                let mut found = Resolution::default();
                index.search(source, name, Namespace::Type, &mut found);
                !found.targets.is_empty()
            };
            if let Some(glob) = sources()
                .find(brings)
                .and_then(|(glob, _)| index.items[glob].import())
            {
                contested.entry(glob.end).or_default().push(name);
            }
        }
    }
    contested
}

impl Relocation<'_> {
    pub(super) fn glob(&mut self, star: usize) {
        let names = self
            .linker
            .contested
            .get(&self.tokens[star].id)
            .into_iter()
            .flatten();
        // What the module does not use may have been cut.
        let is_used = |name: &&&str| {
            let module = self.nesting.modules().next_back();
            module
                .and_then(|module| module.body)
                .is_some_and(|body| body.has_run(&[name, "::"]))
        };
        let names: Vec<_> = names.filter(is_used).copied().collect();
        if !names.is_empty() {
            self.edits.replace(
                star..star + 1,
                synthetic(format!("{{*, {}}}", names.join(", "))),
            );
        }
    }
}
