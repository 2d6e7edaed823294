//! Compares two instances of one generic function of the standard library. Its source is the same
//! on both sides, so what it does depends only on what it calls. Its instructions may still differ,
//! with the size of a closure or with the name of a type.

use super::destructors::dropped_type;
use super::{Both, Comparison, Link, Nodes};
use crate::bundle::ir::{Symbol, without_modules};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// These hand a size to the program.
const MEASURES: [&str; 5] = [
    "<core::alloc::layout::Layout>::for_value::",
    "<core::alloc::layout::Layout>::new::",
    "core::mem::size_of",
    "core::mem::align_of",
    "core::mem::needs_drop",
];

type Links = Vec<(Link, Nodes)>;

pub fn compare(comparison: &Comparison, functions: Both<Symbol>) -> Option<Links> {
    let path = functions[0].path();
    let is_excused =
        comparison.closures.are_in(functions[0]) || names_a_type(comparison, functions);
    let is_measure = MEASURES.iter().any(|measure| path.starts_with(measure));
    let is_same = functions[0].short_path() == functions[1].short_path();
    (is_excused && is_same && !is_measure).then(|| paired(comparison, functions))?
}

pub fn compare_vtables(comparison: &Comparison, tables: Both<Symbol>) -> Option<Links> {
    let methods = comparison.sides[0].program.references(tables[0]);
    let is_excused = tables.iter().all(|table| table.name.starts_with("vtable"))
        && methods
            .iter()
            .any(|&method| comparison.closures.are_in(method));
    is_excused.then(|| paired(comparison, tables))?
}

/// Whether the two hold a text that differs only in its modules.
fn names_a_type(comparison: &Comparison, functions: Both<Symbol>) -> bool {
    let [cargo, bundle] = [0, 1].map(|side| {
        let references = comparison.sides[side].program.references(functions[side]);
        Vec::from_iter(references.into_iter().filter_map(Symbol::string))
    });
    let mut texts = cargo.iter().zip(&bundle);
    texts
        .any(|(cargo, bundle)| cargo != bundle && without_modules(cargo) == without_modules(bundle))
}

fn paired(comparison: &Comparison, symbols: Both<Symbol>) -> Option<Links> {
    let mut named = [0, 1].map(|side| referred_to(comparison, side, symbols[side]));
    // Destructors that show have to run as often, and in the same order.
    let [cargo, bundle] = (named.each_mut())
        .map(|all| Vec::from_iter(all.extract_if(.., |it| dropped_type(*it).is_some())));
    let (mut pairs, unpaired) = by_name(named);
    // A branch on a size is settled at compile time, so one side may lack some of the library's own work.
    let is_internal = |side: usize| {
        let below = comparison.sides[side]
            .program
            .reachable(unpaired[side].clone());
        below
            .iter()
            .all(|symbol| symbol.is_constant() || symbol.is_standard())
    };
    let is_complete = cargo.len() == bundle.len() && is_internal(0) && is_internal(1);
    pairs.extend(cargo.into_iter().zip(bundle).map(<[_; 2]>::from));
    is_complete.then(|| links(pairs))
}

/// The pairs that two functions which differ probably have in common.
pub fn likely(comparison: &Comparison, symbols: Both<Symbol>) -> Links {
    let named = [0, 1].map(|side| referred_to(comparison, side, symbols[side]));
    links(by_name(named).0)
}

fn links(pairs: Vec<Both<Symbol>>) -> Links {
    let links = pairs.into_iter().map(Link::Symbols);
    links.map(|link| (link, [None; 2])).collect()
}

/// The functions and statics that `symbol` names, itself or through constants.
fn referred_to(comparison: &Comparison, side: usize, symbol: Symbol) -> Vec<Symbol> {
    let own = &comparison.sides[side];
    let references = own.program.references(symbol).into_iter();
    let each = references.flat_map(|other| match other.is_constant() {
        true => referred_to(comparison, side, other),
        false => Vec::from_iter((!own.destructors.is_unseen(other)).then_some(other)),
    });
    each.collect()
}

/// Pairs symbols by their paths less the modules, and in order where those are the same. Also
/// returns those of each side that are left over.
pub fn by_name(symbols: Both<Vec<Symbol>>) -> (Vec<Both<Symbol>>, Both<Vec<Symbol>>) {
    let [mut cargo, mut bundle] = symbols.map(|mut all| {
        let mut seen = FxHashSet::default();
        all.retain(|&symbol| seen.insert(symbol));
        all
    });
    let mut namesakes = FxHashMap::<_, VecDeque<_>>::default();
    for &symbol in &bundle {
        namesakes
            .entry(symbol.short_path())
            .or_default()
            .push_back(symbol);
    }
    let mut pairs = Vec::new();
    cargo.retain(|&symbol| {
        let partner = namesakes
            .get_mut(&symbol.short_path())
            .and_then(VecDeque::pop_front);
        pairs.extend(partner.map(|partner| [symbol, partner]));
        partner.is_none()
    });
    bundle.retain(|symbol| namesakes[&symbol.short_path()].contains(symbol));
    (pairs, [cargo, bundle])
}
