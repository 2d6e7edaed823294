//! Compares an output with the answer, token by token.

use super::report::printable;
use std::iter;
use std::ops::Range;

/// Lines shown before the one that differs, and bytes shown on each side of a token.
const CONTEXT_LINES: usize = 2;
const CONTEXT_BYTES: usize = 30;

/// Describes the first token that differs, with its surroundings in both texts.
pub fn first_difference(answer: &[u8], output: &[u8], tolerance: Option<f64>) -> Option<String> {
    if answer == output {
        return None;
    }
    let (expected, found) =
        iter::zip(tokens(answer), tokens(output)).find(|(expected, found)| {
            !agree(&answer[expected.clone()], &output[found.clone()], tolerance)
        })?;
    // A token can be a whole row of a grid, so show the part of it that differs.
    let pairs = iter::zip(&answer[expected.clone()], &output[found.clone()]);
    let common = pairs.take_while(|(a, b)| a == b).count();
    Some(format!(
        "line {}: expected {}, found {}\nexpected:\n{}found:\n{}",
        line_number(output, found.start),
        quote(&answer[expected.clone()], common),
        quote(&output[found.clone()], common),
        context(answer, expected.start + common),
        context(output, found.start + common),
    ))
}

/// The span of each token, then an empty span for the end, so that a missing token differs too.
fn tokens(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let spans = text.split(is_space).map(move |piece| {
        let span = start..start + piece.len();
        start = span.end + 1;
        span
    });
    let end = text
        .iter()
        .rposition(|byte| !is_space(byte))
        .map_or(0, |last| last + 1);
    spans
        .filter(|span| !span.is_empty())
        .chain(iter::once(end..end))
}

/// C's `isspace`, which judges' validators use. It has the vertical tab, unlike Rust's.
fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// With a tolerance, finite numbers agree if their absolute or relative error is within it.
fn agree(expected: &[u8], found: &[u8], tolerance: Option<f64>) -> bool {
    let number = |token| {
        str::from_utf8(token)
            .ok()?
            .parse()
            .ok()
            .filter(|&x| f64::is_finite(x))
    };
    let close = || {
        // The margin is testlib's: without it, rounding rejects an error of exactly the tolerance.
        let (tolerance, expected, found) = (tolerance? + 1e-15, number(expected)?, number(found)?);
        Some((expected - found).abs() <= tolerance * expected.abs().max(1.0))
    };
    expected == found || close() == Some(true)
}

fn line_number(text: &[u8], offset: usize) -> usize {
    1 + text[..offset].iter().filter(|&&byte| byte == b'\n').count()
}

fn quote(token: &[u8], focus: usize) -> String {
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

#[cfg(test)]
mod tests {
    use super::first_difference;
    use rstest::rstest;

    #[rstest]
    #[case::spacing("1 2\n3\n", " 1\t2 \x0b\r\n\n3", None, true)]
    #[case::both_blank("", "\n", None, true)]
    #[case::joined("1 2", "12", None, false)]
    #[case::missing("1 2", "1", None, false)]
    #[case::extra("1", "1 2", None, false)]
    #[case::letter_case("Yes", "YES", None, false)]
    #[case::exact_without_tolerance("1.0", "1.00", None, false)]
    #[case::absolute("0.5", "0.5009", Some(1e-3), true)]
    #[case::at_the_tolerance("0.3", "0.301", Some(1e-3), true)]
    #[case::past_the_tolerance("0.5", "0.5011", Some(1e-3), false)]
    #[case::relative("1000000", "1.0009e6", Some(1e-3), true)]
    #[case::words_stay_exact("Yes 1", "No 1", Some(1e-3), false)]
    #[case::not_a_number("1", "NaN", Some(1e-3), false)]
    #[case::infinite_answer("inf", "1", Some(1e-3), false)]
    fn compares_tokens(
        #[case] answer: &str,
        #[case] output: &str,
        #[case] tolerance: Option<f64>,
        #[case] agrees: bool,
    ) {
        let difference = first_difference(answer.as_bytes(), output.as_bytes(), tolerance);
        assert_eq!(difference.is_none(), agrees, "{difference:?}");
    }

    #[test]
    fn shows_the_difference_in_context() {
        let row = "가".repeat(1000);
        let cases = [
            (
                "1\n2\n3\n4 5\n6\n".to_string(),
                "1\n2\n3\n4 7\n6\n".to_string(),
            ),
            ("1\n2\n".into(), "1\n".into()),
            ("".into(), "\u{1b}[31m\u{feff}".into()),
            (format!("{row}#{row}"), format!("{row}.{row}")),
        ];
        let shown = cases.map(|(answer, output)| {
            first_difference(answer.as_bytes(), output.as_bytes(), None).unwrap()
        });
        insta::assert_snapshot!(shown.join("\n"));
    }

    /// Every pair of short texts, against the plain definition.
    #[test]
    fn agrees_with_splitting_on_whitespace() {
        let text = |code: u32| -> String {
            (0..4)
                .map(|place| ["", "a", "é", " ", "\n"][(code / 5u32.pow(place) % 5) as usize])
                .collect()
        };
        let texts: std::collections::BTreeSet<_> = (0..625).map(text).collect();
        for answer in &texts {
            for output in &texts {
                let same = answer.split_whitespace().eq(output.split_whitespace());
                let difference = first_difference(answer.as_bytes(), output.as_bytes(), None);
                assert_eq!(difference.is_none(), same, "{answer:?} against {output:?}");
            }
        }
    }
}
