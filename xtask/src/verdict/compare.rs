//! Compares an output with the answer, token by token.

use super::Verdict;
use super::difference::{describe, line_number, quote};
use crate::settings::Tolerance;
use std::iter;
use std::ops::Range;

#[derive(Clone, Copy, Default)]
pub struct Comparison {
    pub tolerance: Option<Tolerance>,
    pub ignore_case: bool,
    /// Whether the whitespace between tokens has to match. If unknown, a difference gets a note.
    pub strict_layout: Option<bool>,
}

type Spans = (Range<usize>, Range<usize>);

impl Comparison {
    /// The verdict, and a remark on what would change it.
    pub fn judge(self, answer: &[u8], output: &[u8]) -> (Verdict, Option<String>) {
        if answer == output {
            return (Verdict::Accepted, None);
        }
        if let Some((expected, found)) = self.first_difference(answer, output) {
            let (expected_token, found_token) = (&answer[expected.clone()], &output[found.clone()]);
            // A token can be a whole row of a grid, so show the part of it that differs.
            let common = iter::zip(expected_token, found_token)
                .take_while(|(a, b)| a == b)
                .count();
            let what = format!(
                "expected {}, found {}",
                quote(expected_token, common),
                quote(found_token, common)
            );
            let reason = describe(
                &what,
                answer,
                expected.start + common,
                output,
                found.start + common,
            );
            return (Verdict::Wrong(reason), self.remedy(answer, output));
        }
        match (self.strict_layout, first_other_gap(answer, output)) {
            (Some(false), _) | (_, None) => (Verdict::Accepted, None),
            (None, Some((_, found))) => {
                let line = line_number(output, found);
                let note = format!(
                    "the spacing on line {line} differs from the answer; if the judge checks that, set `strict-layout = true`"
                );
                (Verdict::Accepted, Some(note))
            }
            (Some(true), Some((expected, found))) => {
                let reason = describe(
                    "the spaces or line breaks differ",
                    answer,
                    expected,
                    output,
                    found,
                );
                let note = "only the layout differs; if the judge allows that, set `strict-layout = false`";
                (Verdict::Wrong(reason), Some(note.into()))
            }
        }
    }

    fn first_difference(self, answer: &[u8], output: &[u8]) -> Option<Spans> {
        iter::zip(tokens(answer), tokens(output)).find(|(expected, found)| {
            !self.agree(&answer[expected.clone()], &output[found.clone()])
        })
    }

    fn agree(self, expected: &[u8], found: &[u8]) -> bool {
        let number = |token| {
            str::from_utf8(token)
                .ok()?
                .parse()
                .ok()
                .filter(|&x| f64::is_finite(x))
        };
        let close = || {
            let (tolerance, expected, found) = (self.tolerance?, number(expected)?, number(found)?);
            let allowed = tolerance.absolute.max(tolerance.relative * expected.abs());
            // The margin is testlib's: without it, rounding rejects an error of exactly the tolerance.
            Some((expected - found).abs() <= allowed + 1e-15 * expected.abs().max(1.0))
        };
        expected == found
            || self.ignore_case && expected.eq_ignore_ascii_case(found)
            || close() == Some(true)
    }

    /// The mildest settings under which a wrong output would pass.
    fn remedy(self, answer: &[u8], output: &[u8]) -> Option<String> {
        let passes = |other: Self| other.first_difference(answer, output).is_none();
        let caseless = Self {
            ignore_case: true,
            ..self
        };
        let Some((expected, found)) = caseless.first_difference(answer, output) else {
            return Some(
                "only letter case differs; if the judge allows that, set `ignore-case = true`"
                    .into(),
            );
        };
        // Two large integers that are close are not a matter of rounding.
        if self.tolerance.is_some()
            || !answer[expected].contains(&b'.') && !output[found].contains(&b'.')
        {
            return None;
        }
        let within = |digits: i32, base| Self {
            tolerance: Some(10f64.powi(-digits).into()),
            ..base
        };
        let digits = (2..=9)
            .take_while(|&digits| passes(within(digits, caseless)))
            .last()?;
        let also = if passes(within(digits, self)) {
            ""
        } else {
            " and `ignore-case = true`"
        };
        Some(format!(
            "the numbers are close; if the judge allows such an error, set `float-tolerance = 1e-{digits}`{also}"
        ))
    }
}

/// In texts of as many tokens, the starts of the first two that follow different whitespace.
/// Whitespace at the end of a line, or of the text, does not count.
fn first_other_gap(answer: &[u8], output: &[u8]) -> Option<(usize, usize)> {
    fn gap_before(text: &[u8], start: usize) -> (usize, Option<&[u8]>) {
        let gap = text[..start]
            .rsplit(|byte| !is_space(byte))
            .next()
            .unwrap_or_default();
        let lines = gap.rsplit(|&byte| byte == b'\n');
        (lines.clone().count(), lines.into_iter().next())
    }
    iter::zip(tokens(answer), tokens(output))
        .filter(|(expected, _)| !expected.is_empty())
        .map(|(expected, found)| (expected.start, found.start))
        .find(|&(expected, found)| gap_before(answer, expected) != gap_before(output, found))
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

#[cfg(test)]
mod tests {
    use super::{Comparison, Verdict};
    use rstest::rstest;

    fn reason(comparison: Comparison, answer: &[u8], output: &[u8]) -> Option<String> {
        match comparison.judge(answer, output).0 {
            Verdict::Wrong(reason) => Some(reason),
            _ => None,
        }
    }

    fn first_difference(answer: &[u8], output: &[u8], tolerance: Option<f64>) -> Option<String> {
        let tolerance = tolerance.map(From::from);
        reason(
            Comparison {
                tolerance,
                ..Comparison::default()
            },
            answer,
            output,
        )
    }

    #[rstest]
    #[case::letter_case("YES", "Yes", Some("`ignore-case = true`"))]
    #[case::rounding("0.33333333", "0.3333333333", Some("`float-tolerance = 1e-8`"))]
    #[case::the_worst_number("1.0 2.0", "1 2.0005", Some("`float-tolerance = 1e-3`"))]
    #[case::both(
        "YES 1.0",
        "yes 1",
        Some("`float-tolerance = 1e-9` and `ignore-case = true`")
    )]
    #[case::layout("1 2", "1\n2", Some("`strict-layout = true`"))]
    #[case::trailing_whitespace("1\n2", "1 \r\n2\n\n", None)]
    #[case::large_integers("1000000007", "1000000008", None)]
    #[case::far_off("0.5", "0.6", None)]
    #[case::wrong_further_on("YES 1", "Yes 2", None)]
    fn names_the_key_that_would_help(
        #[case] answer: &str,
        #[case] output: &str,
        #[case] key: Option<&str>,
    ) {
        let (_, note) = Comparison::default().judge(answer.as_bytes(), output.as_bytes());
        assert_eq!(
            note.as_ref().map(|note| note.split_once("set ").unwrap().1),
            key
        );
    }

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
    fn agrees_with_splitting_into_words_and_into_lines() {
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

                let lines = |text| str::trim_end(text).lines().map(str::trim_end);
                let strict = Comparison {
                    strict_layout: Some(true),
                    ..Comparison::default()
                };
                let difference = reason(strict, answer.as_bytes(), output.as_bytes());
                assert_eq!(
                    difference.is_none(),
                    lines(answer).eq(lines(output)),
                    "{answer:?} against {output:?}"
                );
            }
        }
    }
}
