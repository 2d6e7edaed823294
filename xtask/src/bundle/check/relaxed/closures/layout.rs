//! Walks two functions in step, past the instructions that only move a value. Those are the ones
//! that depend on how a closure is laid out.

use super::fields::Aligned;
use super::{constants, have_one_signature, is_closure, is_given_a_closure, operands};
use crate::bundle::check::exact::Matcher;
use crate::bundle::check::pairs::{Both, Obligation, Outcome};
use crate::bundle::check::relaxed::{Relaxed, walk};
use crate::bundle::ir::{Body, Flow, Instruction, Memory, Symbol, Word};
use std::mem::{discriminant, take};

/// Returns `None` if no changed closure comes near the functions.
pub fn compare(relaxed: &Relaxed, functions: Both<Symbol>, bodies: Both<&Body>) -> Option<Outcome> {
    let (closures, programs) = (relaxed.closures, relaxed.exact.programs);
    closures.changed.as_ref()?;
    let mut matcher = Matcher::new(relaxed.exact, bodies);
    if have_one_signature(bodies.map(|body| &body.header)) {
        let parameters = bodies[0].header.locals().zip(bodies[1].header.locals());
        parameters.for_each(|pair| _ = matcher.locals.bind(pair.into()));
    }
    let (path, is_maker) = (functions[0].path(), closures.are_made_by(functions[0]));
    let flows = bodies.map(Flow::new);
    let mut layout = Layout {
        relaxed,
        flows: &flows,
        may_return_closure: is_maker || is_given_a_closure(&path) || !is_closure(&path),
        pairs: Vec::new(),
        aligned: Vec::new(),
    };
    let skipped = |side: usize, instruction: &Instruction| flows[side].only_moves(instruction);
    let same = |matcher: &mut Matcher, pair| layout.agree(matcher, pair);
    let outcome = walk::walk(relaxed, &mut matcher, skipped, same)
        .and_then(|()| constants::compare(relaxed, &mut matcher))
        .and_then(|()| operands::compare(&flows, &layout.pairs));

    let passes_one_on = |(obligation, _): &(Obligation, _)| match *obligation {
        Obligation::Symbols(callees) => layout.have_other_signatures(callees),
        Obligation::TypeIds(_) => false,
    };
    let mut named = programs[0].references(functions[0]).into_iter();
    let is_near = is_maker
        || closures.are_in(functions[0])
        || named.any(|other| closures.are_in(other))
        || matcher.obligations.iter().any(passes_one_on);
    is_near.then(|| {
        outcome?;
        (relaxed.fields).compare(functions, take(&mut matcher.locals), &layout.aligned)?;
        Ok(matcher.obligations)
    })
}

/// A field is known to be better aligned through its struct than through a reference of its own.
fn without_alignment(instruction: &Instruction) -> Vec<Word> {
    let mut runs = instruction.words.split(|&word| word == Word::Text("align"));
    let first = runs.next().unwrap_or_default().iter();
    let rest = runs.flat_map(|run| run.iter().skip(1));
    first.chain(rest).copied().collect()
}

/// Up to the first operand that may be a closure, each operand is where it was.
fn leading_numbers(pair: Both<&Instruction>) -> Vec<Both<Word>> {
    let [cargo, bundle] = pair.map(Instruction::inputs);
    let both_numbers = |operands: (&[Word], &[Word])| match operands {
        (&[kind, cargo], &[other, bundle]) if kind == other && kind != Word::Text("ptr") => {
            Some([cargo, bundle])
        }
        _ => None,
    };
    let operands = cargo.into_iter().zip(bundle);
    operands.map_while(both_numbers).collect()
}

