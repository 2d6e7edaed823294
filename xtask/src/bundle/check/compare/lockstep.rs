//! Follows two functions along every path, and has them agree instruction by instruction. Jumps
//! do not count, and values are matched by use, so the order of blocks and all names are free.

use super::flow::Position;
use super::holds::Holds;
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

    fn may_bind(&self, pair: Both<T>) -> bool {
        (0..2).all(|side| {
            self.0[side]
                .get(&pair[side])
                .is_none_or(|&other| other == pair[1 - side])
        })
    }
}

/// More releases than this are not followed, which keeps a loop from piling them up.
const EARLY_LIMIT: usize = 8;

/// How far the walk has come on one path.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Progress {
    positions: Both<Position>,
    /// The releases that each side has made, and the other has yet to.
    early: Both<Vec<Position>>,
}

pub struct Matcher<'a> {
    pub comparison: &'a Comparison<'a>,
    pub bodies: Both<&'a Body>,
    pub locals: Bijection<&'static str>,
    pub links: Vec<(Link, Nodes)>,
    /// Whether the bodies are essences, in which a release of holds may come sooner or later.
    are_essences: bool,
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
            are_essences: false,
            nodes: [None; 2],
            culprits: None,
        }
    }

    pub fn of_essences(comparison: &'a Comparison<'a>, bodies: Both<&'a Body>) -> Self {
        Self {
            are_essences: true,
            ..Self::new(comparison, bodies)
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
        let start = Progress {
            positions: [(0, 0); 2],
            early: Both::default(),
        };
        let has_code = bodies.iter().any(|body| !body.blocks.is_empty());
        let (mut pending, mut seen) = (
            Vec::from_iter(has_code.then_some(start)),
            FxHashSet::default(),
        );
        while let Some(mut progress) = pending.pop() {
            let next = [0, 1].map(|side| {
                next(bodies[side], progress.positions[side], |it| {
                    skipped(side, it)
                })
            });
            let [Some(cargo), Some(bundle)] = next else {
                return Err(Mismatch::Whole);
            };
            let pair = [cargo.1, bundle.1];
            progress.positions = [cargo.0, bundle.0];
            if !seen.insert(progress.clone()) {
                continue;
            }
            if let Some(side) = (0..2).find(|&side| self.releases(side, pair[side]).is_some()) {
                pending.push(self.release(progress, side, &mut same)?);
                continue;
            }
            self.ensure_unnoticed(&progress, pair)?;
            self.agree(pair, &mut same)?;
            let onward = self
                .onward(progress.positions)
                .ok_or_else(|| differ(pair))?;
            pending.extend(onward.into_iter().map(|positions| Progress {
                positions,
                early: progress.early.clone(),
            }));
        }
        Ok(())
    }

    fn at(&self, side: usize, (block, index): Position) -> &'a Instruction {
        &self.bodies[side].blocks[block][index]
    }

    fn agree(
        &mut self,
        pair: Both<&'a Instruction>,
        same: &mut impl FnMut(&mut Self, Both<&'a Instruction>) -> bool,
    ) -> Result<(), Mismatch> {
        (self.nodes, self.culprits) = (pair.map(|instruction| instruction.location), None);
        match (same(self, pair), self.culprits) {
            (true, _) => Ok(()),
            (false, Some(constants)) => Err(Mismatch::Constants(constants, self.nodes)),
            (false, None) => Err(differ(pair)),
        }
    }

    /// Where two instructions lead, with the plain way last; `None` if their ways do not match.
    fn onward(&self, positions: Both<Position>) -> Option<Vec<Both<Position>>> {
        let [cargo, bundle] = [0, 1].map(|side| {
            let ((block, index), blocks) = (positions[side], &self.bodies[side].blocks);
            let instruction = self.at(side, positions[side]);
            let other_unwinds = self.at(1 - side, positions[1 - side]).unwind.is_some();
            let resumes = (self.are_essences && other_unwinds).then(|| blocks.len() - 1);
            let mut ways = Vec::from_iter(instruction.unwind.or(resumes).map(|pad| (pad, 0)));
            match index + 1 < blocks[block].len() {
                true => ways.push((block, index + 1)),
                false => ways.extend(instruction.successors().map(|next| (next, 0))),
            }
            ways
        });
        (cargo.len() == bundle.len())
            .then(|| cargo.into_iter().zip(bundle).map(Into::into).collect())
    }

    fn releases(&self, side: usize, instruction: &Instruction) -> Option<Holds> {
        let callee = instruction.callee().filter(|_| self.are_essences)?;
        self.comparison.sides[side].destructors.releases(callee)
    }

    /// Steps `side` over a release, which either catches up with the other side or is early.
    fn release(
        &mut self,
        mut progress: Progress,
        side: usize,
        same: &mut impl FnMut(&mut Self, Both<&'a Instruction>) -> bool,
    ) -> Result<Progress, Mismatch> {
        let position = progress.positions[side];
        let with = |other: Position| {
            let mut pair = [self.at(side, position); 2];
            pair[1 - side] = self.at(1 - side, other);
            pair
        };
        let is_one_value = |&other: &Position| {
            let [cargo, bundle] = with(other);
            let mut operands = cargo.locals().zip(bundle.locals());
            cargo.callee().map(Symbol::short_path) == bundle.callee().map(Symbol::short_path)
                && operands.all(|pair| self.locals.may_bind(pair.into()))
        };
        match progress.early[1 - side].iter().position(is_one_value) {
            Some(index) => self.agree(with(progress.early[1 - side].remove(index)), same)?,
            None if progress.early[side].len() < EARLY_LIMIT => progress.early[side].push(position),
            None => return Err(differ(with(progress.positions[1 - side]))),
        }
        progress.positions[side].1 += 1;
        Ok(progress)
    }

    fn ensure_unnoticed(
        &self,
        progress: &Progress,
        mut pair: Both<&'a Instruction>,
    ) -> Result<(), Mismatch> {
        for side in 0..2 {
            for release in progress.early[side].iter().map(|&at| self.at(side, at)) {
                // The side that still holds on is the one that may notice, or unwind with it.
                let noticed = self.comparison.sides[1 - side].observers.of(pair[1 - side]);
                if self
                    .releases(side, release)
                    .is_some_and(|holds| holds.meets(noticed))
                {
                    pair[side] = release;
                    return Err(differ(pair));
                }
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

fn differ(pair: Both<&Instruction>) -> Mismatch {
    Mismatch::Instructions(Box::new(pair.map(Clone::clone)))
}

/// The first instruction from a position on that counts, and its own position.
fn next(
    body: &Body,
    (mut block, mut index): Position,
    skipped: impl Fn(&Instruction) -> bool,
) -> Option<(Position, &Instruction)> {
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
