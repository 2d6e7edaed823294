//! Compares two functions that handle a closure which captures something else in the bundle.
//!
//! The closure then has another size, and is loaded, stored and passed in another way. All else
//! still has to agree: the calls, arithmetic and branches in their order, the constants, and each
//! operand as far as it can be traced to a variable or a result.

use super::destructors::dropped_type;
use super::flow::{Flow, Memory, is_copy, is_synchronising};
use super::lockstep::Matcher;
use super::{Both, Comparison, Link, Mismatch, Outcome};
use crate::bundle::ir::{Body, Instruction, Symbol, Word};
use std::mem::discriminant;

/// `None` if no such closure comes near the functions.
pub fn compare(
    comparison: &Comparison,
    functions: Both<Symbol>,
    bodies: Both<&Body>,
) -> Option<Outcome> {
    let closures = &comparison.closures;
    if !closures.any_moved() {
        return None;
    }
    let outline = Outline {
        flows: bodies.map(Flow::new),
    };
    let mut matcher = Matcher::new(comparison, bodies);
    if have_one_signature(bodies) {
        let parameters = bodies[0].header.locals().zip(bodies[1].header.locals());
        parameters.for_each(|pair| _ = matcher.locals.bind(pair.into()));
    }
    let outcome = matcher
        .walk(
            |side, it| outline.only_moves(side, it),
            |matcher, pair| outline.agree(matcher, pair),
        )
        .and_then(|()| constants(&mut matcher));

    let mut referred = comparison.sides[0]
        .program
        .references(functions[0])
        .into_iter();
    let passes_one_on = |(link, _): &(Link, _)| match *link {
        Link::Symbols(callees) => {
            !have_one_signature(comparison.bodies(callees).each_ref())
                && callees.iter().all(|it| it.is_function())
        }
        Link::TypeIds(_) => false,
    };
    let is_touched = closures.are_in(functions[0])
        || closures.are_made_by(functions[0])
        || referred.any(|other| closures.are_in(other))
        || matcher.links.iter().any(passes_one_on);
    is_touched.then(|| outcome.map(|()| matcher.links))
}

fn have_one_signature(bodies: Both<&Body>) -> bool {
    let [cargo, bundle] = bodies.map(|body| {
        let words = body.header.words.iter();
        words.filter(|word| !matches!(word, Word::Local(_)))
    });
    cargo.eq(bundle)
}

