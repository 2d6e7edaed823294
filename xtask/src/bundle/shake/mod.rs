//! Stage 3: drops whatever `main` cannot reach.
//!
//! Names are resolved as rustc resolves them, but types are not inferred: a method stays if its
//! type does and any surviving code calls a method of that name. Every doubt keeps the code.

mod arms;
mod collect;
mod foreign;
mod headers;
mod index;
mod inference;
mod links;
mod lookup;
mod mentions;
mod prune;
mod reach;
mod rules;
mod traits;

pub use links::{Export, Links, Provider};

use super::ids::{CrateId, Id};
use super::load::Crate;
use super::syntax::{TokenId, TopEntryPoint, Tree};
use anyhow::{Result, bail};

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Reachable,
    Everything,
}

/// Prunes the crates in place, and returns how what is left refers across crates.
pub fn shake(crates: &mut [Crate], keep: Keep) -> Result<Links> {
    if keep == Keep::Reachable {
        arms::prune(crates);
    }
    for (krate, loaded) in CrateId::enumerate(&mut *crates) {
        for (index, token) in (0..).zip(&mut loaded.tokens) {
            token.id = TokenId { krate, index };
        }
    }
    let trees = crates
        .iter()
        .map(|krate| Tree::parse(&krate.tokens, TopEntryPoint::MacroItems));
    let trees: Vec<_> = trees.collect();
    for tree in &trees {
        if let Some((at, complaint)) = &tree.error {
            let place = tree.tokens[..*at]
                .iter()
                .rev()
                .find(|token| token.origin.is_some());
            let place = place.map(|token| token.place()).unwrap_or_default();
            bail!("{place}: the bundler cannot parse this code: {complaint}");
        }
    }
    let mut index = collect::index(crates, &trees);
    let (facts, links) = reach::reach(&mut index, keep);
    if let Some(token) = index.undecided.get() {
        bail!(
            "{}: this `extern crate` competes for a name, \
             under a condition that only the judge decides; import by path instead",
            token.place()
        );
    }
    let pruned = prune::prune(&index, &facts, &trees);
    for (krate, tokens) in crates.iter_mut().zip(pruned) {
        krate.is_reached = tokens.is_some();
        krate.tokens = tokens.unwrap_or_default();
    }
    Ok(links)
}
