//! Parses one function or piece of data. The result leaves out what differs between equal ones:
//! linkage, hints, the names of types, and the target's way of unwinding.

use super::lexer::{label, lexemes, logical_lines, symbol_name};
use super::{Instruction, Module, Program, Symbol, Word};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;

/// These words say who else sees a symbol, which merging crates has to change.
const LINKAGE: [&str; 7] = [
    "dso_local",
    "hidden",
    "internal",
    "linkonce_odr",
    "private",
    "protected",
    "weak_odr",
];

/// Most instructions have no more words than this.
const USUAL_WORDS: usize = 12;
/// With MSVC, each call that cleans up after a panic ends in `[ "funclet"(token %pad) ]`.
const FUNCLET: [&str; 2] = ["[", "\"funclet\""];

/// An instruction's block, and its index there.
pub type Position = (usize, usize);

#[derive(Clone, Default)]
pub struct Body {
    /// A function's signature, or the whole of a piece of data.
    pub header: Instruction,
    /// The `alloca` of each stack slot.
    pub slots: FxHashMap<&'static str, Instruction>,
    /// The first block is the entry, and each ends in the instruction that leaves it.
    pub blocks: Vec<Vec<Instruction>>,
}

impl Body {
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks.iter().flatten()
    }

    pub fn positions(&self) -> impl Iterator<Item = (Position, &Instruction)> {
        let blocks = self.blocks.iter().enumerate();
        blocks.flat_map(|(block, all)| (0..).zip(all).map(move |(index, it)| ((block, index), it)))
    }

    pub fn at(&self, (block, index): Position) -> &Instruction {
        &self.blocks[block][index]
    }
}

/// The body is empty for a symbol that is not defined.
pub fn parse(program: &Program, symbol: Symbol) -> Body {
    let Some(mut parser) = Parser::new(program, symbol) else {
        return Body::default();
    };
    let mut body = Body {
        header: parser.header(),
        ..Body::default()
    };
    let lines = logical_lines(symbol.text()).skip(1);
    let lines = Vec::from_iter(lines.map(|line| (label(line), line)));
    let labels = lines.iter().filter_map(|&(label, _)| label);
    parser.blocks = labels.zip(0..).collect();
    for (label, line) in lines {
        match (label, body.blocks.last_mut()) {
            (None, Some(block)) => parser.add(line, block, &mut body.slots),
            (Some(_), _) => body.blocks.push(Vec::new()),
            // An entry block without a label would put every other block's number off.
            (None, None) => body.header.words.push(Word::Text(line)),
        }
    }
    body
}

pub fn parse_header(program: &Program, symbol: Symbol) -> Instruction {
    Parser::new(program, symbol).map_or_else(Instruction::default, |parser| parser.header())
}

struct Parser<'a> {
    program: &'a Program,
    module: &'static Module,
    symbol: Symbol,
    blocks: FxHashMap<&'static str, usize>,
    /// The names of the parameters and of all results, which few functions need listed.
    locals: OnceCell<FxHashSet<&'static str>>,
}

impl<'a> Parser<'a> {
    fn new(program: &'a Program, symbol: Symbol) -> Option<Self> {
        Some(Self {
            program,
            module: symbol.home?.0,
            symbol,
            blocks: FxHashMap::default(),
            locals: OnceCell::new(),
        })
    }

    fn header(&self) -> Instruction {
        let symbol = self.symbol;
        let line = logical_lines(symbol.text()).next().unwrap_or_default();
        let signature = line
            .split_once(" personality ")
            .filter(|_| symbol.is_function());
        let mut header = self.instruction(signature.map_or(line, |(signature, _)| signature));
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
        // Equal constants of one crate share their bytes, at the largest alignment of any.
        if let [.., Word::Text("align"), alignment] = &mut words[..]
            && symbol.is_constant()
        {
            *alignment = Word::Any;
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
        let leaves_block = matches!(instruction.opcode(), "invoke" | "cleanupret");
        let targets = Vec::from_iter(
            leaves_block
                .then(|| instruction.successors())
                .into_iter()
                .flatten(),
        );
        match (instruction.opcode(), instruction.result, &targets[..]) {
            ("alloca", Some(name), _) => _ = slots.insert(name, instruction),
            // `invoke f() to label %next unwind label %pad` is a call and then a jump.
            ("invoke", _, &[next, pad]) => {
                cut_from(&mut instruction, &["to", "label"]);
                cut_from(&mut instruction, &FUNCLET);
                (instruction.words[0], instruction.unwind) = (Word::Text("call"), Some(pad));
                block.extend([instruction, Instruction::jump(next)]);
            }
            ("cleanupret", _, &[next]) => block.push(Instruction::jump(next)),
            ("cleanupret" | "resume", ..) => block.push(Instruction::plain("resume")),
            _ => {
                if instruction.words.last() == Some(&Word::Text("]")) {
                    cut_from(&mut instruction, &FUNCLET);
                }
                block.push(instruction);
            }
        }
    }

    fn instruction(&self, line: &'static str) -> Instruction {
        let (mut instruction, mut words) = (Instruction::default(), lexemes(line).peekable());
        instruction.words.reserve(USUAL_WORDS);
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
                [b'@', ..] => {
                    let symbol = self.program.resolve(self.module, symbol_name(text));
                    instruction.words.push(Word::Global(symbol));
                }
                [b'%', ..] => instruction.words.push(self.named(text, &instruction)),
                _ => instruction.words.push(Word::Text(text)),
            }
        }
        instruction
    }

    /// A word that starts with `%` is a type, a block or a value.
    fn named(&self, text: &'static str, before: &Instruction) -> Word {
        if let Some(structure) = self.module.structure(text)
            && (starts_with_type(before) || !self.is_local(text))
        {
            return Word::Type(structure);
        }
        (self.blocks.get(&text[1..])).map_or(Word::Local(text), |&block| Word::Block(block))
    }

    /// A variable or a block may be called like a type at the crate's root.
    fn is_local(&self, text: &'static str) -> bool {
        let locals = || {
            let mut lines = logical_lines(self.symbol.text());
            let header = Vec::from_iter(lexemes(lines.next().unwrap_or_default()));
            let last_words = header
                .windows(2)
                .filter(|pair| matches!(pair[1], "," | ")"));
            let results = lines.filter_map(|line| lexemes(line).next());
            last_words.map(|pair| pair[0]).chain(results).collect()
        };
        let may_be = self.symbol.is_function() && !text.contains("::");
        may_be
            && (self.blocks.contains_key(&text[1..])
                || self.locals.get_or_init(locals).contains(text))
    }
}

/// Whether the next word still belongs to the type with which a `getelementptr` starts.
fn starts_with_type(before: &Instruction) -> bool {
    let count = |mark| {
        (before
            .words
            .iter()
            .filter(|&&word| word == Word::Text(mark)))
        .count()
    };
    before.opcode() == "getelementptr" && (!before.has(",") || count("{") > count("}"))
}

/// Removes the last place where these two words stand together, and all that follows.
fn cut_from(instruction: &mut Instruction, start: &[&'static str; 2]) {
    let mut pairs = instruction.words.windows(2);
    let found = pairs.rposition(|pair| pair == start.map(Word::Text));
    instruction.words.truncate(found.unwrap_or(usize::MAX));
}
