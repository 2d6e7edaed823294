//! The attributes at the top of a crate, which now stand on a module or apply to every library.

use super::LinkedCrate;
use crate::bundle::load::Role;
use crate::bundle::syntax::{Edits, Module, Tokens, synthetic};

/// The attributes that mean nothing on a module.
const CRATE_ONLY: &[&str] = &[
    "crate_name",
    "crate_type",
    "feature",
    "no_builtins",
    "no_main",
    "no_std",
    "type_length_limit",
    "windows_subsystem",
];

/// Returns the highest `recursion_limit`, which only the file's root can set.
pub fn settle_attributes(crates: &mut [LinkedCrate]) -> Option<u32> {
    let has_libraries = crates.iter().filter(|krate| krate.is_reached).count() > 1;
    // The standard library has a panic handler of its own.
    let is_freestanding = crates.iter().any(|krate| krate.tokens.has("panic_handler"));
    let mut highest = None;
    for krate in crates {
        let Some(root) = Module::whole(&krate.tokens) else {
            continue;
        };
        // On the solver, these two would take the prelude from the libraries too.
        let dropped: &[_] = match krate.role {
            Role::Solver if !has_libraries => &[],
            Role::Solver if is_freestanding => &["no_implicit_prelude"],
            Role::Solver => &["no_implicit_prelude", "no_std"],
            _ => CRATE_ONLY,
        };
        let (offset, mut edits) = (root.body_range().start, Edits::default());
        for attribute in root.inner_attributes() {
            let range = offset + attribute.range.start..offset + attribute.range.end;
            if attribute.name() == "recursion_limit" {
                highest = highest.max(attribute.value().and_then(|limit| limit.parse().ok()));
                edits.replace(range, Vec::new());
            } else if attribute.name() != "cfg"
                && dropped.iter().any(|name| attribute.meta.has(name))
            {
                edits.replace(range, Vec::new());
            } else {
                // Nothing could allow a forbidden lint again for the libraries.
                for index in range.filter(|&index| krate.tokens.is(index, "forbid")) {
                    edits.replace(index..index + 1, synthetic("deny"));
                }
            }
        }
        if !edits.is_empty() {
            krate.tokens = edits.apply(&krate.tokens);
        }
    }
    highest
}
