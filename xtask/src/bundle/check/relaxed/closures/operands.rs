//! Checks what goes into each instruction: the parameters and earlier results that reach its
//! operands, through any number of loads and stores. However a closure is laid out, it is made of
//! the same ones.

use super::{have_one_signature, is_named};
use crate::bundle::check::pairs::{Both, Mismatch};
use crate::bundle::ir::{Flow, Instruction, Word};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum OperandSource {
    Parameter(usize),
    /// The result of an instruction, by the number of its pair.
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
    let differs = |pair: &&Both<&Instruction>| {
        let [cargo, bundle] = [0, 1].map(|side| sides[side].trace(pair[side]));
        // A variable is traced as a whole in memory, and by field where no closure keeps it there.
        let is_part = |part: &Trace, whole: &Trace| {
            !part.is_through_memory && whole.is_through_memory && part.found.is_subset(&whole.found)
        };
        cargo.found != bundle.found && !is_part(&cargo, &bundle) && !is_part(&bundle, &cargo)
    };
    let first = pairs.iter().find(differs);
    first.map_or(Ok(()), |&pair| Err(Mismatch::at(pair)))
}

/// Numbers the parameters that both sides have. A closure among them may come in other pieces.
fn parameters(flows: &Both<Flow>, side: usize) -> FxHashMap<&'static str, usize> {
    let bodies = flows.each_ref().map(|flow| flow.body);
    let [cargo, bundle] = bodies.map(|body| Vec::from_iter(body.header.locals()));
    let pairs: Vec<Both<_>> = match have_one_signature(bodies.map(|body| &body.header)) {
        true => cargo.into_iter().zip(bundle).map(Into::into).collect(),
        false => {
            let shared = cargo.into_iter().filter(|name| bundle.contains(name));
            shared
                .filter(|name| is_named(name))
                .map(|name| [name; 2])
                .collect()
        }
    };
    // The two halves of a slice, `%cells.0` and `%cells.1`, are one.
    let numbers = pairs.iter().scan(0, |number, names| {
        *number += usize::from(!names.iter().any(|name| name.ends_with(".1")));
        Some((names[side], *number))
    });
    numbers.collect()
}

#[derive(Default)]
struct Trace {
    found: FxHashSet<OperandSource>,
    is_through_memory: bool,
}

struct Side<'a> {
    flow: &'a Flow<'a>,
    parameters: FxHashMap<&'static str, usize>,
    results: FxHashMap<*const Instruction, usize>,
}

impl Side<'_> {
    fn trace(&self, instruction: &Instruction) -> Trace {
        let inputs = instruction.inputs().into_iter().flatten();
        let mut pending: Vec<_> = inputs
            .filter_map(|word| match *word {
                Word::Local(name) => Some(name),
                _ => None,
            })
            .collect();
        let result = self.flow.result_pointer();
        pending.extend(result.filter(|_| instruction.opcode() == "ret"));

        let (mut trace, mut seen) = (Trace::default(), FxHashSet::default());
        while let Some(local) = pending.pop() {
            if !seen.insert(local) {
                continue;
            }
            let parameter = self.parameters.get(local).filter(|_| Some(local) != result);
            trace.is_through_memory |= self.flow.body.slots.contains_key(local);
            trace
                .found
                .extend(parameter.copied().map(OperandSource::Parameter));
            for producer in self.flow.producers(local) {
                match self.results.get(&std::ptr::from_ref(producer)) {
                    Some(&pair) => _ = trace.found.insert(OperandSource::Result(pair)),
                    None => pending.extend(producer.locals()),
                }
            }
        }
        trace
    }
}
