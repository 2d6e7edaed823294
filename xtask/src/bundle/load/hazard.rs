//! What could not be carried over. It stops the bundle only if the code survives shaking.

use std::path::PathBuf;

pub struct Hazard {
    pub witness: Witness,
    /// For the user: the place, the cause and the remedy.
    pub objection: String,
}

/// What survives if the hazard matters.
pub enum Witness {
    /// Anything of its crate.
    Crate,
    /// The token at this offset of a file.
    Token(PathBuf, u32),
    /// A mention of this name, in any crate of the solver's package.
    Name(&'static str),
}
