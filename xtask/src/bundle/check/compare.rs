//! Walks two programs from `main` in step, and pairs what they call by where they call it. No path
//! has to be mapped: a function is the same as another if it does the same.
//!
//! Each pair is compared [`Exact`]ly first. Only a pair that fails is given to the [`Relaxed`] rules.

use super::exact::Exact;
use super::pairs::{
    Bijection, Both, Mismatch, Nodes, Obligation, Obligations, by_name, obligations,
};
use super::relaxed::{Closures, Relaxed, Standard};
use crate::bundle::ir::{Program, Symbol};
use anyhow::Result;
use rustc_hash::FxHashSet;
use std::iter::successors;

/// One step on the way from a root to a difference.
#[derive(Clone, Copy)]
pub struct Step {
    pub symbols: Both<Symbol>,
    /// Where the step before refers to the symbols.
    pub from: Nodes,
}

pub struct Divergence {
    pub mismatch: Mismatch,
    /// The symbols that differ, then each pair that led to them.
    pub trail: Vec<Step>,
}

pub struct Comparison<'a> {
    pub programs: Both<&'a Program>,
    /// The bundle again, with each line elsewhere.
    pub shifted: Option<&'a Program>,
    pub closures: &'a Closures,
    /// Called only once a pair is not exactly equal, since the first call may run the compiler.
    pub standard: &'a dyn Fn() -> Result<&'static Standard>,
}

impl Comparison<'_> {
    pub fn differences(&self) -> Result<Vec<Divergence>> {
        let exact = Exact::new(self.programs, self.shifted);
        let mut relaxed: Option<Relaxed> = None;
        let (roots, mut differences) = self.roots(&exact);
        let mut walk = Walk::default();
        walk.add(roots, None);
        for position in 0.. {
            let Some(&(Step { symbols, .. }, _)) = walk.steps.get(position) else {
                break;
            };
            let mut outcome = exact.compare(symbols);
            if outcome.is_err() && relaxed.is_none() {
                relaxed = Some(Relaxed::new(&exact, (self.standard)()?, self.closures));
            }
            let mut mismatch = None;
            if let Some(relaxed) = &relaxed {
                // Going on by names finds more that can be repaired in one round.
                outcome = relaxed.reconsider(symbols, outcome).or_else(|found| {
                    mismatch = Some(found);
                    Ok(relaxed.likely_pairs(symbols))
                });
            }
            if !walk.add(outcome.unwrap_or_default(), Some(position)) {
                mismatch.get_or_insert(Mismatch::Identity);
            }
            differences.extend(mismatch.map(|mismatch| Divergence {
                mismatch,
                trail: walk.trail(position),
            }));
        }
        Ok(differences)
    }

    /// The pairs to start from, and what differs between the programs outside any symbol.
    fn roots(&self, exact: &Exact) -> (Obligations, Vec<Divergence>) {
        let (roots, unpaired) = by_name(self.programs.map(Program::roots));
        let mut found = Vec::from_iter(unpaired.concat().into_iter().map(Mismatch::Unpaired));
        let [cargo, bundle] = self.programs;
        found.extend((!exact.has_equal_assembly()).then_some(Mismatch::Assembly));
        if roots.is_empty() || cargo.unknown_entries() != bundle.unknown_entries() {
            found.push(Mismatch::Whole);
        }
        let differences = found.into_iter().map(|mismatch| Divergence {
            mismatch,
            trail: Vec::new(),
        });
        (obligations(roots), differences.collect())
    }
}

#[derive(Default)]
struct Walk {
    /// Each pair to compare, with the position here of the pair that led to it.
    steps: Vec<(Step, Option<usize>)>,
    seen: FxHashSet<Obligation>,
    statics: Bijection<Symbol>,
    type_ids: Bijection<&'static str>,
}

impl Walk {
    /// Queues the obligations that are new. Returns whether each static and each `TypeId` still
    /// has only one partner.
    fn add(&mut self, obligations: Obligations, parent: Option<usize>) -> bool {
        let mut is_one_to_one = true;
        for (obligation, from) in obligations {
            match obligation {
                _ if !self.seen.insert(obligation) => {}
                Obligation::TypeIds(ids) => is_one_to_one &= self.type_ids.bind(ids),
                Obligation::Symbols(symbols) => {
                    let [cargo, _] = symbols;
                    let is_static =
                        cargo.is_defined() && !cargo.is_function() && !cargo.is_constant();
                    is_one_to_one &= !is_static || self.statics.bind(symbols);
                    self.steps.push((Step { symbols, from }, parent));
                }
            }
        }
        is_one_to_one
    }

    fn trail(&self, position: usize) -> Vec<Step> {
        let positions = successors(Some(position), |&position| self.steps[position].1);
        positions.map(|position| self.steps[position].0).collect()
    }
}
