//! Text that goes only into a panic or to standard error, which the promise leaves free.
//!
//! The standard library's functions are known by path here. One that is missing or renamed only
//! makes the comparison stricter.

use super::flow::{Flow, Position, positions};
use crate::bundle::ir::{Body, Instruction, Symbol, Word};

/// Each starts an unwinding panic whose payload is text. The editions' `panic!`s use different ones.
const PANICS: [&str; 8] = [
    "core::panicking::assert_failed",
    "core::panicking::panic",
    "core::panicking::panic_display",
    "core::panicking::panic_fmt",
    "core::panicking::panic_str_2015",
    "core::panicking::unreachable_display",
    "std::panicking::begin_panic::<&str>",
    "std::panicking::begin_panic::<alloc::string::String>",
];
/// Each starts a panic with the value that it is given.
const THROWS: [&str; 2] = ["std::panic::panic_any", "std::panicking::begin_panic"];
/// Debug builds call these only where the program's behaviour is undefined.
const UNDEFINED: [&str; 2] = [
    "core::panicking::panic_misaligned_pointer_dereference",
    "core::panicking::panic_null_pointer_dereference",
];

fn is_among(path: &str, known: &[&str]) -> bool {
    let is_instance = |rest: &str| rest.is_empty() || rest.starts_with("::<");
    known
        .iter()
        .any(|known| path.strip_prefix(known).is_some_and(is_instance))
}

/// Rust 1.89's `panic!` declares functions on the spot, and takes `begin_panic::<&str>` from the
/// standard library under a name without its type.
fn is_older_panic(function: Symbol) -> bool {
    let declared = ["panic_cold_display", "panic_cold_explicit"];
    // Its path has the separators of the target.
    let is_standard = |file: &str| file.replace('\\', "/").ends_with("core/src/panic.rs");
    let is_in_macro = || {
        function
            .location()
            .is_some_and(|at| is_standard(&at.file.to_string_lossy()))
    };
    function.path() == "std::panicking::begin_panic"
        || (is_among(&function.short_path(), &declared) && is_in_macro())
}

/// Whether it gives a message the way to format one value.
pub fn is_formatter(function: Symbol) -> bool {
    function.path().starts_with("<core::fmt::rt::Argument>::")
}

fn takes_template(function: Symbol) -> bool {
    function.path().starts_with("<core::fmt::Arguments>::")
}

/// Whether it only puts a message together.
pub fn only_builds(function: Symbol) -> bool {
    let wrappers = ["alloc::fmt::format", "core::hint::must_use"];
    is_formatter(function) || takes_template(function) || is_among(&function.path(), &wrappers)
}

/// Takes the words out of each such message of a function.
pub fn blank(body: &mut Body) {
    let flow = Flow::new(body);
    let mut changes: Vec<(Position, Instruction)> = Vec::new();
    for (position, call) in positions(body) {
        let (Some(callee), Some(at)) = (call.callee(), call.callee_position()) else {
            continue;
        };
        let (path, mut changed) = (callee.path(), call.clone());
        if is_among(&path, &PANICS) || is_older_panic(callee) {
            changed.words = vec![Word::Text("panic")];
        } else if is_among(&path, &THROWS) {
            let payload = callee
                .short_path()
                .leak()
                .trim_start_matches(|letter| letter != '<');
            changed.words[at] = Word::Text(payload);
        } else if is_among(&path, &UNDEFINED) {
            changed = Instruction::plain("unreachable");
        } else if is_expect(&path) {
            blank_text(&mut changed);
        } else if writes_to_standard_error(&path) {
            for template in call.locals().flat_map(|local| templates(&flow, local)) {
                let mut changed = flow.at(template).clone();
                blank_text(&mut changed);
                // Its name holds the length of the text.
                let callee = changed.callee_position().unwrap_or_default();
                changed.words[callee] = Word::Any;
                changes.push((template, changed));
            }
        }
        changes.push((position, changed));
    }
    for ((block, index), changed) in changes {
        body.blocks[block][index] = changed;
    }
}

fn is_expect(path: &str) -> bool {
    (path.starts_with("<core::option::Option<") || path.starts_with("<core::result::Result<"))
        && (path.ends_with(">::expect") || path.ends_with(">::expect_err"))
}

fn writes_to_standard_error(path: &str) -> bool {
    let writer = path.strip_suffix(" as std::io::Write>::write_fmt");
    path == "std::io::stdio::_eprint"
        || matches!(
            writer,
            Some("<std::io::stdio::Stderr" | "<std::io::stdio::StderrLock")
        )
}

/// The calls that make the message `local`, or the one that it is a part of.
fn templates(flow: &Flow, local: &str) -> Vec<Position> {
    let producers = flow.producers(local).iter();
    let each = producers.flat_map(|&position| match flow.at(position) {
        part if part.opcode() == "extractvalue" => part
            .locals()
            .flat_map(|whole| templates(flow, whole))
            .collect(),
        call => Vec::from_iter(
            call.callee()
                .is_some_and(takes_template)
                .then_some(position),
        ),
    });
    each.collect()
}

/// Blanks a call's last text, and the length that follows it.
fn blank_text(call: &mut Instruction) {
    let is_text = |word: &Word| matches!(word, Word::Global(text) if text.string().is_some());
    let Some(text) = call.words.iter().rposition(is_text) else {
        return;
    };
    call.words[text] = Word::Any;
    if let [_, Word::Text(","), _, length @ Word::Text(_), ..] = &mut call.words[text..] {
        *length = Word::Any;
    }
}
