//! Names that may mean a crate, or a module that a glob brings in from one of the judge's crates.

use crate::bundle::load::{Crate, Role};
use crate::bundle::shake::Crossings;
use crate::bundle::syntax::Edition;
use anyhow::{Result, ensure};

pub fn check(crates: &[Crate], links: &Crossings, edition: Edition) -> Result<()> {
    for provided in crates.iter().filter(|krate| krate.role == Role::Provided) {
        let source = provided.unit.record.name.as_str();
        let is_in_doubt = |id| links.is_under_glob(source, id);
        let tokens = crates.iter().flat_map(|krate| &krate.tokens);
        let heads: Vec<_> = tokens.filter(|token| is_in_doubt(token.id)).collect();
        if heads.is_empty() {
            continue;
        }
        let modules = provided.public_modules(edition)?;
        for head in heads {
            let name = head.name();
            ensure!(
                !modules.contains(name),
                "{}: `{name}` may mean the crate, or a module that `*` imports from `{source}`; \
                 write `::{name}` for the crate, or the module's whole path",
                head.place()
            );
        }
    }
    Ok(())
}
