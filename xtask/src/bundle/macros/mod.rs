//! Expands `macro_rules!` macros, for the stages that have to see what a call writes.
//!
//! ```text
//! macro_rules! twice { ($x:expr) => { 2 * $x } }
//! twice!(1 + 1)    ->    2 * (1 + 1)
//! ```
//!
//! A stage finds the [`Macro`] that a call means in a [`TextualScope`], and gives both to an
//! [`Expander`].

mod arguments;
mod expander;
mod fragments;
mod hygiene;
mod rules;
mod scope;

pub use arguments::ArgumentUse;
pub use expander::Expander;
pub use fragments::unwrap_fragments;
pub use hygiene::Variables;
pub use rules::Macro;
pub use scope::TextualScope;
