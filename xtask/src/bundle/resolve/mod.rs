//! Finds the program's items and scopes, and tells what a path means as rustc would.
//!
//! ```text
//! mod a { pub fn f() {} }       items:  a, a::f, the import, main
//! use a::*;                 ->  `f` in `main` means a::f, by way of the import and `a`
//! fn main() { f() }
//! ```
//!
//! Macro calls that stand for items are expanded, to see what they declare. Types are not
//! inferred, so a method's name leads nowhere. Where the judge's compiler chooses among several
//! items, a path means all of them. [`Index::references`] gives the later stages all that one
//! signature or body names.

mod collect;
mod foreign;
mod index;
mod item;
mod local_imports;
mod lookup;
mod macros;
mod paths;
mod references;
pub mod standard;
#[cfg(test)]
mod tests;
mod traits;
mod types;

pub use index::{Index, ItemId, Namespace, Provider, ScopeId};
pub use item::{Expansion, Item, Kind, Output};
pub use lookup::{Owner, Resolution};
pub use references::{Choice, Form, Inputs, MacroUse, Part, References, Source};
pub use traits::TraitMember;
pub use types::{Bound, Type, Types, parameter_names, written_types};

use super::load::Crate;
use super::syntax::{TopEntryPoint, Tree};
use anyhow::{Result, bail};

pub fn index<'a>(crates: &'a [Crate]) -> Result<Index<'a>> {
    let trees = crates.iter().map(parse).collect::<Result<Vec<_>>>()?;
    Ok(collect::index(crates, trees.leak()))
}

fn parse<'a>(krate: &'a Crate) -> Result<Tree<'a>> {
    let tree = Tree::parse(&krate.tokens, TopEntryPoint::MacroItems);
    if let Some((at, complaint)) = &tree.error {
        let written = tree.tokens[..*at]
            .iter()
            .rfind(|token| token.origin.is_some());
        let place = written
            .map(|token| token.shown_origin())
            .unwrap_or_default();
        bail!("{place}: the bundler cannot parse this code: {complaint}");
    }
    Ok(tree)
}
