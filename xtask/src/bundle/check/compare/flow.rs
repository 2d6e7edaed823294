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
            if let Some(slot) = flow.own_memory(instruction) {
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

    /// The parameter through which the function returns a large result.
    pub fn result_pointer(&self) -> Option<&'static str> {
        let header = &self.body.header;
        header.locals().next().filter(|_| header.has("sret"))
    }

    /// Whether it only carries a value from one place in the function to another.
    pub fn only_moves(&self, instruction: &Instruction) -> bool {
        match instruction.opcode() {
            _ if is_synchronising(instruction) => false,
            "extractvalue" | "getelementptr" | "insertvalue" | "load" => true,
            // A `bool` is wider in memory.
            "trunc" | "zext" => instruction.has("i1"),
            "store" => self.own_memory(instruction).is_some(),
            _ => is_copy(instruction),
        }
    }

    /// The slot or the result that it writes to.
    fn own_memory(&self, instruction: &Instruction) -> Option<&'static str> {
        match self.written_by(instruction)? {
            Memory::Slot(slot) => Some(slot),
            Memory::Parameter(name) => self.result_pointer().filter(|&result| result == name),
            Memory::Elsewhere => None,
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
