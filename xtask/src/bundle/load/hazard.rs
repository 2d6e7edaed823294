//! Code that could not be carried over. A hazard stops the bundle only if the code survives shaking.

use crate::bundle::place::Place;

pub struct Hazard {
    pub witness: Witness,
    /// For the user: the place, the cause and the remedy.
    pub objection: String,
}

/// What survives if the hazard matters.
pub enum Witness {
    /// Anything of its crate.
    Crate,
    Token(Place),
    /// The item that starts here, after its attributes, unless a path in the kept code needs it.
    UnnamedItem(Place),
    /// A mention of this name, in any crate of the solver's package.
    Name(&'static str),
}
