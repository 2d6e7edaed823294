//! Where the values of one function come from.

use super::{Body, Instruction, Position, Word};
use rustc_hash::FxHashMap;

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
        let results = body
            .positions()
            .filter_map(|(at, it)| Some((it.result?, at)));
        flow.definitions.extend(results);
        for (position, instruction) in body.positions() {
            if let Some(slot) = flow.own_memory(instruction) {
                flow.writers.entry(slot).or_default().push(position);
            }
        }
        flow
    }

    pub fn definition(&self, local: &str) -> Option<&'a Instruction> {
        Some(self.body.at(*self.definitions.get(local)?))
    }

    /// The instructions at [`Self::producer_positions`].
    pub fn producers(&self, local: &str) -> impl Iterator<Item = &'a Instruction> {
        let positions = self.producer_positions(local).iter();
        positions.map(|&position| self.body.at(position))
    }

    /// The instruction that gives `local` its value, or those that write to it if it is a slot.
    pub fn producer_positions(&self, local: &str) -> &[Position] {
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

    /// Whether `instruction` only carries a value from one place in the function to another.
    pub fn only_moves(&self, instruction: &Instruction) -> bool {
        match instruction.opcode() {
            _ if instruction.is_synchronising() => false,
            "extractvalue" | "getelementptr" | "insertvalue" | "load" => true,
            // A `bool` is wider in memory.
            "trunc" | "zext" => instruction.has("i1"),
            "store" => self.own_memory(instruction).is_some(),
            _ => instruction.is_copy(),
        }
    }

    /// The slot that `instruction` writes to, or the place for the function's result.
    fn own_memory(&self, instruction: &Instruction) -> Option<&'static str> {
        match self.written_by(instruction)? {
            Memory::Slot(slot) => Some(slot),
            Memory::Parameter(name) => self.result_pointer().filter(|&result| result == name),
            Memory::Elsewhere => None,
        }
    }

    /// What a store or a copy writes to, or where a call puts a large result.
    pub fn written_by(&self, instruction: &Instruction) -> Option<Memory> {
        Some(self.memory(instruction.value(destination(instruction)?)))
    }

    /// At which byte of that memory `writer` starts, and how many it writes, if both are constant.
    pub fn written_range(&self, writer: &Instruction) -> Option<(i64, i64)> {
        let (mut start, mut pointer) = (0, writer.value(destination(writer)?)?);
        while let Word::Local(local) = pointer
            && let Some(field) = self.definition(local)
        {
            (start, pointer) = (start + field.field_offset()?, field.value(1)?);
        }
        let length = match writer.operands()[0] {
            _ if writer.is_copy() => writer.number(2)?,
            [Word::Text("float"), _] => 4,
            [Word::Text("double" | "ptr"), ..] if writer.opcode() == "store" => 8,
            [Word::Text(integer), _] => integer.strip_prefix('i')?.parse::<i64>().ok()? / 8,
            // `ptr sret([24 x i8]) %result`
            result => result.iter().find_map(|word| word.number())?,
        };
        Some((start, length))
    }
}

/// Which operand says where `instruction` writes.
fn destination(instruction: &Instruction) -> Option<usize> {
    match instruction.opcode() {
        "store" => Some(1),
        "call" if instruction.is_copy() || instruction.has("sret") => Some(0),
        _ => None,
    }
}
