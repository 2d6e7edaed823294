//! The instructions of one function, without what differs between equal ones: linkage, hints and
//! the names of types.

use super::{Module, Program, Symbol};
use rustc_hash::FxHashMap;
use std::iter::from_fn;

/// They say who else sees a symbol, which merging crates has to change.
const LINKAGE: [&str; 7] = [
    "dso_local",
    "hidden",
    "internal",
    "linkonce_odr",
    "private",
    "protected",
    "weak_odr",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Word {
    Text(&'static str),
    /// A named type, by its structure.
    Type(u64),
    Local(&'static str),
    Block(usize),
    Global(Symbol),
    /// A `TypeId`, or half of one.
    TypeId(&'static str),
    /// Stands for any word: nothing that is promised depends on it.
    Any,
}

#[derive(Clone, Default)]
pub struct Instruction {
    pub result: Option<&'static str>,
    pub words: Vec<Word>,
    /// The block that a panic in it goes to.
    pub unwind: Option<usize>,
    /// Its debug information node.
    pub location: Option<&'static str>,
}

#[derive(Clone, Default)]
pub struct Body {
    /// A function's signature, or the whole of a piece of data.
    pub header: Instruction,
    /// The `alloca` of each stack slot.
    pub slots: FxHashMap<&'static str, Instruction>,
    /// The first is the entry, and each ends in the instruction that leaves it.
    pub blocks: Vec<Vec<Instruction>>,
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

    /// The block that it goes to, if it does nothing else.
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
        let mut pairs = self.words.windows(2);
        pairs
            .position(is_callee)
            .filter(|_| self.opcode() == "call")
    }

    /// The function that it calls by name.
    pub fn callee(&self) -> Option<Symbol> {
        match self.words[self.callee_position()?] {
            Word::Global(symbol) => Some(symbol),
            _ => None,
        }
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

    /// Its operands, less the place for a call's result.
    pub fn inputs(&self) -> Vec<&[Word]> {
        let mut operands = self.operands();
        operands.retain(|operand| !operand.contains(&Word::Text("sret")));
        operands
    }

    /// The value of the operand at `index`.
    pub fn value(&self, index: usize) -> Option<Word> {
        self.operands().get(index)?.last().copied()
    }
}

impl Body {
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks.iter().flatten()
    }
}

impl Program {
    /// Empty for a symbol that is not defined.
    pub fn body(&self, symbol: Symbol) -> Body {
        let Some((module, definition)) = symbol.home else {
            return Body::default();
        };
        let mut lines = logical_lines(definition.text);
        let header = lines.next().unwrap_or_default();
        let labels = lines.clone().filter_map(label);
        let parser = Parser {
            program: self,
            module,
            blocks: labels.zip(0..).collect(),
        };
        let mut body = Body {
            header: parser.header(header, symbol),
            ..Body::default()
        };
        for line in lines {
            match (label(line), body.blocks.last_mut()) {
                (None, Some(block)) => parser.add(line, block, &mut body.slots),
                (Some(_), _) => body.blocks.push(Vec::new()),
                // An entry block without a label would put every other block's number off.
                (None, None) => body.header.words.push(Word::Text(line)),
            }
        }
        // Rust 1.89 writes a `TypeId` as one number, in the function that makes it.
        if symbol.name.contains("TypeId") && symbol.path().starts_with("<core::any::TypeId>::of::<")
        {
            for instruction in body.blocks.iter_mut().flatten() {
                if let [Word::Text("store"), Word::Text("i128"), Word::Text(id), ..] =
                    instruction.words[..]
                {
                    instruction.words[2] = Word::TypeId(id);
                }
            }
        }
        body
    }
}

struct Parser<'a> {
    program: &'a Program,
    module: &'static Module,
    blocks: FxHashMap<&'static str, usize>,
}

impl Parser<'_> {
    fn header(&self, line: &'static str, symbol: Symbol) -> Instruction {
        let signature = line.split(" personality ").next().unwrap_or(line);
        let mut header = self.instruction(if symbol.is_function() {
            signature
        } else {
            line
        });
        let words = &mut header.words;
        if let Some(name) = words.iter().position(|&word| word == Word::Global(symbol)) {
            words.remove(name);
        }
        words.retain(|word| !matches!(word, Word::Text(text) if LINKAGE.contains(text)));
        if symbol.is_function() {
            let end = words.iter().rposition(|&word| word == Word::Text(")"));
            words.truncate(end.unwrap_or(usize::MAX));
            return header;
        }
        // In data, a pointer that is only a number is written as bytes. This form is a `TypeId`'s.
        for at in 0..words.len() {
            if let [Word::Text("inttoptr"), _, _, Word::Text(half), ..] = words[at..] {
                words[at + 3] = Word::TypeId(half);
            }
        }
        header
    }

    fn add(
        &self,
        line: &'static str,
        block: &mut Vec<Instruction>,
        slots: &mut FxHashMap<&'static str, Instruction>,
    ) {
        let mut instruction = self.instruction(line);
        match (instruction.result, &instruction.words[..]) {
            (Some(name), [Word::Text("alloca"), ..]) => _ = slots.insert(name, instruction),
            // `invoke f() to label %next unwind label %pad` is a call and then a jump.
            (
                _,
                &[
                    Word::Text("invoke"),
                    ..,
                    Word::Block(next),
                    _,
                    _,
                    Word::Block(pad),
                ],
            ) => {
                let end = instruction
                    .words
                    .iter()
                    .rposition(|&word| word == Word::Text("to"));
                instruction.words.truncate(end.unwrap_or(usize::MAX));
                (instruction.words[0], instruction.unwind) = (Word::Text("call"), Some(pad));
                block.extend([instruction, Instruction::jump(next)]);
            }
            _ => block.push(instruction),
        }
    }

    fn instruction(&self, line: &'static str) -> Instruction {
        let (mut instruction, mut words) = (Instruction::default(), lexemes(line).peekable());
        if let Some(result) = words.next_if(|word| word.starts_with('%')) {
            instruction.result = Some(result);
            words.next();
        }
        while let Some(text) = words.next() {
            if text == "!dbg" {
                instruction.location = words.peek().copied();
            }
            match text.as_bytes() {
                [b'!', ..] => _ = (instruction.words).pop_if(|last| *last == Word::Text(",")),
                [b'#', ..] => {}
                _ => instruction.words.push(self.word(text, &instruction)),
            }
        }
        instruction
    }

    fn word(&self, text: &'static str, before: &Instruction) -> Word {
        if let Some(name) = global(text) {
            return Word::Global(self.program.resolve(self.module, name));
        }
        let Some(name) = text.strip_prefix('%') else {
            return Word::Text(text);
        };
        // A variable may be called like a type at the crate's root.
        let must_be_type =
            || name.contains("::") || before.opcode() == "getelementptr" && !before.has(",");
        let structure = self.module.structure(text);
        match (self.blocks.get(name), structure) {
            (_, Some(structure)) if self.blocks.is_empty() || must_be_type() => {
                Word::Type(structure)
            }
            (Some(&block), _) => Word::Block(block),
            _ => Word::Local(text),
        }
    }
}

/// The lines that are not comments, each with the lines that continue it.
fn logical_lines(text: &'static str) -> impl Iterator<Item = &'static str> + Clone {
    let mut rest = text;
    let lines = from_fn(move || {
        let continues =
            |at: usize| rest[at..].starts_with("\n   ") || rest[at..].starts_with("\n  ]");
        let mut ends = rest.match_indices('\n').map(|(at, _)| at);
        let (line, after) = rest.split_at(ends.find(|&at| !continues(at)).unwrap_or(rest.len()));
        let is_done = rest.is_empty();
        rest = after.get(1..).unwrap_or_default();
        (!is_done).then_some(line)
    });
    lines.filter(|line| !matches!(line.trim_start().as_bytes(), [] | [b';' | b'}', ..]))
}

fn label(line: &'static str) -> Option<&'static str> {
    let first = lexemes(line).next().filter(|_| !line.starts_with(' '))?;
    Some(first.strip_suffix(':').unwrap_or(first))
}

fn global(word: &str) -> Option<&str> {
    Some(word.strip_prefix('@')?.trim_matches('"'))
}

/// The names after each `@`.
pub(super) fn globals(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().filter(|line| line.contains('@'));
    lines.flat_map(lexemes).filter_map(global)
}

/// Splits a line into words and marks. A string is one word, whatever it holds.
pub(super) fn lexemes(text: &str) -> impl Iterator<Item = &str> {
    let is_mark = |byte: u8| b",()[]{}<>=".contains(&byte);
    let mut rest = text;
    from_fn(move || {
        rest = rest.trim_ascii_start();
        let first = *rest.as_bytes().first().filter(|&&first| first != b';')?;
        let mut in_string = false;
        let ends = |byte: u8| {
            in_string ^= byte == b'"';
            !in_string && (is_mark(byte) || byte.is_ascii_whitespace())
        };
        let length = match is_mark(first) {
            true => 1,
            false => rest.bytes().position(ends).unwrap_or(rest.len()),
        };
        let word;
        (word, rest) = rest.split_at(length);
        Some(word)
    })
}
