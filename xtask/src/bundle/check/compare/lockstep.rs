//! Follows two functions along every path, and has them agree instruction by instruction. Jumps
//! do not count, and values are matched by use, so the order of blocks and all names are free.

use super::{Both, Comparison, Link, Mismatch, Nodes, Outcome};
use crate::bundle::ir::{Body, Instruction, Symbol, Word};
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;

/// Pairs that never put one thing of either side with two of the other.
pub struct Bijection<T>(Both<FxHashMap<T, T>>);

impl<T> Default for Bijection<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<T: Copy + Eq + Hash> Bijection<T> {
    /// Whether the two are, or can now become, each other's only partner.
    pub fn bind(&mut self, [first, second]: Both<T>) -> bool {
        *self.0[0].entry(first).or_insert(second) == second
            && *self.0[1].entry(second).or_insert(first) == first
    }
}

pub struct Matcher<'a> {
    pub comparison: &'a Comparison<'a>,
    pub bodies: Both<&'a Body>,
    pub locals: Bijection<&'static str>,
    pub links: Vec<(Link, Nodes)>,
    /// Where the instructions in hand are from.
    nodes: Nodes,
    /// The constants that last failed to match.
    culprits: Option<Both<Symbol>>,
}

impl<'a> Matcher<'a> {
    pub fn new(comparison: &'a Comparison<'a>, bodies: Both<&'a Body>) -> Self {
        Self {
            comparison,
            bodies,
            locals: Bijection::default(),
            links: Vec::new(),
            nodes: [None; 2],
            culprits: None,
        }
    }

    pub fn exact(mut self) -> Outcome {
        if !self.instructions(self.bodies.map(|body| &body.header)) {
            let constants = self
                .culprits
                .map(|pair| Mismatch::Constants(pair, [None; 2]));
            return Err(constants.unwrap_or(Mismatch::Whole));
        }
        self.walk(|_, _| false, Self::instructions)?;
        Ok(self.links)
    }

    /// Has each pair of instructions that is not `skipped` be the `same`.
    pub fn walk(
        &mut self,
        skipped: impl Fn(usize, &Instruction) -> bool,
        mut same: impl FnMut(&mut Self, Both<&'a Instruction>) -> bool,
    ) -> Result<(), Mismatch> {
        let bodies = self.bodies;
        let mut pending = Vec::from_iter(
            bodies
                .iter()
                .any(|body| !body.blocks.is_empty())
                .then_some([(0, 0); 2]),
        );
        let mut seen = FxHashSet::default();
        while let Some(starts) = pending.pop() {
            let next = [0, 1].map(|side| next(bodies[side], starts[side], |it| skipped(side, it)));
            let [Some((cargo, first)), Some((bundle, second))] = next else {
                return Err(Mismatch::Whole);
            };
            if !seen.insert([cargo, bundle]) {
                continue;
            }
            let pair = [first, second];
            (self.nodes, self.culprits) = (pair.map(|instruction| instruction.location), None);
            let is_last = cargo.1 + 1 == bodies[0].blocks[cargo.0].len();
            let onward = pair.map(|it| Vec::from_iter(it.successors().filter(|_| is_last)));
            if !same(self, pair)
                || first.unwind.is_some() != second.unwind.is_some()
                || onward[0].len() != onward[1].len()
            {
                return Err(match self.culprits {
                    Some(constants) => Mismatch::Constants(constants, self.nodes),
                    None => Mismatch::Instructions(Box::new(pair.map(Clone::clone))),
                });
            }
            let [cargo_blocks, bundle_blocks] = onward;
            let branches = cargo_blocks.into_iter().zip(bundle_blocks).rev();
            let branches = first.unwind.zip(second.unwind).into_iter().chain(branches);
            pending.extend(branches.map(|(cargo, bundle)| [(cargo, 0), (bundle, 0)]));
            if !is_last {
                pending.push([cargo, bundle].map(|(block, index)| (block, index + 1)));
            }
        }
        Ok(())
    }

    fn instructions(&mut self, [cargo, bundle]: Both<&Instruction>) -> bool {
        let results = match (cargo.result, bundle.result) {
            (Some(cargo), Some(bundle)) => self.locals.bind([cargo, bundle]),
            (cargo, bundle) => cargo == bundle,
        };
        // A `phi` names the blocks that lead to it, which the walk does not pair.
        let sources = cargo.opcode() != "phi" || cargo.successors().eq(bundle.successors());
        let mut words = cargo.words.iter().zip(&bundle.words);
        (results && sources && cargo.words.len() == bundle.words.len())
            && words.all(|(&cargo, &bundle)| self.words([cargo, bundle]))
    }

    pub fn words(&mut self, words: Both<Word>) -> bool {
        match words {
            [Word::Any, _] | [_, Word::Any] | [Word::Block(_), Word::Block(_)] => true,
            [Word::Local(cargo), Word::Local(bundle)] => {
                let slot = |body: &'a Body, name| body.slots.get(name).map(|slot| &slot.words);
                slot(self.bodies[0], cargo) == slot(self.bodies[1], bundle)
                    && self.locals.bind([cargo, bundle])
            }
            [Word::Global(cargo), Word::Global(bundle)] => self.globals([cargo, bundle]),
            [Word::TypeId(cargo), Word::TypeId(bundle)] => {
                self.links
                    .push((Link::TypeIds([cargo, bundle]), self.nodes));
                true
            }
            [cargo, bundle] => cargo == bundle,
        }
    }

    /// Constants are compared at once, so that a function can be excused for its messages.
    pub fn globals(&mut self, symbols: Both<Symbol>) -> bool {
        let links = match symbols.map(Symbol::is_constant) {
            [true, true] => self.comparison.constants(symbols),
            [false, false] => Some(vec![Link::Symbols(symbols)]),
            _ => None,
        };
        let Some(links) = links else {
            self.culprits = Some(symbols);
            return false;
        };
        self.links
            .extend(links.into_iter().map(|link| (link, self.nodes)));
        true
    }
}

/// The first instruction from a position on that counts, and its own position.
fn next(
    body: &Body,
    (mut block, mut index): (usize, usize),
    skipped: impl Fn(&Instruction) -> bool,
) -> Option<((usize, usize), &Instruction)> {
    let mut jumps = 0;
    loop {
        let instruction = body.blocks.get(block)?.get(index)?;
        match instruction.jump_target() {
            // An endless loop of jumps counts as a jump.
            Some(target) if jumps < body.blocks.len() => {
                (block, index, jumps) = (target, 0, jumps + 1)
            }
            None if skipped(instruction) => index += 1,
            _ => return Some(((block, index), instruction)),
        }
    }
}
