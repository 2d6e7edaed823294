//! The constants of two functions, wherever in them they are stored or passed.

use crate::bundle::check::compare::Mismatch;
use crate::bundle::check::compare::flow::is_copy;
use crate::bundle::check::compare::lockstep::Matcher;
use crate::bundle::ir::{Instruction, Word};

/// Has each constant of the side that captures fields be among those of the other side.
pub fn compare(matcher: &mut Matcher) -> Result<(), Mismatch> {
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
