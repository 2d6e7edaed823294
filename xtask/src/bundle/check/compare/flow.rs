//! Where the values of one function come from.

use crate::bundle::ir::{Body, Instruction, Word};
use rustc_hash::FxHashMap;

/// An instruction's block, and its index there.
pub type Position = (usize, usize);

/// What a pointer points into.
#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    Slot(&'static str),
    Parameter(&'static str),
    Elsewhere,
}

pub struct Flow<'a> {
    pub body: &'a Body,
    definitions: FxHashMap<&'static str, Position>,
    writers: FxHashMap<&'static str, Vec<Position>>,
}

impl<'a> Flow<'a> {
    pub fn new(body: &'a Body) -> Self {
        let mut flow = Self {
            body,
            definitions: FxHashMap::default(),
            writers: FxHashMap::default(),
        };
        let results = positions(body).filter_map(|(at, it)| Some((it.result?, at)));
        flow.definitions.extend(results);
        for (position, instruction) in positions(body) {
            if let Some(Memory::Slot(slot)) = flow.written_by(instruction) {
                flow.writers.entry(slot).or_default().push(position);
            }
        }
        flow
    }

    pub fn at(&self, (block, index): Position) -> &'a Instruction {
        &self.body.blocks[block][index]
    }

    pub fn definition(&self, local: &str) -> Option<&'a Instruction> {
        Some(self.at(*self.definitions.get(local)?))
    }

    /// The instruction that gives `local` its value, or those that write to it if it is a slot.
    pub fn producers(&self, local: &str) -> &[Position] {
        let definition = self.definitions.get(local).map(std::slice::from_ref);
        definition
            .or(self.writers.get(local).map(Vec::as_slice))
            .unwrap_or_default()
    }

    pub fn memory(&self, pointer: Option<Word>) -> Memory {
        let Some(Word::Local(local)) = pointer else {
            return Memory::Elsewhere;
        };
        match self.definition(local) {
            Some(offset) if offset.opcode() == "getelementptr" => self.memory(offset.value(1)),
            Some(_) => Memory::Elsewhere,
            None if self.body.slots.contains_key(local) => Memory::Slot(local),
            None => Memory::Parameter(local),
        }
    }

    /// What a store or a copy writes to, or where a call puts a large result.
    pub fn written_by(&self, instruction: &Instruction) -> Option<Memory> {
        let operand = match instruction.opcode() {
            "store" => 1,
            "call" if is_copy(instruction) || instruction.has("sret") => 0,
            _ => return None,
        };
        Some(self.memory(instruction.value(operand)))
    }
}

pub fn positions(body: &Body) -> impl Iterator<Item = (Position, &Instruction)> {
    let blocks = body.blocks.iter().enumerate();
    blocks.flat_map(|(block, all)| (0..).zip(all).map(move |(index, it)| ((block, index), it)))
}

pub fn is_copy(instruction: &Instruction) -> bool {
    (instruction.callee()).is_some_and(|callee| callee.name.starts_with("llvm.mem"))
}

/// Whether other threads or the machine may notice it.
pub fn is_synchronising(instruction: &Instruction) -> bool {
    matches!(instruction.opcode(), "atomicrmw" | "cmpxchg" | "fence")
        || instruction.has("atomic")
        || instruction.has("volatile")
}
