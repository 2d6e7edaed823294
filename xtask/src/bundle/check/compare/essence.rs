//! A function without what no program can see: destructors that only free memory, the words of its
//! messages, and whatever served only those, such as drop flags and the branches on them.
//!
//! ```text
//! %a = call @make()             %a = call @make()
//! br %flag, %free, %next        call @use(%a)
//! free: call @drop<Vec>(%v)
//! next: call @use(%a)
//! ```

use super::destructors::Destructors;
use super::flow::{Flow, Memory, Position, is_copy, is_synchronising, positions};
use super::messages;
use crate::bundle::ir::{Body, Instruction, Symbol, Word};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Essence {
    /// Its last block only resumes a panic.
    pub body: Body,
    /// The functions that would have formatted a value for a message that is gone.
    pub formatters: Vec<Symbol>,
}

impl Essence {
    /// Unless it `unwinds`, what a panic drops on its way out is left out too.
    pub fn of(mut body: Body, destructors: &Destructors, unwinds: bool) -> Self {
        messages::blank(&mut body);
        for block in &mut body.blocks {
            block.retain(|it| {
                !it.callee()
                    .is_some_and(|callee| destructors.is_unseen(callee))
            });
            block
                .iter_mut()
                .for_each(|it| simplify_unwinding(it, unwinds));
        }
        let order = mark_loops(&mut body);

        let liveness = Liveness::new(&body, &order);
        let mut formatters = Vec::new();
        let mut blocks = vec![Vec::new(); body.blocks.len()];
        for (position, instruction) in positions(&body) {
            let block = &mut blocks[position.0];
            if liveness.live.contains(&position) {
                let unwind = instruction
                    .unwind
                    .filter(|&pad| !liveness.only_resumes(pad));
                block.push(Instruction {
                    unwind,
                    ..instruction.clone()
                });
            } else if position.1 + 1 == body.blocks[position.0].len() {
                let onward =
                    (instruction.successors()).find(|&next| liveness.first(next).is_some());
                block.push(onward.map_or(Instruction::plain("unreachable"), Instruction::jump));
            } else {
                formatters.extend(
                    instruction
                        .callee()
                        .filter(|&it| messages::is_formatter(it)),
                );
            }
        }
        blocks.push(vec![Instruction::plain("resume")]);
        Self {
            body: Body { blocks, ..body },
            formatters,
        }
    }
}

/// Leaves one way to clean up, whichever the platform's is.
fn simplify_unwinding(instruction: &mut Instruction, unwinds: bool) {
    instruction.unwind = instruction.unwind.filter(|_| unwinds);
    if matches!(instruction.opcode(), "resume" | "cleanupret") {
        let onward = instruction.successors().next();
        *instruction = onward.map_or(Instruction::plain("resume"), Instruction::jump);
    }
    let funclet = instruction
        .words
        .iter()
        .position(|&word| word == Word::Text("\"funclet\""));
    instruction
        .words
        .truncate(funclet.map_or(usize::MAX, |name| name - 1));
}

/// Empties the blocks that cannot be reached, and starts each loop with an instruction that
/// stays: even a loop that does nothing may never end. Returns the other blocks in post-order.
fn mark_loops(body: &mut Body) -> Vec<usize> {
    let (mut order, mut is_open) = (Vec::new(), FxHashMap::default());
    // A block is listed once to enter it and once to leave it.
    let mut pending = Vec::from_iter((!body.blocks.is_empty()).then_some((0, true)));
    while let Some((block, enters)) = pending.pop() {
        let instructions = &mut body.blocks[block];
        match (enters, is_open.get(&block)) {
            (false, _) => {
                is_open.insert(block, false);
                order.push(block);
            }
            (true, None) => {
                is_open.insert(block, true);
                pending.push((block, false));
                let pads = instructions.iter().filter_map(|it| it.unwind);
                let onward = instructions
                    .last()
                    .into_iter()
                    .flat_map(Instruction::successors);
                pending.extend(pads.chain(onward).map(|next| (next, true)));
            }
            (true, Some(true)) if instructions[0].opcode() != "loop" => {
                instructions.insert(0, Instruction::plain("loop"));
            }
            (true, Some(_)) => {}
        }
    }
    for (block, instructions) in body.blocks.iter_mut().enumerate() {
        instructions.retain(|_| is_open.contains_key(&block));
    }
    order
}

/// The instructions that have an effect, those that they need, and the branches that choose
/// between them.
struct Liveness<'a> {
    flow: Flow<'a>,
    live: FxHashSet<Position>,
    /// The first live instruction from the start of a block on; `None` if that way is never taken.
    firsts: FxHashMap<usize, Option<Position>>,
}

impl<'a> Liveness<'a> {
    /// `order` has each block after those that it leads to, apart from the starts of loops.
    fn new(body: &'a Body, order: &[usize]) -> Self {
        let mut liveness = Self {
            flow: Flow::new(body),
            live: FxHashSet::default(),
            firsts: FxHashMap::default(),
        };
        let effects = positions(body).filter(|(_, it)| liveness.has_effect(it));
        let effects = effects.map(|(position, _)| position).collect();
        liveness.keep(effects);
        // A branch that turns out to matter brings its condition to life, which may be a flag.
        loop {
            let known = liveness.live.len();
            liveness.firsts.clear();
            order.iter().for_each(|&block| liveness.settle(block));
            if liveness.live.len() == known {
                return liveness;
            }
        }
    }

    fn has_effect(&self, instruction: &Instruction) -> bool {
        let stays_local = || {
            let written = self.flow.written_by(instruction);
            written.is_none_or(|memory| matches!(memory, Memory::Slot(_)))
        };
        match instruction.opcode() {
            _ if is_synchronising(instruction) => true,
            "br" | "switch" | "unreachable" => false,
            "store" => !stays_local(),
            "call" if is_copy(instruction) => !stays_local(),
            "call" => !(instruction.callee().is_some_and(messages::only_builds) && stays_local()),
            "phi" | "catchswitch" | "callbr" => true,
            _ => instruction.result.is_none(),
        }
    }

    fn keep(&mut self, mut pending: Vec<Position>) {
        while let Some(position) = pending.pop() {
            if self.live.insert(position) {
                let needed = self
                    .flow
                    .at(position)
                    .locals()
                    .flat_map(|it| self.flow.producers(it));
                pending.extend(needed.filter(|position| !self.live.contains(position)));
            }
        }
    }

    /// Keeps the branch that ends `block` if it chooses between live instructions.
    fn settle(&mut self, block: usize) {
        let last = (block, self.flow.body.blocks[block].len() - 1);
        let onward = self.flow.at(last).successors();
        let mut onward: Vec<_> = onward.filter_map(|next| self.first(next)).collect();
        onward.dedup();
        if onward.len() > 1 {
            self.keep(vec![last]);
        }
        self.firsts
            .insert(block, self.first_within(block).or(onward.pop()));
    }

    fn first(&self, block: usize) -> Option<Position> {
        let known = self.firsts.get(&block).copied();
        known.unwrap_or_else(|| self.first_within(block))
    }

    fn first_within(&self, block: usize) -> Option<Position> {
        let mut all = (0..self.flow.body.blocks[block].len()).map(|index| (block, index));
        all.find(|position| self.live.contains(position))
    }

    fn only_resumes(&self, pad: usize) -> bool {
        (self.first(pad)).is_none_or(|first| self.flow.at(first).opcode() == "resume")
    }
}
