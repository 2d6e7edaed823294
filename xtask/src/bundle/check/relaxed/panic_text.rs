//! Blanks the text that goes only into a panic or to standard error, which may differ in a bundle.

use super::standard::{Role, Standard};
use crate::bundle::ir::{Body, Flow, Instruction, Position, Symbol, Word, older};

/// Takes the words out of each such message of a function.
pub fn blank(body: &mut Body, standard: &Standard) {
    let flow = Flow::new(body);
    let mut changes: Vec<(Position, Instruction)> = Vec::new();
    for (position, call) in body.positions() {
        let (Some(callee), Some(at)) = (call.callee(), call.callee_position()) else {
            continue;
        };
        let (path, mut changed) = (callee.path(), call.clone());
        // The editions' `panic!`s call different functions.
        if panics_with_text(callee, standard) {
            changed.words = vec![Word::Text("panic")];
        } else if standard.is(Role::Throw, &path) {
            let name = callee.short_path().leak();
            changed.words[at] = Word::Text(name.trim_start_matches(|letter| letter != '<'));
        } else if standard.is(Role::Undefined, &path) {
            changed = Instruction::plain("unreachable");
        } else if standard.is(Role::Expect, &path) {
            blank_text(&mut changed);
        } else if standard.is(Role::PrintError, &path) {
            for template in call.locals().flat_map(|it| templates(&flow, it, standard)) {
                let mut changed = body.at(template).clone();
                blank_text(&mut changed);
                // The callee's name has the length of the text in it.
                let callee = changed.callee_position().unwrap_or_default();
                changed.words[callee] = Word::Any;
                changes.push((template, changed));
            }
            continue;
        } else {
            continue;
        }
        changes.push((position, changed));
    }
    for ((block, index), changed) in changes {
        body.blocks[block][index] = changed;
    }
}

/// Before edition 2021, `panic!` throws a value of any type, and only a text is free to change.
pub fn panics_with_text(function: Symbol, standard: &Standard) -> bool {
    let path = function.path();
    let payload = path
        .split_once("::<")
        .and_then(|(_, rest)| rest.strip_suffix('>'));
    let is_text = || payload.is_some_and(|it| it == "&str" || standard.is(Role::String, it));
    standard.is(Role::Panic, &path) && (!standard.is(Role::Throw, &path) || is_text())
        || older::is_panic(function)
}

/// The calls that make the message `local`, or the one that it is a part of.
fn templates(flow: &Flow, local: &str, standard: &Standard) -> Vec<Position> {
    let producers = flow.producer_positions(local).iter();
    let each = producers.flat_map(|&position| {
        let producer = flow.body.at(position);
        match producer.callee() {
            Some(callee) if standard.is_method_of(Role::Format, &callee.path()) => vec![position],
            _ if producer.opcode() == "extractvalue" => {
                let wholes = producer.locals();
                wholes
                    .flat_map(|it| templates(flow, it, standard))
                    .collect()
            }
            _ => Vec::new(),
        }
    });
    each.collect()
}

/// Blanks a call's last text, and the length that follows it.
fn blank_text(call: &mut Instruction) {
    let is_text = |word: &Word| matches!(word, Word::Global(text) if text.string().is_some());
    let text = call.words.iter().rposition(is_text);
    let Some(text) = text.or_else(|| older::format_pieces(call)) else {
        return;
    };
    call.words[text] = Word::Any;
    if let [_, Word::Text(","), _, length @ Word::Text(_), ..] = &mut call.words[text..] {
        *length = Word::Any;
    }
}
