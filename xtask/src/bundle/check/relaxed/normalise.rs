//! Takes out of a function what no program can see: destructors that only free memory, the words of
//! its messages, and whatever served only those, such as drop flags and the branches on them.
//!
//! ```text
//! %a = call @make()             %a = call @make()
//! br %flag, %free, %next        call @use(%a)
//! free: call @drop<Vec>(%v)
//! next: call @use(%a)
//! ```

use super::standard::{Role, Standard};
use super::{Relaxed, panic_text};
use crate::bundle::ir::{Body, Flow, Instruction, Memory, Position, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Normalised {
    /// The last block only resumes a panic.
    pub body: Body,
    /// The functions that would have put together a message that is gone.
    pub formatters: Vec<Symbol>,
}

impl Normalised {
    pub fn new(mut body: Body, relaxed: &Relaxed, side: usize) -> Self {
        panic_text::blank(&mut body, relaxed.standard);
        let is_unobservable = |callee| relaxed.destructors[side].is_unobservable(callee);
        for block in &mut body.blocks {
            block.retain(|it| !it.callee().is_some_and(is_unobservable));
            for instruction in block.iter_mut().filter(|_| !relaxed.catches_panics) {
                instruction.unwind = None;
            }
        }
        let order = mark_loops(&mut body);

        let liveness = Liveness::new(&body, &order, relaxed.standard);
        let mut formatters = Vec::new();
        let mut blocks = vec![Vec::new(); body.blocks.len()];
        for (position, instruction) in body.positions() {
            let block = &mut blocks[position.0];
            if liveness.live.contains(&position) {
                let mut kept = instruction.clone();
                kept.unwind.take_if(|pad| liveness.only_resumes(*pad));
                block.push(kept);
            } else if position.1 + 1 == body.blocks[position.0].len() {
                let onward =
                    (instruction.successors()).find(|&next| liveness.first(next).is_some());
                block.push(onward.map_or(Instruction::plain("unreachable"), Instruction::jump));
            } else {
                formatters.extend(instruction.callee().filter(|_| !instruction.is_copy()));
            }
        }
        blocks.push(vec![Instruction::plain("resume")]);
        Self {
            body: Body { blocks, ..body },
            formatters,
        }
    }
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
    standard: &'a Standard,
    live: FxHashSet<Position>,
    /// The values and slots that live instructions read.
    needed: FxHashSet<&'static str>,
    /// The first live instruction from the start of a block on; `None` if that way is never taken.
    firsts: FxHashMap<usize, Option<Position>>,
}

impl<'a> Liveness<'a> {
    /// `order` has each block after those that it leads to, apart from the starts of loops.
    fn new(body: &'a Body, order: &[usize], standard: &'a Standard) -> Self {
        let mut liveness = Self {
            flow: Flow::new(body),
            standard,
            live: FxHashSet::default(),
            needed: FxHashSet::default(),
            firsts: FxHashMap::default(),
        };
        let effects = body.positions().filter(|(_, it)| liveness.has_effect(it));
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
        let formats = |callee: Symbol| self.standard.is_method_of(Role::Format, &callee.path());
        match instruction.opcode() {
            _ if instruction.is_synchronising() => true,
            "br" | "switch" | "unreachable" => false,
            "store" => !stays_local(),
            "call" if instruction.is_copy() => !stays_local(),
            "call" => !(instruction.callee().is_some_and(formats) && stays_local()),
            "phi" | "catchswitch" | "callbr" => true,
            _ => instruction.result.is_none(),
        }
    }

    fn keep(&mut self, mut pending: Vec<Position>) {
        while let Some(position) = pending.pop() {
            if self.live.insert(position) {
                let locals = self.flow.body.at(position).locals();
                let new = locals.filter(|&local| self.needed.insert(local));
                pending.extend(new.flat_map(|local| self.flow.producer_positions(local)));
            }
        }
    }

    /// Keeps the branch that ends `block` if it chooses between live instructions.
    fn settle(&mut self, block: usize) {
        let last = (block, self.flow.body.blocks[block].len() - 1);
        let onward = self.flow.body.at(last).successors();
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
        (self.first(pad)).is_none_or(|first| self.flow.body.at(first).opcode() == "resume")
    }
}
