//! Compares two instances of one generic function of the standard library. Its source is the same
//! on both sides, so what it does depends only on what it calls. Its instructions may still differ,
//! with the size of a closure or with the name of a type.

use super::Relaxed;
use super::standard::Role;
use crate::bundle::check::pairs::{Both, Obligations, by_name, obligations};
use crate::bundle::ir::{Symbol, without_modules};

pub fn compare(relaxed: &Relaxed, functions: Both<Symbol>) -> Option<Obligations> {
    let [cargo, bundle] = functions;
    let is_excused = relaxed.closures.are_in(cargo) || names_a_type(relaxed, functions);
    let is_same = cargo.short_path() == bundle.short_path();
    let tells_a_size = relaxed.standard.is(Role::Measure, &cargo.path());
    (is_excused && is_same && !tells_a_size).then(|| pair_callees(relaxed, functions))?
}

pub fn compare_vtables(relaxed: &Relaxed, tables: Both<Symbol>) -> Option<Obligations> {
    let mut methods = relaxed.exact.programs[0].references(tables[0]).into_iter();
    let is_excused = tables.iter().all(|table| table.is_vtable())
        && methods.any(|method| relaxed.closures.are_in(method));
    is_excused.then(|| pair_callees(relaxed, tables))?
}

/// Whether the two contain texts that differ only in their modules.
fn names_a_type(relaxed: &Relaxed, functions: Both<Symbol>) -> bool {
    let [cargo, bundle] = [0, 1].map(|side| {
        let references = relaxed.exact.programs[side].references(functions[side]);
        references.into_iter().filter_map(Symbol::string)
    });
    (cargo.zip(bundle)).any(|(cargo, bundle)| {
        cargo != bundle && without_modules(&cargo) == without_modules(&bundle)
    })
}

fn pair_callees(relaxed: &Relaxed, symbols: Both<Symbol>) -> Option<Obligations> {
    let standard = relaxed.standard;
    let mut named = referred_to(relaxed, symbols);
    // Observable destructors have to run as often, and in the same order.
    let [cargo, bundle] = (named.each_mut())
        .map(|all| Vec::from_iter(all.extract_if(.., |it| standard.dropped_type(*it).is_some())));
    let (mut pairs, unpaired) = by_name(named);
    // A branch on a size is settled at compile time, so one side may lack some of the library's own work.
    let is_internal = |side: usize| {
        let below = relaxed.exact.programs[side].reachable(unpaired[side].clone());
        (below.into_iter()).all(|symbol| symbol.is_constant() || standard.owns(symbol))
    };
    let is_complete = cargo.len() == bundle.len() && is_internal(0) && is_internal(1);
    pairs.extend(cargo.into_iter().zip(bundle).map(<[_; 2]>::from));
    is_complete.then(|| obligations(pairs))
}

/// The functions and statics that each symbol names, itself or through constants. Unobservable
/// destructors are left out.
pub fn referred_to(relaxed: &Relaxed, symbols: Both<Symbol>) -> Both<Vec<Symbol>> {
    fn below(relaxed: &Relaxed, side: usize, symbol: Symbol) -> Vec<Symbol> {
        let references = relaxed.exact.programs[side].references(symbol).into_iter();
        let each = references.flat_map(|other| match other.is_constant() {
            true => below(relaxed, side, other),
            false if relaxed.destructors[side].is_unobservable(other) => Vec::new(),
            false => vec![other],
        });
        each.collect()
    }
    [0, 1].map(|side| below(relaxed, side, symbols[side]))
}
