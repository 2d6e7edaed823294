//! Stage 3: drops whatever `main` cannot reach.
//!
//! Names are resolved as rustc resolves them, but types are not inferred: a method stays if its
//! type does and any surviving code calls a method of that name. Every doubt keeps the code.

mod arms;
mod crossings;
mod headers;
mod inference;
mod prune;
mod reach;
mod rules;
mod traits;

pub use crossings::{Crossings, Export};

use super::ids::CrateId;
use super::names::Index;
use super::syntax::Token;
use anyhow::{Result, bail};

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Reachable,
    Everything,
}

/// What is left of the program. Its tokens keep their ids.
pub struct Kept {
    crates: Vec<Option<Vec<Token>>>,
    crossings: Crossings,
}

impl Kept {
    /// `mod name { .. }`, or `None` if nothing is left of the crate.
    pub fn tokens(&self, krate: CrateId) -> Option<&[Token]> {
        self.crates[krate].as_deref()
    }

    pub fn crossings(&self) -> &Crossings {
        &self.crossings
    }
}

pub fn shake(index: &Index, keep: Keep) -> Result<Kept> {
    let unused = match keep {
        Keep::Reachable => arms::unused(index),
        Keep::Everything => arms::Unused::default(),
    };
    // The imports within functions join a copy, as the walk comes upon them.
    let mut index = index.clone();
    let (facts, crossings) = reach::reach(&mut index, keep, &unused);
    if let Some(token) = index.undecided.get() {
        bail!(
            "{}: this `extern crate` competes for a name, \
             under a condition that only the judge decides; import by path instead",
            token.place()
        );
    }
    let crates = prune::prune(&index, &facts, &unused);
    Ok(Kept { crates, crossings })
}
