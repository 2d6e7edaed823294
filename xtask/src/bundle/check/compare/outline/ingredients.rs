//! What goes into each instruction: the parameters and earlier results that reach its operands,
//! through any number of loads and stores. However a closure is laid out, it is made of the same.

use super::have_one_signature;
use crate::bundle::check::compare::flow::Flow;
use crate::bundle::check::compare::{Both, Mismatch};
use crate::bundle::ir::{Instruction, Word};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Ingredient {
    Parameter(usize),
    /// By the number of its pair.
    Result(usize),
}

/// `pairs` are all the instructions that do more than move a value.
pub fn compare(flows: &Both<Flow>, pairs: &[Both<&Instruction>]) -> Result<(), Mismatch> {
    let sides = [0, 1].map(|side| {
        let results = pairs.iter().map(|pair| std::ptr::from_ref(pair[side]));
        Side {
            flow: &flows[side],
            parameters: parameters(flows, side),
            results: results.zip(0..).collect(),
        }
    });
    let differs = |pair: &&Both<&Instruction>| sides[0].of(pair[0]) != sides[1].of(pair[1]);
    let first = pairs.iter().find(differs);
    first.map_or(Ok(()), |pair| {
        Err(Mismatch::Instructions(Box::new(pair.map(Clone::clone))))
    })
}

/// Numbers the parameters that both sides have. A closure among them may come in other pieces.
fn parameters(flows: &Both<Flow>, side: usize) -> FxHashMap<&'static str, usize> {
    let bodies = flows.each_ref().map(|flow| flow.body);
    let [cargo, bundle] = bodies.map(|body| Vec::from_iter(body.header.locals()));
    if have_one_signature(bodies) {
        return [cargo, bundle][side].iter().copied().zip(0..).collect();
    }
    let is_written = |name: &&str| {
        name.trim_start_matches('%')
            .starts_with(char::is_alphabetic)
    };
    let shared = cargo.into_iter().filter(|name| bundle.contains(name));
    shared.filter(is_written).zip(0..).collect()
}

struct Side<'a> {
    flow: &'a Flow<'a>,
    parameters: FxHashMap<&'static str, usize>,
    results: FxHashMap<*const Instruction, usize>,
}

impl Side<'_> {
    fn of(&self, instruction: &Instruction) -> FxHashSet<Ingredient> {
        let inputs = instruction.inputs().into_iter().flatten();
        let mut pending: Vec<_> = inputs
            .filter_map(|word| match *word {
                Word::Local(name) => Some(name),
                _ => None,
            })
            .collect();
        let result = self.flow.result_pointer();
        pending.extend(result.filter(|_| instruction.opcode() == "ret"));

        let (mut found, mut seen) = (FxHashSet::default(), FxHashSet::default());
        while let Some(local) = pending.pop() {
            if !seen.insert(local) {
                continue;
            }
            let parameter = self.parameters.get(local).filter(|_| Some(local) != result);
            found.extend(parameter.copied().map(Ingredient::Parameter));
            for producer in self
                .flow
                .producers(local)
                .iter()
                .map(|&at| self.flow.at(at))
            {
                match self.results.get(&std::ptr::from_ref(producer)) {
                    Some(&pair) => _ = found.insert(Ingredient::Result(pair)),
                    None => pending.extend(producer.locals()),
                }
            }
        }
        found
    }
}
