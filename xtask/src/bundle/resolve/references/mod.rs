//! What a signature or a body refers to, with the output of every macro that it calls.
//!
//! ```text
//! fn area(r: Rect) -> u32 { twice!(r.width()) * kit::SCALE }
//!
//! signature   the path `Rect`
//! body        the paths `twice` and `kit::SCALE`, a rule of `twice!`, the member `width`, the
//!             operator `*`, and the prelude name `kit`
//! ```
//!
//! Most of a library is never asked about, so references are found on demand, and remembered.

mod reader;

use super::lookup::{Owner, Resolution};
use super::paths::Segment;
use super::scopes::Provider;
use super::traits::TraitMember;
use super::types::Bound;
use super::{Index, ItemId};
use crate::bundle::syntax::{Token, TokenId};
use std::rc::Rc;

/// A part of an item, and how its macro calls are to be read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ItemPart {
    pub item: ItemId,
    pub part: Part,
    /// Whether to read every rule of a macro, and not only the rule that a call seems to take.
    /// Code that no compiler has seen needs every rule.
    pub all_rules: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Part {
    /// All but a function's block or the list of an impl's or a trait's members.
    Signature,
    Body,
}

#[derive(Default)]
pub struct References {
    /// What each path means, those of macro calls too.
    pub paths: Vec<Resolution>,
    /// The functions that a word means, unless it means the variable of the same name.
    pub maybe_variables: Vec<Resolution>,
    /// The last word of each path, which may name a type from outside the program.
    pub words: Vec<&'static str>,
    /// What `use` lines name, and pass through.
    pub imported: Vec<ItemId>,
    /// `x.name()` and `Owner::name`.
    pub members: Vec<(Owner, &'static str)>,
    /// The members of the traits in scope that those names may mean.
    pub trait_members: Vec<TraitMember>,
    /// What is needed without being named: each method of a `dyn Trait`, and the imports of traits
    /// whose members are not known.
    pub implied: Vec<ItemId>,
    /// The methods behind a body's operators: `add` for `a + b`.
    pub operators: Vec<&'static str>,
    /// The members that an impl within the code defines.
    pub defined: Vec<&'static str>,
    /// What no signature and no instance shows, such as `A: Trait` for `<A as Trait>::Name`.
    pub bounds: Vec<Bound>,

    pub calls: Vec<MacroUse>,
    /// Macros, each with the number of a rule that a call takes.
    pub rules: Vec<(ItemId, usize)>,
    /// Whether a call would take another rule if the macro that wrote the item were written out.
    pub needs_fragments: bool,

    /// The predicates of `#[cfg]` and `cfg!` within the code.
    pub predicates: Vec<Vec<Token>>,
    /// Whether the code calls `option_env!` or `cfg_select!`.
    pub asks_the_compiler: bool,
    /// What the code's value is made from, if the compiler can evaluate it.
    pub value: Inputs,
    pub choices: Vec<ConstantChoice>,

    pub prelude_names: Vec<PreludeName>,
}

/// A macro's name in a call or an import.
pub struct MacroUse {
    pub name: Segment,
    /// The program's macros that the name may mean, apart from those within the same function.
    pub macros: Vec<ItemId>,
    /// Whether they are found by textual scope, and not by path.
    pub is_textual: bool,
    /// Whether the same function defines a macro of this name.
    pub is_local: bool,
    /// Whether another `macro_rules!` of this name would win, if it stood above the crate.
    pub can_be_captured: bool,
}

/// A name that needs no import in its own crate, such as that of a dependency.
pub struct PreludeName {
    pub name: Segment,
    pub provider: Provider,
    /// The closing brace of the module in which the name is used.
    pub module: TokenId,
}

/// A constant that chooses a branch, an element or an instance.
pub struct ConstantChoice {
    pub form: Form,
    pub inputs: Inputs,
    /// The methods that are called in the arms, if the constant is the whole condition of an `if`.
    pub calls: Vec<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// `if WIDE`: a branch tests the constant itself.
    Tested,
    /// `if BITS == 64`, or `TABLE[INDEX]`.
    Computed,
    /// `pick::<WIDE>()`, or a pattern: the constant is evaluated before any code is made.
    Embedded,
    /// `[u32; LANES]`, which chooses among the impls for arrays.
    Length,
}

/// What the value of some constant code depends on.
#[derive(Default)]
pub struct Inputs {
    /// The program's items that the code may name, and the imports that lead there.
    pub items: Vec<ItemId>,
    /// Whether the code names something foreign that the language does not fix, such as `c_long`.
    pub has_foreign: bool,
    /// Whether the code names a constant parameter.
    pub has_parameter: bool,
    /// The last word of each path that stands for a constant.
    pub names: Vec<&'static str>,
}

impl Index<'_> {
    pub fn references(&self, source: ItemPart) -> Rc<References> {
        let mut known = self.references.borrow_mut();
        let entry = known.entry(source);
        Rc::clone(entry.or_insert_with(|| Rc::new(reader::read(self, source))))
    }
}