/// Where an operand comes from.
#[derive(Clone, Copy)]
enum Source {
    Address(&'static str),
    Contents(&'static str),
    /// A parameter, or the result of an instruction that is compared.
    Value(&'static str),
}

struct Outline<'a> {
    flows: Both<Flow<'a>>,
}

impl Outline<'_> {
    /// Whether it only carries a value from one place in the function to another.
    fn only_moves(&self, side: usize, instruction: &Instruction) -> bool {
        let flow = &self.flows[side];
        match instruction.opcode() {
            _ if is_synchronising(instruction) => false,
            "extractvalue" | "getelementptr" | "insertvalue" | "load" => true,
            // A `bool` is wider in memory.
            "trunc" | "zext" => instruction.has("i1"),
            "store" => match flow.written_by(instruction) {
                Some(Memory::Parameter(name)) => {
                    flow.body.header.has("sret") && flow.body.header.locals().next() == Some(name)
                }
                memory => memory != Some(Memory::Elsewhere),
            },
            _ => is_copy(instruction),
        }
    }

    fn source(&self, side: usize, local: &'static str) -> Option<Source> {
        let flow = &self.flows[side];
        let Some(definition) = flow.definition(local) else {
            let is_slot = flow.body.slots.contains_key(local);
            return Some(if is_slot {
                Source::Address(local)
            } else {
                Source::Value(local)
            });
        };
        if !self.only_moves(side, definition) {
            return Some(Source::Value(local));
        }
        match (
            definition.opcode(),
            self.source(side, definition.locals().next()?)?,
        ) {
            ("load", Source::Address(slot)) => Some(Source::Contents(slot)),
            ("getelementptr", address @ Source::Address(_)) => Some(address),
            ("extractvalue" | "trunc" | "zext", source) => Some(source),
            _ => None,
        }
    }

    fn agree(&self, matcher: &mut Matcher, pair: Both<&Instruction>) -> bool {
        let [cargo, bundle] = pair;
        if let (Some(first), Some(second)) = (cargo.result, bundle.result) {
            matcher.locals.bind([first, second]);
        }
        let passes_closure = match pair.map(Instruction::callee) {
            [Some(first), Some(second)] => {
                let (comparison, callees) = (matcher.comparison, [first, second]);
                let has_closure = comparison.closures.are_in(first);
                let is_mistaken = dropped_type(first).is_some()
                    && !has_closure
                    && !self.drop_one_value(matcher, pair);
                let is_other = first.short_path() != second.short_path();
                if is_mistaken || is_other || !matcher.globals(callees) {
                    return false;
                }
                has_closure
                    || callees.iter().all(|it| it.is_defined())
                        && !have_one_signature(comparison.bodies(callees).each_ref())
            }
            _ => pair.map(Instruction::opcode) == ["ret"; 2],
        };
        let mut words = cargo.words.iter().zip(&bundle.words);
        passes_closure
            || cargo.words.len() == bundle.words.len()
                && words.all(|(&cargo, &bundle)| self.words(matcher, [cargo, bundle]))
    }

    fn words(&self, matcher: &mut Matcher, words: Both<Word>) -> bool {
        use Source::{Address, Contents, Value};
        match words {
            [Word::Local(cargo), Word::Local(bundle)] => {
                match self.source(0, cargo).zip(self.source(1, bundle)) {
                    Some((first, second)) if discriminant(&first) == discriminant(&second) => {
                        let names = [first, second]
                            .map(|(Address(name) | Contents(name) | Value(name))| name);
                        matcher.locals.bind(names)
                    }
                    _ => true,
                }
            }
            // A variable that one side has to keep in memory is a constant on the other.
            [Word::Local(_), _] | [_, Word::Local(_)] => true,
            _ => matcher.words(words),
        }
    }

    /// Whether the same was stored in the slots that two destructors are given.
    fn drop_one_value(&self, matcher: &mut Matcher, calls: Both<&Instruction>) -> bool {
        let [cargo, bundle] = [0, 1].map(|side| {
            let flow = &self.flows[side];
            let Memory::Slot(slot) = flow.memory(calls[side].value(0)) else {
                return Vec::new();
            };
            let writers = flow
                .producers(slot)
                .iter()
                .map(|&position| flow.at(position));
            let stored = writers.filter_map(|writer| writer.value(usize::from(is_copy(writer))));
            stored.collect()
        });
        cargo.len() != bundle.len()
            || (cargo.into_iter().zip(bundle)).all(|pair| self.words(matcher, pair.into()))
    }
}

/// Has each constant of the side that captures fields be among those of the other side.
fn constants(matcher: &mut Matcher) -> Result<(), Mismatch> {
    let precise = matcher.comparison.closures.precise_side;
    let whole: Vec<_> = matcher.bodies[1 - precise]
        .instructions()
        .flat_map(constants_in)
        .collect();
    for instruction in matcher.bodies[precise].instructions() {
        for constant in constants_in(instruction) {
            let is_found = whole.iter().any(|&other| {
                let mut pair = [other; 2];
                pair[precise] = constant;
                let is_likely = match pair {
                    [Word::Global(first), Word::Global(second)] => {
                        first.is_constant() || first.short_path() == second.short_path()
                    }
                    _ => !pair.contains(&Word::Any),
                };
                is_likely && matcher.words(pair)
            });
            let is_excused = constant == Word::Any || whole.contains(&Word::Any) && !is_found;
            if !is_found && !is_excused {
                return Err(Mismatch::Instructions(Box::new([
                    instruction.clone(),
                    instruction.clone(),
                ])));
            }
        }
    }
    Ok(())
}

/// Its numbers and the data that it names. 0 and 1 also mark which variant an `Option` is.
fn constants_in(instruction: &Instruction) -> Vec<Word> {
    if instruction.opcode() == "getelementptr" && instruction.globals().next().is_none()
        || is_copy(instruction)
    {
        return instruction.globals().map(Word::Global).collect();
    }
    let operands = instruction.operands().into_iter();
    let typed = operands.filter(|operand| operand.len() > 1 && operand[0] != Word::Text("align"));
    let is_constant = |word: &Word| match word {
        Word::Text(number) => {
            !matches!(*number, "0" | "1")
                && number.starts_with(|first: char| first.is_ascii_digit() || first == '-')
        }
        Word::Global(_) | Word::Any => true,
        _ => false,
    };
    typed
        .filter_map(|operand| operand.last().copied())
        .filter(is_constant)
        .collect()
}
