//! In an exported macro, `crate::`, `cfg!` and `env!` mean the crate that calls it. Where that
//! makes a difference, the caller gets a copy of the macro, which is then rewritten as its own.

use super::{Relocation, exports};
use crate::bundle::record::CrateId;
use crate::bundle::syntax::{Token, TokenId, Tokens};
use anyhow::{Result, ensure};
use std::collections::BTreeSet;

/// The copies that each crate gains. Their calls are entered in the program's redirects.
pub fn adopt(relocation: &mut Relocation) -> Result<Vec<Vec<Token>>> {
    let links = relocation.links;
    let called = links.calls().map(|call| (call.export, call.caller));
    let called = called.chain(links.callbacks());
    let mut unchanged: BTreeSet<_> = called
        .filter(|(id, _)| relocation.exports.contains_key(id))
        .collect();
    let mut copies = vec![Vec::new(); relocation.crates.len()];
    // A macro that calls an adopted one then differs too, so this takes rounds.
    while let Some(&(id, caller)) = unchanged
        .iter()
        .find(|&&(id, caller)| differs(relocation, id, caller))
    {
        let name = format!(
            "{}_in_{}",
            relocation.export_name(id),
            relocation.modules[caller]
        );
        // The judge's compiler chooses among definitions of one name, so they move together.
        let is_variant =
            |other: TokenId| relocation.export_name(other) == relocation.export_name(id);
        let variants: Vec<_> = unchanged
            .extract_if(.., |&(other, by)| by == caller && is_variant(other))
            .collect();
        for (variant, _) in variants {
            let export = &relocation.exports[&variant];
            ensure!(
                !links
                    .callbacks()
                    .any(|callback| callback == (variant, caller)),
                "{}: the macro `{}` depends on the crate that calls it, \
                 and is passed on by name or shadowed in a function",
                export.definition[0].place(),
                export.name
            );
            copies[caller].extend(exports::copy(export, &name));
        }
        let calls = links
            .calls()
            .filter(|call| call.caller == caller && call.export == id);
        relocation
            .redirects
            .extend(calls.map(|call| ((call.name, caller), name.clone())));
    }
    Ok(copies)
}

fn differs(relocation: &Relocation, id: TokenId, caller: CrateId) -> bool {
    let rules = &relocation.exports[&id].definition[3..];
    match [id.krate, caller].map(|host| relocation.rewrite(rules, host)) {
        [Ok(at_home), Ok(abroad)] => at_home.spelling() != abroad.spelling(),
        _ => true,
    }
}
