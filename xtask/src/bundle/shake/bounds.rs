//! Keeps the impls that never run, and that a bound asks for all the same.
//!
//! ```text
//! fn largest<T: Ord + Debug>(..)    with the instance `largest::<Score>`
//! impl Debug for Score { .. }       stays, as `Score: Debug`, with an empty `fmt`
//! ```
//!
//! This is a rough trait solver. Where it is unsure, it keeps every impl that might apply. What it
//! misses, the compiler asks for.

use super::facts::{Code, Fact, Facts};
use crate::bundle::resolve::{Bound, Index, ItemId, Type, Values, standard};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Ordering;

/// A bound with more parts than this is given up, as an impl may ask for ever larger types.
const SIZE_LIMIT: usize = 96;
/// After so many bounds an impl is taken for any values of its parameters, which ends the search.
const USE_LIMIT: usize = 48;
/// A bound that so many impls fit is too vague to keep any.
const CHOICE_LIMIT: usize = 128;

pub struct TraitSolver<'a> {
    index: &'a Index<'a>,
    asked: FxHashSet<Bound>,
    /// An impl, and what its parameters have to be for it to meet some bound.
    proofs: Vec<(ItemId, Values)>,
    /// How many bounds each impl has been offered for.
    uses: FxHashMap<ItemId, usize>,
}

impl<'a> TraitSolver<'a> {
    pub fn new(index: &'a Index<'a>) -> Self {
        Self {
            index,
            asked: FxHashSet::default(),
            proofs: Vec::new(),
            uses: FxHashMap::default(),
        }
    }

    pub fn require(&mut self, facts: &mut Facts, bounds: impl IntoIterator<Item = Bound>) {
        let mut pending = Vec::from_iter(bounds);
        pending.reverse();
        while let Some(bound) = pending.pop() {
            if bound.parts().count() <= SIZE_LIMIT && self.asked.insert(bound.clone()) {
                pending.extend(self.solve(facts, &bound).into_iter().rev());
            }
        }
    }

    /// Offers the impls for `bound`, and returns the other bounds that may come with it.
    fn solve(&mut self, facts: &mut Facts, bound: &Bound) -> Vec<Bound> {
        let (index, trait_ref) = (self.index, &bound.trait_ref);
        match (&bound.self_type, trait_ref.item()) {
            (Type::Unknown(likely), Some(_)) if !likely.is_empty() => {
                let parts = likely.iter().flat_map(Type::parts);
                parts
                    .map(|part| Bound::new(part.clone(), trait_ref))
                    .collect()
            }
            (Type::Unknown(_), None) => standard::implied_bounds(bound),
            (_, None) => {
                self.offer_impls(facts, bound);
                standard::implied_bounds(bound)
            }
            // `impl<T: B> A for T` does not show what the supertraits of `A` ask of this type.
            (self_type, Some(_)) => {
                match self.offer_impls(facts, bound) && self_type.item().is_some() {
                    true => index.settled(&index.supertraits(bound), &Values::new(), &Type::ANY),
                    false => Vec::new(),
                }
            }
        }
    }

    /// Keeps the impls by which `bound` may hold, once their types are in use. Returns whether
    /// there are any.
    pub fn offer_impls(&mut self, facts: &mut Facts, bound: &Bound) -> bool {
        let foreign = bound.parts().filter(|part| part.item().is_none());
        facts.extend(foreign.filter_map(Fact::use_of));
        // A macro may write the type of an impl, which then seems to fit any.
        let mut fitting = self.index.impls_for(bound);
        fitting.retain(|&(id, _)| {
            self.index
                .header(id)
                .is_some_and(|it| it.self_type != Type::ANY)
        });
        let has_impls = !fitting.is_empty();
        // `_: Bits` fits the impls for a thousand numbers. The instances name the few that matter.
        if fitting.len() > CHOICE_LIMIT {
            fitting.clear();
        }
        for (id, mut values) in fitting {
            let uses = self.uses.entry(id).or_default();
            *uses += 1;
            match (*uses).cmp(&USE_LIMIT) {
                Ordering::Less => {}
                Ordering::Equal => values.clear(),
                Ordering::Greater => continue,
            }
            self.proofs.push((id, values));
            let premises = self.index.header(id).into_iter().flat_map(Fact::all_in_use);
            facts.when(premises, Fact::Proof(self.proofs.len() - 1));
        }
        has_impls
    }

    /// Keeps an impl that has been offered, and requires its `where` clause.
    pub fn follow_proof(&mut self, facts: &mut Facts, proof: usize) {
        let (id, values) = &self.proofs[proof];
        facts.need([*id], Code::Runs);
        let bounds = self.index.header(*id).map_or(&[][..], |it| &it.bounds);
        self.require(facts, self.index.settled(bounds, values, &Type::ANY));
    }
}
