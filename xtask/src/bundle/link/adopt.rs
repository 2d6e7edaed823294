//! In an exported macro, `crate::`, `cfg!` and `env!` mean the crate that calls it. Where that
//! makes a difference, the caller gets a copy of the macro, which is then rewritten as its own.

use super::{Linker, exports};
use crate::bundle::ids::CrateId;
use crate::bundle::syntax::{Token, TokenId, Tokens};
use anyhow::{Result, ensure};
use std::collections::BTreeSet;

/// The copies that each crate gains. Their calls are entered in the program's redirects.
pub fn adopt(linker: &mut Linker) -> Result<Vec<Vec<Token>>> {
    let calls = linker
        .names
        .calls
        .iter()
        .flat_map(|(&(name, caller), macros)| {
            macros.iter().map(move |&called| (name, (called, caller)))
        });
    let calls = Vec::from_iter(calls);
    let called = calls.iter().map(|&(_, called)| called);
    let called = called.chain(linker.names.indirect_calls.iter().copied());
    let mut unchanged: BTreeSet<_> = called
        .filter(|(id, _)| linker.exports.contains_key(id))
        .collect();
    let mut copies = vec![Vec::new(); linker.crates.len()];
    // A macro that calls an adopted one then differs too, so this takes rounds.
    while let Some(&(id, caller)) = unchanged
        .iter()
        .find(|&&(id, caller)| differs(linker, id, caller))
    {
        let name = format!("{}_in_{}", linker.export_name(id), linker.modules[caller]);
        // The judge's compiler chooses among definitions of one name, so they move together.
        let is_variant = |other: TokenId| linker.export_name(other) == linker.export_name(id);
        let variants: Vec<_> = unchanged
            .extract_if(.., |&(other, by)| by == caller && is_variant(other))
            .collect();
        for (variant, _) in variants {
            let export = &linker.exports[&variant];
            ensure!(
                !linker.names.indirect_calls.contains(&(variant, caller)),
                "{}: the macro `{}` depends on the crate that calls it, \
                 and is passed on by name or shadowed in a function",
                export.definition[0].shown_origin(),
                export.name
            );
            copies[caller].extend(exports::copy(export, &name));
        }
        for &(call, _) in calls.iter().filter(|(_, called)| *called == (id, caller)) {
            linker.redirects.insert((call, caller), name.clone());
        }
    }
    Ok(copies)
}

fn differs(linker: &Linker, id: TokenId, caller: CrateId) -> bool {
    let rules = exports::rules(&linker.exports[&id]);
    match [id.krate, caller].map(|host| linker.rewrite(rules, host)) {
        [Ok(at_home), Ok(abroad)] => at_home.spelling() != abroad.spelling(),
        _ => true,
    }
}
