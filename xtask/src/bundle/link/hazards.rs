//! Refuses the code that could not be loaded faithfully, if it has survived shaking.

use crate::bundle::load::{Crate, Witness};
use crate::bundle::record::Provenance;
use crate::bundle::resolve::Index;
use crate::bundle::shake::Kept;
use crate::bundle::syntax::{Token, Tokens};
use anyhow::{Result, bail};
use rustc_hash::FxHashSet;
use std::cell::LazyCell;

/// `surviving` is what is left of each crate.
pub fn refuse(crates: &[Crate], surviving: &[&[Token]], index: &Index, kept: &Kept) -> Result<()> {
    let each = || crates.iter().zip(surviving.iter().copied());
    let survives = |place| {
        surviving
            .iter()
            .copied()
            .flatten()
            .any(|it| it.is_at(place))
    };
    let named = LazyCell::new(|| named_items(index, kept));
    let names = LazyCell::new(|| {
        let package = each().filter(|(krate, _)| krate.unit.provenance == Provenance::Package);
        FxHashSet::from_iter(package.flat_map(|(_, tokens)| tokens).map(Token::name))
    });
    for (krate, tokens) in each() {
        let mut hazards = krate.hazards.iter();
        let witnessed = hazards.find(|hazard| match &hazard.witness {
            Witness::Crate => !tokens.is_empty(),
            Witness::Token(place) => survives(place),
            Witness::UnnamedItem(place) => {
                survives(place) && !named.iter().any(|it| it.is_at(place))
            }
            Witness::Name(name) => names.contains(name),
        });
        if let Some(hazard) = witnessed {
            bail!("{}", hazard.objection);
        }
    }
    Ok(())
}

/// The first token, after the attributes, of each item that the kept code needs by name.
fn named_items(index: &Index, kept: &Kept) -> Vec<Token> {
    let mut items = FxHashSet::default();
    for &source in &kept.parts {
        let found = index.references(source);
        items.extend(found.paths.iter().flat_map(|path| path.items()));
        items.extend(&found.imported);
    }
    let written = items.into_iter().map(|id| index.items[id].node.tokens());
    written
        .filter_map(|it| it.without_attributes().first().copied())
        .collect()
}
