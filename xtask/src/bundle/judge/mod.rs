//! Fits a bundle to the judge that will compile it.
//!
//! ```text
//! url = "https://cses.fi/problemset/task/1068"     edition 2021, at most 128000 bytes
//! rand = "=0.8.4"                                  left out, as CSES has it
//! 17u64.isqrt()                                    refused, as CSES has Rust 1.75
//! ```
//!
//! A [`Choice`] is made before anything is built, and a [`Replica`] once the crates are known.

mod advice;
mod choice;
mod newer_items;
mod newer_syntax;
mod platform;
mod provided;
mod replica;
mod submission;
mod toolchain;

pub use choice::{Choice, EDITIONS};
pub use replica::Replica;
pub use submission::Submission;
pub use toolchain::{blame_old_toolchain, blame_target, installed_target};

use super::syntax::Edition;

/// Something at one byte of the bundle that the judge's compiler would reject.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Objection {
    offset: u32,
    reason: String,
}

/// Ends each refusal that rests on a fact about the judge.
fn no_judge_hint(edition: Edition) -> String {
    format!("If the judge has changed since, bundle with `--judge none --edition {edition}`.")
}
