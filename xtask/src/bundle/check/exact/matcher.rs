//! Follows two functions along every path, and has them agree instruction by instruction. Jumps
//! do not count, and values are matched by use, so the order of blocks and all names are free.

use super::Exact;
use crate::bundle::check::pairs::{
    Bijection, Both, Mismatch, Nodes, Obligation, Obligations, Outcome,
};
use crate::bundle::ir::{Body, Instruction, Position, Symbol, Word};
use rustc_hash::FxHashSet;

pub struct Matcher<'a> {
    exact: &'a Exact<'a>,
    pub bodies: Both<&'a Body>,
    pub locals: Bijection<&'static str>,
    pub obligations: Obligations,
    /// Where the instructions in hand are written.
    nodes: Nodes,
    /// The constants that last failed to match.
    culprits: Option<Both<Symbol>>,
}

impl<'a> Matcher<'a> {
    pub fn new(exact: &'a Exact<'a>, bodies: Both<&'a Body>) -> Self {
        Self {
            exact,
            bodies,
            locals: Bijection::default(),
            obligations: Vec::new(),
            nodes: [None; 2],
            culprits: None,
        }
    }

    pub fn compare(mut self) -> Outcome {
        self.headers()?;
        let has_code = self.bodies.iter().any(|body| !body.blocks.is_empty());
        let mut pending = Vec::from_iter(has_code.then_some([(0, 0); 2]));
        let mut seen = FxHashSet::default();
        while let Some(positions) = pending.pop() {
            let positions = self.advance(positions, |_, _| false)?;
            if seen.insert(positions) {
                self.agree(self.at(positions), Self::instructions)?;
                pending.extend(self.successors(positions, |_| None)?);
            }
        }
        Ok(self.obligations)
    }

    pub fn headers(&mut self) -> Result<(), Mismatch> {
        let headers = self.bodies.map(|body| &body.header);
        match self.agree(headers, Self::instructions) {
            Err(Mismatch::Instructions(_)) => Err(Mismatch::Whole),
            other => other,
        }
    }

    pub fn at(&self, positions: Both<Position>) -> Both<&'a Instruction> {
        [0, 1].map(|side| self.bodies[side].at(positions[side]))
    }

    /// Moves each side past its jumps, and past the instructions that are `skipped` on that side.
    pub fn advance(
        &self,
        positions: Both<Position>,
        skipped: impl Fn(usize, &Instruction) -> bool,
    ) -> Result<Both<Position>, Mismatch> {
        let next = |side| next(self.bodies[side], positions[side], |it| skipped(side, it));
        next(0).zip(next(1)).map(Into::into).ok_or(Mismatch::Whole)
    }

    /// Has two instructions pass the test `same`, or says how they differ.
    pub fn agree(
        &mut self,
        pair: Both<&'a Instruction>,
        same: impl FnOnce(&mut Self, Both<&'a Instruction>) -> bool,
    ) -> Result<(), Mismatch> {
        (self.nodes, self.culprits) = (pair.map(|instruction| instruction.location), None);
        match (same(self, pair), self.culprits) {
            (true, _) => Ok(()),
            (false, Some(constants)) => Err(Mismatch::Constants(constants, self.nodes)),
            (false, None) => Err(Mismatch::at(pair)),
        }
    }

    /// Where two instructions lead. If only one of them has a block for a panic to go to, the
    /// other side's panic goes to its `default_pad`.
    pub fn successors(
        &self,
        positions: Both<Position>,
        default_pad: impl Fn(&Body) -> Option<usize>,
    ) -> Result<Vec<Both<Position>>, Mismatch> {
        let pair = self.at(positions);
        let [cargo, bundle] = [0, 1].map(|side| {
            let ((block, index), body) = (positions[side], self.bodies[side]);
            let default = || pair[1 - side].unwind.and(default_pad(body));
            let mut ways = Vec::from_iter(pair[side].unwind.or_else(default).map(|pad| (pad, 0)));
            match index + 1 < body.blocks[block].len() {
                true => ways.push((block, index + 1)),
                false => ways.extend(pair[side].successors().map(|next| (next, 0))),
            }
            ways
        });
        match cargo.len() == bundle.len() {
            true => Ok(cargo.into_iter().zip(bundle).map(Into::into).collect()),
            false => Err(Mismatch::at(pair)),
        }
    }

    pub fn instructions(&mut self, [cargo, bundle]: Both<&Instruction>) -> bool {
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
                let ids = Obligation::TypeIds([cargo, bundle]);
                self.obligations.push((ids, self.nodes));
                true
            }
            [cargo, bundle] => cargo == bundle,
        }
    }

    /// Constants are compared at once, so that a function can be excused for its messages.
    pub fn globals(&mut self, symbols: Both<Symbol>) -> bool {
        let raised = match symbols.map(Symbol::is_constant) {
            [true, true] => self.exact.constants(symbols),
            [false, false] => Some(vec![Obligation::Symbols(symbols)]),
            _ => None,
        };
        let Some(raised) = raised else {
            self.culprits = Some(symbols);
            return false;
        };
        let nodes = self.nodes;
        (self.obligations).extend(raised.into_iter().map(|it| (it, nodes)));
        true
    }
}

/// The position of the first instruction that counts, from a position on.
fn next(
    body: &Body,
    (mut block, mut index): Position,
    skipped: impl Fn(&Instruction) -> bool,
) -> Option<Position> {
    let mut jumps = 0;
    loop {
        let instruction = body.blocks.get(block)?.get(index)?;
        match instruction.jump_target() {
            // An endless loop of jumps counts as a jump.
            Some(target) if jumps < body.blocks.len() => {
                (block, index, jumps) = (target, 0, jumps + 1)
            }
            None if skipped(instruction) => index += 1,
            _ => return Some((block, index)),
        }
    }
}
