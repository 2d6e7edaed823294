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
mod headers;
mod item;
mod local_imports;
mod lookup;
mod macros;
mod obligations;
mod paths;
mod references;
mod scopes;
pub mod standard;
#[cfg(test)]
mod tests;
mod traits;
mod types;

pub use headers::{Header, Values, trait_values, unify};
pub use item::{Expansion, Item, Kind, Output};
pub use lookup::{Owner, Resolution};
pub use references::{ConstantChoice, Form, Inputs, ItemPart, MacroUse, Part, References};
pub use scopes::Provider;
pub use traits::TraitMember;
pub use types::{Bound, Type, parameter_names, written_types};

use super::ids::{CrateId, Id, id};
use super::load::Crate;
use super::macros::{Macro, TextualScope};
use super::syntax::{Token, TopEntryPoint, Tree};
use anyhow::{Result, bail};
use headers::Headers;
use rustc_hash::FxHashMap;
use scopes::{CrateNames, Scope};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use traits::TraitsInScope;

id!(ItemId);
id!(ScopeId);

impl ItemId {
    /// A crate's root module. The roots come first, in the crates' order.
    pub fn root(krate: CrateId) -> Self {
        Self::new(krate.position())
    }
}

impl ScopeId {
    pub fn root(krate: CrateId) -> Self {
        Self::new(krate.position())
    }
}

pub type ByName = FxHashMap<&'static str, Vec<ItemId>>;

#[derive(Default)]
pub struct Index<'a> {
    pub items: Vec<Item<'a>>,
    pub scopes: Vec<Scope>,
    pub crates: Vec<CrateNames<'a>>,
    /// By name, the functions that have a body.
    pub functions: ByName,
    children: Vec<Vec<ItemId>>,
    macros: FxHashMap<ItemId, &'a Macro<'a>>,
    /// What each explicit import resolves to in each namespace; `None` while that is worked out.
    resolved_imports: RefCell<FxHashMap<ItemId, Option<Rc<[Resolution; 3]>>>>,
    resolved_globs: FxHashMap<ItemId, Resolution>,
    headers: Headers,
    /// By name, the constants, `const fn`s and types of impls and traits.
    evaluated_members: ByName,
    references: RefCell<FxHashMap<ItemPart, Rc<References>>>,
    traits: RefCell<FxHashMap<ScopeId, Rc<TraitsInScope>>>,
    /// An `extern crate` that competes for a name, under a condition that the judge decides.
    pub undecided: Cell<Option<Token>>,
}

/// A place to resolve names from.
#[derive(Clone, Copy)]
pub struct Site {
    pub scope: ScopeId,
    pub macros: Macros,
}

pub type Macros = TextualScope<'static, ItemId>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namespace {
    Type,
    Value,
    Macro,
}

impl Namespace {
    pub const ALL: [Self; 3] = [Self::Type, Self::Value, Self::Macro];
}

pub fn index<'a>(crates: &'a [Crate]) -> Result<Index<'a>> {
    let trees = crates.iter().map(parse).collect::<Result<Vec<_>>>()?;
    let mut index = collect::index(crates, trees.leak());
    index.functions = index.by_name(|item| item.body().is_some());
    index.evaluated_members = index
        .by_name(|item| item.container.is_some() && (item.is_const_fn() || !item.is_function()));
    index.headers = Headers::new(&index);
    Ok(index)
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
