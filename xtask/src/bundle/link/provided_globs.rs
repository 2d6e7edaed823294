//! Names that may mean a crate, or a module that a glob brings in from one of the judge's crates.

use crate::bundle::load::{Crate, Role};
use crate::bundle::shake::Crossings;
use crate::bundle::syntax::Token;
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// `surviving` is what is left of each crate.
pub fn refuse(provided: &Crate, surviving: &[&[Token]], crossings: &Crossings) -> Result<()> {
    if provided.role != Role::Provided {
        return Ok(());
    }
    let record = &provided.unit.record;
    let tokens = surviving.iter().copied().flatten().rev();
    let heads = tokens.filter(|token| crossings.is_under_glob(&record.name, token.id));
    for (name, head) in BTreeMap::from_iter(heads.map(|head| (head.name(), head))) {
        ensure!(
            !provided
                .unit
                .inputs
                .iter()
                .any(|file| declares_module(file, name)),
            "{}: `{name}` may mean the crate, or a module that `*` imports from `{}`; \
             write `::{name}` for the crate, or the module's whole path",
            head.shown_origin(),
            record.name
        );
    }
    Ok(())
}

/// Whether `file` has `pub mod name`. A provided crate is never loaded.
fn declares_module(file: &Path, name: &str) -> bool {
    let text = fs::read_to_string(file).unwrap_or_default();
    [";", " {"]
        .iter()
        .any(|end| text.contains(&format!("pub mod {name}{end}")))
}
