//! One instruction, as a row of words.

use super::Symbol;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Word {
    Text(&'static str),
    /// A named type, by its structure.
    Type(u64),
    Local(&'static str),
    Block(usize),
    Global(Symbol),
    /// A `TypeId`, or half of one.
    TypeId(&'static str),
    /// Matches any word. It replaces what may differ, such as a line number.
    Any,
}

#[derive(Clone, Default)]
pub struct Instruction {
    pub result: Option<&'static str>,
    pub words: Vec<Word>,
    /// The block that a panic in it goes to.
    pub unwind: Option<usize>,
    /// The node of debug information.
    pub location: Option<&'static str>,
}

impl Word {
    pub fn number(self) -> Option<i64> {
        match self {
            Self::Text(text) => text.parse().ok(),
            _ => None,
        }
    }
}

impl Instruction {
    pub fn plain(opcode: &'static str) -> Self {
        Self {
            words: vec![Word::Text(opcode)],
            ..Self::default()
        }
    }

    pub fn jump(block: usize) -> Self {
        Self {
            words: vec![Word::Text("br"), Word::Text("label"), Word::Block(block)],
            ..Self::default()
        }
    }

    /// The target of an unconditional jump.
    pub fn jump_target(&self) -> Option<usize> {
        match self.words[..] {
            [Word::Text("br"), _, Word::Block(block)] => Some(block),
            _ => None,
        }
    }

    pub fn opcode(&self) -> &'static str {
        match self.words.first() {
            Some(Word::Text(opcode)) => opcode,
            _ => "",
        }
    }

    pub fn has(&self, text: &'static str) -> bool {
        self.words.contains(&Word::Text(text))
    }

    pub fn locals(&self) -> impl Iterator<Item = &'static str> {
        self.words.iter().filter_map(|word| match *word {
            Word::Local(name) => Some(name),
            _ => None,
        })
    }

    pub fn globals(&self) -> impl Iterator<Item = Symbol> {
        self.words.iter().filter_map(|word| match *word {
            Word::Global(symbol) => Some(symbol),
            _ => None,
        })
    }

    /// The blocks that it may go on to, unless it panics.
    pub fn successors(&self) -> impl Iterator<Item = usize> {
        self.words.iter().filter_map(|word| match *word {
            Word::Block(block) => Some(block),
            _ => None,
        })
    }

    /// Which word says what a call calls.
    pub fn callee_position(&self) -> Option<usize> {
        let is_callee = |pair: &[Word]| {
            matches!(pair[0], Word::Global(_) | Word::Local(_) | Word::Any)
                && pair[1] == Word::Text("(")
        };
        (self.opcode() == "call").then(|| self.words.windows(2).position(is_callee))?
    }

    /// The function that it calls by name.
    pub fn callee(&self) -> Option<Symbol> {
        match self.words[self.callee_position()?] {
            Word::Global(symbol) => Some(symbol),
            _ => None,
        }
    }

    /// Whether it calls through a pointer.
    pub fn is_indirect_call(&self) -> bool {
        self.opcode() == "call" && self.callee().is_none()
    }

    /// Whether it copies or fills a stretch of memory.
    pub fn is_copy(&self) -> bool {
        (self.callee()).is_some_and(|callee| callee.name.starts_with("llvm.mem"))
    }

    /// Whether other threads or the machine may notice it.
    pub fn is_synchronising(&self) -> bool {
        matches!(self.opcode(), "atomicrmw" | "cmpxchg" | "fence")
            || self.has("atomic")
            || self.has("volatile")
    }

    /// A call's arguments, or else the parts between commas. Each ends in its value.
    pub fn operands(&self) -> Vec<&[Word]> {
        let start = self.callee_position().map_or(1, |callee| callee + 2);
        let (mut operands, mut start, mut depth) = (Vec::new(), start, 0);
        let words = self.words.iter().chain([&Word::Text(")")]).enumerate();
        for (index, word) in words.skip(start) {
            match word {
                Word::Text("(" | "[" | "{" | "<") => depth += 1,
                Word::Text(")" | "]" | "}" | ">") if depth > 0 => depth -= 1,
                Word::Text(end @ ("," | ")")) if depth == 0 => {
                    operands.extend((start < index).then(|| &self.words[start..index]));
                    start = index + 1;
                    if *end == ")" {
                        break;
                    }
                }
                _ => {}
            }
        }
        operands
    }

    /// The operands, without the place for a call's result.
    pub fn inputs(&self) -> Vec<&[Word]> {
        let mut operands = self.operands();
        operands.retain(|operand| !operand.contains(&Word::Text("sret")));
        operands
    }

    /// The value of the operand at `index`.
    pub fn value(&self, index: usize) -> Option<Word> {
        self.operands().get(index)?.last().copied()
    }

    /// The same value, if it is a constant integer.
    pub fn number(&self, index: usize) -> Option<i64> {
        self.value(index)?.number()
    }

    /// The number of bytes that it adds to a pointer, if it takes the address of a field.
    pub fn field_offset(&self) -> Option<i64> {
        let is_in_bytes = self.opcode() == "getelementptr" && self.value(0)? == Word::Text("i8");
        is_in_bytes.then(|| self.number(2))?
    }
}
