//! Compares two functions, or two pieces of data, word for word. Only names, the order of blocks,
//! the places of panics and the values of [`line_macros`] may differ.

mod line_macros;
mod matcher;

pub use matcher::Matcher;

use super::pairs::{Both, Mismatch, Obligation, Outcome};
use crate::bundle::ir::{Body, Program, Symbol, Word, older, without_modules};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

pub struct Exact<'a> {
    pub programs: Both<&'a Program>,
    /// The bundle again, with each line elsewhere.
    shifted: Option<&'a Program>,
    /// The answers of [`Self::constants`].
    constants: RefCell<FxHashMap<Both<Symbol>, Option<Vec<Obligation>>>>,
}

impl<'a> Exact<'a> {
    pub fn new(programs: Both<&'a Program>, shifted: Option<&'a Program>) -> Self {
        Self {
            programs,
            shifted,
            constants: RefCell::default(),
        }
    }

    pub fn compare(&self, symbols: Both<Symbol>) -> Outcome {
        let [cargo, bundle] = symbols;
        if cargo.is_defined() && bundle.is_defined() {
            return Matcher::new(self, self.bodies(symbols).each_ref()).compare();
        }
        // One crate may have its own copy of what another takes from the standard library.
        let is_same = cargo.name == bundle.name
            || cargo.path() == bundle.path()
            || older::is_copy_of(cargo, bundle)
            || older::is_copy_of(bundle, cargo)
            || self.are_one_naked_function(symbols);
        is_same.then(Vec::new).ok_or(Mismatch::Whole)
    }

    pub fn has_equal_assembly(&self) -> bool {
        let [cargo, bundle] = self.programs.map(|it| it.assembly().map(with_short_paths));
        cargo.eq(bundle)
    }

    /// A naked function is defined in assembly, so two are the same if the same line names them.
    fn are_one_naked_function(&self, symbols: Both<Symbol>) -> bool {
        let [cargo, bundle] = [0, 1].map(|side| {
            let mut lines = self.programs[side].assembly();
            lines.position(|line| line.contains(symbols[side].name))
        });
        cargo.is_some() && cargo == bundle && !symbols.iter().any(|symbol| symbol.is_defined())
    }

    pub fn bodies(&self, [cargo, bundle]: Both<Symbol>) -> Both<Body> {
        let mut body = self.programs[1].body(bundle);
        if let Some(shifted) = self.shifted {
            line_macros::mask(&mut body, bundle, self.programs[1], shifted);
        }
        [self.programs[0].body(cargo), body]
    }

    /// What is left to compare if two constants agree; `None` if they differ.
    fn constants(&self, symbols: Both<Symbol>) -> Option<Vec<Obligation>> {
        if let Some(known) = self.constants.borrow().get(&symbols) {
            return known.clone();
        }
        let bodies = self.bodies(symbols);
        let left = match Matcher::new(self, bodies.each_ref()).compare() {
            _ if are_panic_locations(&bodies) => Some(Vec::new()),
            Ok(raised) => Some(raised.into_iter().map(|(it, _)| it).collect()),
            // A vtable has the size of its closure, which the relaxed rules may excuse.
            Err(_) => (symbols.iter().all(|symbol| symbol.is_vtable()))
                .then(|| vec![Obligation::Symbols(symbols)]),
        };
        self.constants.borrow_mut().insert(symbols, left.clone());
        left
    }
}

/// A line of assembly, with each mangled name in it replaced by its path less the modules.
fn with_short_paths(line: &str) -> String {
    let words = line.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let shortened = words.map(|word| {
        let name = word.trim_end_matches(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let (label, mangled) = name.split_at(name.find("_R").unwrap_or(0));
        let path = format!("{:#}", rustc_demangle::demangle(mangled));
        [label, &without_modules(&path), &word[name.len()..]].concat()
    });
    shortened.collect()
}

/// Whether each is a pointer to the name of a source file, then its length, a line and a column.
/// An included file may have any name, and the bundle has only one.
fn are_panic_locations(constants: &Both<Body>) -> bool {
    let [cargo, bundle] = constants.each_ref().map(|Body { header, .. }| {
        let arrays = header.words.iter().filter(|&&word| word == Word::Text("x"));
        match Vec::from_iter(header.globals())[..] {
            [file] if arrays.count() == 2 => file.string(),
            _ => None,
        }
    });
    cargo.is_some_and(|name| name.ends_with('\0'))
        && bundle.is_some_and(|name| name.ends_with(".rs\0"))
}
