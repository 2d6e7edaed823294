//! The words that every comparison uses. Whatever comes in two has Cargo's build as side 0 and the
//! bundle as side 1.

use crate::bundle::ir::{Instruction, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::hash::Hash;

/// Something of Cargo's build, then its counterpart in the bundle.
pub type Both<T> = [T; 2];

/// The debug information nodes of two instructions, which say where they are written.
pub type Nodes = Both<Option<&'static str>>;

/// Two things that must be equal for the code that names them to be equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Obligation {
    Symbols(Both<Symbol>),
    TypeIds(Both<&'static str>),
}

/// Each obligation comes with the instructions that raised it.
pub type Obligations = Vec<(Obligation, Nodes)>;

/// What is left to compare if two symbols agree, or else how they differ.
pub type Outcome = Result<Obligations, Mismatch>;

#[derive(Clone)]
pub enum Mismatch {
    Instructions(Box<Both<Instruction>>),
    Constants(Both<Symbol>, Nodes),
    /// One static or type of either program stands for two of the other.
    Identity,
    /// Only one of the programs has this root.
    Unpaired(Symbol),
    /// The text of `global_asm!` or of naked functions differs.
    Assembly,
    /// The two differ, but at no one instruction.
    Whole,
}

impl Mismatch {
    pub fn at(instructions: Both<&Instruction>) -> Self {
        Self::Instructions(Box::new(instructions.map(Clone::clone)))
    }
}

/// Pairs that never put one thing of either side with two of the other.
pub struct Bijection<T>(Both<FxHashMap<T, T>>);

impl<T> Default for Bijection<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<T: Copy + Eq + Hash> Bijection<T> {
    /// Pairs the two, unless either has another partner.
    pub fn bind(&mut self, [first, second]: Both<T>) -> bool {
        *self.0[0].entry(first).or_insert(second) == second
            && *self.0[1].entry(second).or_insert(first) == first
    }

    pub fn may_bind(&self, pair: Both<T>) -> bool {
        let partner = |side: usize| self.0[side].get(&pair[side]);
        (0..2).all(|side| partner(side).is_none_or(|&other| other == pair[1 - side]))
    }
}

/// The obligations of pairs that no one instruction has raised.
pub fn obligations(pairs: Vec<Both<Symbol>>) -> Obligations {
    let each = pairs.into_iter().map(Obligation::Symbols);
    each.map(|obligation| (obligation, [None; 2])).collect()
}

/// Pairs symbols by their paths less the modules, and in order where those are the same. Also
/// returns the symbols of each side that are left over.
pub fn by_name(symbols: Both<Vec<Symbol>>) -> (Vec<Both<Symbol>>, Both<Vec<Symbol>>) {
    let [mut cargo, mut bundle] = symbols.map(|mut all| {
        let mut seen = FxHashSet::default();
        all.retain(|&symbol| seen.insert(symbol));
        all
    });
    let mut namesakes = FxHashMap::<_, VecDeque<_>>::default();
    for &symbol in &bundle {
        let same = namesakes.entry(symbol.short_path()).or_default();
        same.push_back(symbol);
    }
    let mut pairs = Vec::new();
    cargo.retain(|&symbol| {
        let same = namesakes.get_mut(&symbol.short_path());
        let partner = same.and_then(VecDeque::pop_front);
        pairs.extend(partner.map(|partner| [symbol, partner]));
        partner.is_none()
    });
    bundle.retain(|symbol| namesakes[&symbol.short_path()].contains(symbol));
    (pairs, [cargo, bundle])
}
