//! Finds what depends on `line!`, `column!` or `file!`, whose values may differ in a bundle. That is
//! whatever changes when the same bundle is compiled with every line somewhere else.

use crate::bundle::ir::{Body, Instruction, Program, Symbol, Word};

/// Blanks such words in `body`, which is that of `symbol` in `bundle`.
pub fn mask(body: &mut Body, symbol: Symbol, bundle: &Program, shifted: &Program) {
    // A private name may also stand for something else in one of the judge's crates.
    let twin = shifted.find(symbol.name);
    let Some(twin) = twin.filter(|_| bundle.find(symbol.name) == Some(symbol)) else {
        return;
    };
    let twin = shifted.body(twin);
    if !body
        .blocks
        .iter()
        .map(Vec::len)
        .eq(twin.blocks.iter().map(Vec::len))
    {
        return;
    }
    mask_words(&mut body.header, &twin.header);
    for (instruction, twin) in body.blocks.iter_mut().flatten().zip(twin.instructions()) {
        mask_words(instruction, twin);
    }
}

fn mask_words(instruction: &mut Instruction, twin: &Instruction) {
    if instruction.words.len() != twin.words.len() {
        return;
    }
    for (word, twin) in instruction.words.iter_mut().zip(&twin.words) {
        // A constant is named after its contents.
        let moves = match (*word, *twin) {
            (Word::Global(own), Word::Global(other)) => own.name != other.name,
            (Word::Text(own), Word::Text(other)) => own != other,
            _ => false,
        };
        if moves {
            *word = Word::Any;
        }
    }
}
