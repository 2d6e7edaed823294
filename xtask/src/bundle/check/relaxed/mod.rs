//! The differences that no program can see, and that an edition or a new path may bring about.
//!
//! A pair that is not exactly equal is tried with each of these rules in turn:
//!
//! | Rule | Allows | For |
//! |---|---|---|
//! | [`normalise`], then [`walk`] | Freeing memory at another moment, releasing [`guards`] unnoticed, and other [`panic_text`] | Any function |
//! | [`closures`] | Other loads and stores | A function that handles a closure whose captures have changed |
//! | [`generics`] | Anything but other callees | A function of the standard library that is given such a closure, or that names a type |
//! | [`destructors`] | Anything | Two destructors that only free memory |
//!
//! The rules know the standard library only through [`standard`].

mod closures;
mod destructors;
mod generics;
mod guards;
mod normalise;
mod panic_text;
mod standard;
mod walk;

pub use closures::Closures;
pub use destructors::Destructors;
pub use standard::Standard;

use super::exact::{Exact, Matcher};
use super::pairs::{Both, Mismatch, Obligations, Outcome, by_name, obligations};
use crate::bundle::ir::{Body, Symbol};
use closures::Fields;
use guards::Observers;
use normalise::Normalised;
use standard::Role;

pub struct Relaxed<'a> {
    exact: &'a Exact<'a>,
    standard: &'a Standard,
    closures: &'a Closures,
    destructors: Both<Destructors<'a>>,
    observers: Both<Observers<'a>>,
    fields: Fields<'a>,
    /// Whether the program can go on after a panic, and so see what the panic has dropped.
    catches_panics: bool,
}

impl<'a> Relaxed<'a> {
    pub fn new(exact: &'a Exact<'a>, standard: &'a Standard, closures: &'a Closures) -> Self {
        let programs = exact.programs;
        let catches = |it: &Symbol| it.catches_panics() || standard.is(Role::Catch, &it.path());
        Self {
            exact,
            standard,
            closures,
            destructors: programs.map(|program| Destructors::new(program, standard)),
            observers: programs.map(|program| Observers::new(program, standard)),
            fields: Fields::new(programs),
            catches_panics: programs[0].live().iter().any(catches),
        }
    }

    /// The last word on two symbols, given how their `exact` comparison has come out.
    pub fn reconsider(&self, symbols: Both<Symbol>, exact: Outcome) -> Outcome {
        let outcome = exact.or_else(|mismatch| match symbols.map(Symbol::is_function) {
            [true, true] => self.functions(symbols),
            _ => generics::compare_vtables(self, symbols).ok_or(mismatch),
        });
        let is_unobservable = |side: usize| self.destructors[side].is_unobservable(symbols[side]);
        let panics = |function| panic_text::panics_with_text(function, self.standard);
        match outcome {
            Err(_) if is_unobservable(0) && is_unobservable(1) => Ok(Vec::new()),
            // In edition 2018, `core` and `std` pass the same text to different functions.
            Err(_) if symbols.into_iter().all(panics) => Ok(Vec::new()),
            // Equal instructions read different fields if the closure was given different ones.
            Ok(_) if self.fields.may_have_other_captures(symbols[0]) => {
                let normalised = self.normalise(symbols);
                let bodies = normalised.each_ref().map(|it| &it.body);
                closures::compare(self, symbols, bodies).unwrap_or(Ok(Vec::new()))?;
                outcome
            }
            outcome => outcome,
        }
    }

    /// The pairs that two functions which differ probably have in common.
    pub fn likely_pairs(&self, symbols: Both<Symbol>) -> Obligations {
        obligations(by_name(generics::referred_to(self, symbols)).0)
    }

    fn normalise(&self, functions: Both<Symbol>) -> Both<Normalised> {
        let [cargo, bundle] = self.exact.bodies(functions);
        [(cargo, 0), (bundle, 1)].map(|(body, side)| Normalised::new(body, self, side))
    }

    fn functions(&self, functions: Both<Symbol>) -> Outcome {
        let normalised = self.normalise(functions);
        let bodies = normalised.each_ref().map(|it| &it.body);
        let mut left = self.in_step(bodies).or_else(|mismatch: Mismatch| {
            match functions.iter().all(|&it| self.standard.owns(it)) {
                true => generics::compare(self, functions).ok_or(mismatch),
                false => closures::compare(self, functions, bodies).unwrap_or(Err(mismatch)),
            }
        })?;
        // A message is free to change, but not the `fmt` methods that it runs.
        left.extend(obligations(by_name(normalised.map(|it| it.formatters)).0));
        Ok(left)
    }

    fn in_step(&self, bodies: Both<&Body>) -> Outcome {
        let mut matcher = Matcher::new(self.exact, bodies);
        matcher.headers()?;
        walk::walk(self, &mut matcher, |_, _| false, Matcher::instructions)?;
        Ok(matcher.obligations)
    }
}
