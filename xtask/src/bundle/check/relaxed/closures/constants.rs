//! Checks the constants of two functions, wherever in them they are stored or passed.

use crate::bundle::check::exact::Matcher;
use crate::bundle::check::pairs::{Both, Mismatch};
use crate::bundle::check::relaxed::{Relaxed, generics};
use crate::bundle::ir::{Instruction, Symbol, Word};
use rustc_hash::FxHashSet;

/// Has each constant of the side that captures fields be among those of the other side.
pub fn compare(relaxed: &Relaxed, matcher: &mut Matcher) -> Result<(), Mismatch> {
    let precise = relaxed.closures.precise_side;
    let whole = matcher.bodies[1 - precise].instructions();
    let whole: FxHashSet<_> = whole.flat_map(constants_in).collect();
    let globals = matcher.bodies[1 - precise].instructions();
    let globals = Vec::from_iter(globals.flat_map(Instruction::globals));

    let mut seen = FxHashSet::default();
    for instruction in matcher.bodies[precise].instructions() {
        let is_found = |constant: Word| match constant {
            _ if !seen.insert(constant) => true,
            Word::Global(own) => globals.iter().any(|&other| {
                let mut pair = [other; 2];
                pair[precise] = own;
                have_one_name(relaxed, pair) && matcher.globals(pair)
            }),
            _ => constant == Word::Any || whole.contains(&constant),
        };
        if !constants_in(instruction).into_iter().all(is_found) && !whole.contains(&Word::Any) {
            return Err(Mismatch::at([instruction; 2]));
        }
    }
    Ok(())
}

/// A constant, such as a vtable, goes by the names of the functions in it.
fn have_one_name(relaxed: &Relaxed, symbols: Both<Symbol>) -> bool {
    let named = match symbols.map(Symbol::is_constant) {
        [true, true] => generics::referred_to(relaxed, symbols),
        _ => symbols.map(|symbol| vec![symbol]),
    };
    let [cargo, bundle] = named.map(|all| all.into_iter().map(Symbol::short_path));
    cargo.eq(bundle)
}

/// An instruction's numbers, and the data that it names. Offsets and the lengths of copies are
/// left out. So are 0 and 1, which also mark the variants of an `Option`.
fn constants_in(instruction: &Instruction) -> Vec<Word> {
    let is_layout = instruction.opcode() == "getelementptr"
        && instruction.globals().next().is_none()
        || instruction.is_copy();
    let is_constant = |word: &Word| match word {
        Word::Text("0" | "1") => false,
        Word::Text(text) => {
            !is_layout && text.trim_start_matches('-').starts_with(char::is_numeric)
        }
        Word::Global(_) | Word::Any => true,
        _ => false,
    };
    let operands = instruction.operands().into_iter();
    let typed = operands.filter(|operand| operand.len() > 1 && operand[0] != Word::Text("align"));
    let values = typed.filter_map(|operand| operand.last().copied());
    values.filter(is_constant).collect()
}
