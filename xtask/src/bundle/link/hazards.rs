//! Refuses the code that could not be loaded faithfully, if it has survived shaking.

use crate::bundle::load::{Crate, Witness};
use crate::bundle::record::Provenance;
use crate::bundle::syntax::Token;
use anyhow::{Result, bail};
use rustc_hash::FxHashSet;
use std::cell::LazyCell;

/// `surviving` is what is left of each crate.
pub fn refuse(crates: &[Crate], surviving: &[&[Token]]) -> Result<()> {
    let each = || crates.iter().zip(surviving.iter().copied());
    let places = LazyCell::new(|| {
        let origins = surviving
            .iter()
            .copied()
            .flatten()
            .filter_map(|token| token.origin);
        FxHashSet::from_iter(origins.map(|origin| (&origin.source.path, origin.offset)))
    });
    let names = LazyCell::new(|| {
        let package = each().filter(|(krate, _)| krate.unit.provenance == Provenance::Package);
        FxHashSet::from_iter(package.flat_map(|(_, tokens)| tokens).map(Token::name))
    });
    for (krate, tokens) in each() {
        let mut hazards = krate.hazards.iter();
        let witnessed = hazards.find(|hazard| match &hazard.witness {
            Witness::Crate => !tokens.is_empty(),
            Witness::Token(file, offset) => places.contains(&(file, *offset)),
            Witness::Name(name) => names.contains(name),
        });
        if let Some(hazard) = witnessed {
            bail!("{}", hazard.objection);
        }
    }
    Ok(())
}
