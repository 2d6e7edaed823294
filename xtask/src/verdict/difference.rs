//! Shows where an output departs from the answer.

use super::excerpt::printable;
use std::iter;

/// Lines shown before the one that differs, and bytes shown on each side of a token.
const CONTEXT_LINES: usize = 2;
const CONTEXT_BYTES: usize = 30;

/// `what` differs at the offsets `expected` and `found`.
pub fn describe(what: &str, answer: &[u8], expected: usize, output: &[u8], found: usize) -> String {
    format!(
        "line {}: {what}\nexpected:\n{}found:\n{}",
        line_number(output, found),
        context(answer, expected),
        context(output, found),
    )
}

pub fn line_number(text: &[u8], offset: usize) -> usize {
    1 + text[..offset].iter().filter(|&&byte| byte == b'\n').count()
}

pub fn quote(token: &[u8], focus: usize) -> String {
    match token {
        [] => "the end of the output".into(),
        _ => format!("`{}`", window(token, focus)),
    }
}

/// The numbered line that holds `offset`, after the lines that lead up to it.
fn context(text: &[u8], offset: usize) -> String {
    let is_newline = |&byte: &u8| byte == b'\n';
    let number = line_number(text, offset);
    let column = text[..offset]
        .rsplit(is_newline)
        .next()
        .map_or(0, <[u8]>::len);
    let lines = iter::zip(1.., text.split(is_newline));
    let shown = lines
        .take(number)
        .skip(number.saturating_sub(CONTEXT_LINES + 1));
    shown
        .map(|(index, line)| {
            let marker = if index == number { '>' } else { ' ' };
            format!(
                "{marker} {index:>3} | {}\n",
                window(line.trim_ascii_end(), column)
            )
        })
        .collect()
}

/// The part of `text` around `focus`, cut between characters.
fn window(text: &[u8], focus: usize) -> String {
    let boundary = |from: usize| {
        let continuations = text[from..]
            .iter()
            .take(3)
            .take_while(|&&byte| byte >> 6 == 0b10);
        from + continuations.count()
    };
    let start = boundary(focus.min(text.len()).saturating_sub(CONTEXT_BYTES));
    let end = boundary((start + 2 * CONTEXT_BYTES).min(text.len()));
    let dots = |cut: bool| if cut { "..." } else { "" };
    format!(
        "{}{}{}",
        dots(start > 0),
        printable(&text[start..end]),
        dots(end < text.len())
    )
}
