//! Compares two functions that handle a closure which captures something else in the bundle.
//!
//! The closure then has another size, and is loaded, stored and passed in another way. All else
//! still has to agree: the calls, arithmetic and branches in their order, the [`constants`], and the
//! [`ingredients`] of each operand.

mod constants;
mod ingredients;

use super::destructors::dropped_type;
use super::flow::{Flow, Memory, is_copy};
use super::lockstep::Matcher;
use super::{Both, Comparison, Link, Outcome};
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
    let mut matcher = Matcher::of_essences(comparison, bodies);
    if have_one_signature(bodies) {
        let parameters = bodies[0].header.locals().zip(bodies[1].header.locals());
        parameters.for_each(|pair| _ = matcher.locals.bind(pair.into()));
    }
    let mut pairs = Vec::new();
    let outcome = matcher
        .walk(
            |side, it| outline.flows[side].only_moves(it),
            |matcher, pair| {
                pairs.push(pair);
                outline.agree(matcher, pair)
            },
        )
        .and_then(|()| constants::compare(&mut matcher))
        .and_then(|()| ingredients::compare(&outline.flows, &pairs));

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

/// A field is known to be better aligned through its struct than through a reference of its own.
fn without_alignment(instruction: &Instruction) -> Vec<Word> {
    let mut runs = instruction.words.split(|&word| word == Word::Text("align"));
    let first = runs.next().unwrap_or_default();
    first
        .iter()
        .chain(runs.flat_map(|run| run.iter().skip(1)))
        .copied()
        .collect()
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
        if !flow.only_moves(definition) {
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
        if passes_closure {
            // Up to the first operand that may be the closure, each is where it was.
            let [cargo, bundle] = pair.map(Instruction::inputs);
            let is_number =
                |operand: &[Word]| operand[0] != Word::Text("ptr") && operand.len() == 2;
            let operands = cargo.into_iter().zip(bundle);
            let mut plain = operands.take_while(|(cargo, bundle)| {
                is_number(cargo) && is_number(bundle) && cargo[0] == bundle[0]
            });
            return plain.all(|(cargo, bundle)| self.words(matcher, [cargo[1], bundle[1]]));
        }
        let [cargo, bundle] = pair.map(without_alignment);
        cargo.len() == bundle.len()
            && (cargo.into_iter().zip(bundle)).all(|words| self.words(matcher, words.into()))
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
