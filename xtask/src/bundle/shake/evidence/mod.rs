//! What Cargo's builds tell about the program, in terms of its items.

mod coverage;
mod instances;
mod symbols;

pub use coverage::Coverage;
pub use instances::{Instances, Instantiation};
pub use symbols::{Owner, Symbols, function_name, paths, split};