/// How a local gets its value.
#[derive(Clone, Copy)]
enum Access {
    AddressOf(&'static str),
    ContentsOf(&'static str),
    /// A parameter, or the result of an instruction that is compared.
    Value(&'static str),
}

struct Layout<'a> {
    relaxed: &'a Relaxed<'a>,
    flows: &'a Both<Flow<'a>>,
    may_return_closure: bool,
    /// The instructions that have been paired so far.
    pairs: Vec<Both<&'a Instruction>>,
    aligned: Vec<Aligned<'a>>,
}

impl<'a> Layout<'a> {
    fn agree(&mut self, matcher: &mut Matcher, pair: Both<&'a Instruction>) -> bool {
        self.pairs.push(pair);
        if let [Some(cargo), Some(bundle)] = pair.map(|it| it.result) {
            matcher.locals.bind([cargo, bundle]);
        }
        let is_return = pair.map(Instruction::opcode) == ["ret"; 2];
        let passes_closure = match pair.map(Instruction::callee) {
            [Some(cargo), Some(bundle)]
                if self.call_one_function(matcher, pair, [cargo, bundle]) =>
            {
                self.relaxed.closures.are_in(cargo) || self.have_other_signatures([cargo, bundle])
            }
            [Some(_), Some(_)] => return false,
            _ => is_return && self.may_return_closure,
        };
        let words = match pair.map(without_alignment) {
            _ if passes_closure => leading_numbers(pair),
            [cargo, bundle] if cargo.len() != bundle.len() => return false,
            [cargo, bundle] => cargo.into_iter().zip(bundle).map(Into::into).collect(),
        };
        if let [Some(cargo), Some(bundle)] = self.flows.each_ref().map(Flow::result_pointer)
            && is_return
            && !passes_closure
        {
            self.aligned.push(([cargo, bundle].map(Word::Local), pair));
        }
        let has_local = |words: &&Both<Word>| words.iter().any(|it| matches!(it, Word::Local(_)));
        let variable = words.iter().filter(has_local);
        self.aligned.extend(variable.map(|&words| (words, pair)));
        words.into_iter().all(|words| self.words(matcher, words))
    }

    fn call_one_function(
        &self,
        matcher: &mut Matcher,
        calls: Both<&Instruction>,
        callees: Both<Symbol>,
    ) -> bool {
        let [cargo, bundle] = callees;
        let drops_plain_value = self.relaxed.standard.dropped_type(cargo).is_some()
            && !self.relaxed.closures.are_in(cargo);
        cargo.short_path() == bundle.short_path()
            && (!drops_plain_value || self.drop_one_value(matcher, calls))
            && matcher.globals(callees)
    }

    fn have_other_signatures(&self, functions: Both<Symbol>) -> bool {
        let header = |side: usize| self.relaxed.exact.programs[side].header(functions[side]);
        functions.iter().all(|it| it.is_function()) && !have_one_signature([&header(0), &header(1)])
    }

    fn access(&self, side: usize, local: &'static str) -> Option<Access> {
        let flow = &self.flows[side];
        let Some(mover) = flow.definition(local).filter(|it| flow.only_moves(it)) else {
            return Some(match flow.body.slots.contains_key(local) {
                true => Access::AddressOf(local),
                false => Access::Value(local),
            });
        };
        match (mover.opcode(), self.access(side, mover.locals().next()?)?) {
            ("load", Access::AddressOf(slot)) => Some(Access::ContentsOf(slot)),
            ("getelementptr", address @ Access::AddressOf(_)) => Some(address),
            ("extractvalue" | "trunc" | "zext", access) => Some(access),
            _ => None,
        }
    }

    /// The slot that `slot` is a copy of, or else `slot` itself. A variable that a closure borrows
    /// needs a slot of its own, while the other side reads it from the `Option` that it came in.
    fn original(&self, side: usize, slot: &'static str) -> &'static str {
        if self.flows[1 - side].body.slots.contains_key(slot) {
            return slot;
        }
        let source = |writer: &Instruction| match (writer.opcode(), writer.value(0)?) {
            ("store", Word::Local(value)) => match self.access(side, value)? {
                Access::ContentsOf(original) => Some(original),
                _ => None,
            },
            _ => None,
        };
        let mut sources = self.flows[side].producers(slot).map(source);
        let first = sources.next().flatten();
        let only = first.filter(|_| sources.all(|it| it == first));
        only.unwrap_or(slot)
    }

    fn words(&self, matcher: &mut Matcher, words: Both<Word>) -> bool {
        use Access::{AddressOf, ContentsOf, Value};
        match words {
            [Word::Local(cargo), Word::Local(bundle)] => {
                match self.access(0, cargo).zip(self.access(1, bundle)) {
                    Some((first, second)) if discriminant(&first) == discriminant(&second) => {
                        let names = [first, second]
                            .map(|(AddressOf(name) | ContentsOf(name) | Value(name))| name);
                        let is_copy = || {
                            let originals = [0, 1].map(|side| self.original(side, names[side]));
                            originals != names && matcher.locals.may_bind(originals)
                        };
                        matches!(first, ContentsOf(_)) && is_copy() || matcher.locals.bind(names)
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
            let writers = flow.producers(slot);
            let stored = writers.filter_map(|writer| writer.value(usize::from(writer.is_copy())));
            stored.collect()
        });
        cargo.len() != bundle.len()
            || (cargo.into_iter().zip(bundle)).all(|pair| self.words(matcher, pair.into()))
    }
}
