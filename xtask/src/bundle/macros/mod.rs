//! Expands `macro_rules!` macros, for the stages that have to see what a call writes.
//!
//! ```text
//! macro_rules! twice { ($x:expr) => { 2 * $x } }
//! twice!(1 + 1)    ->    2 * (1 + 1)
//! ```
//!
//! A stage finds the [`Macro`] that a call means in a [`TextualScope`], and gives both to an
//! [`Expander`]. Three places do so, each for the calls that only it can resolve:
//!
//! | Place | Calls |
//! |---|---|
//! | `load/macros.rs` | Those whose output tells what has to be loaded, before any name is resolved |
//! | `resolve/collect/calls.rs` | Those that stand for items, while the index is built |
//! | `resolve/references/reader/calls.rs` | Those inside a signature or a body, when its references are asked for |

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
