//! The white space between tokens.

use super::Printed;
use crate::bundle::ids::CrateId;
use crate::bundle::syntax::{Quoting, SyntaxKind, T, Token, Tokens};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    AsWritten,
    /// The author's line breaks, without comments. To save bytes, lines are indented with tabs, and
    /// no further than in their own files.
    Readable,
    Minified,
}

impl Printed {
    pub(super) fn end_line(&mut self) {
        if !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    pub(super) fn write(&mut self, krate: CrateId, tokens: &[Token], style: Style) {
        for (index, token) in tokens.iter().enumerate() {
            let previous = index.checked_sub(1).map(|previous| &tokens[previous]);
            let must_part = previous.is_some_and(|previous| runs_into(previous, token));
            let has_docs = || {
                ["///", "//!", "/**", "/*!"]
                    .iter()
                    .any(|mark| token.lead.contains(mark))
            };
            match (style, token.lead.rsplit_once('\n')) {
                _ if token.lead.is_empty() => self.text += if must_part { " " } else { "" },
                (Style::AsWritten, _) => self.text += token.lead,
                _ if token.quoting >= Quoting::Documented && has_docs() => self.text += token.lead,
                (Style::Readable, Some((_, line))) => {
                    let follows_item = tokens.before(index) == "}" && !token.closes();
                    self.text += if follows_item && token.lead.contains("\n\n") {
                        "\n\n"
                    } else {
                        "\n"
                    };
                    self.text
                        .extend(std::iter::repeat_n('\t', indentation(line)));
                }
                (Style::Minified, _) if token.quoting < Quoting::Echoed => {
                    let changes =
                        previous.is_some_and(|previous| changes_when_joined(previous, token));
                    self.text += if must_part || changes { " " } else { "" };
                }
                _ => self.text.push(' '),
            }
            self.tokens.push((self.text.len(), krate, *token));
            self.text += token.text;
        }
    }
}

/// In levels of one tab or four spaces.
fn indentation(line: &str) -> usize {
    let blank = &line[..line.len() - line.trim_start().len()];
    blank.matches('\t').count() + blank.matches(' ').count().div_ceil(4)
}

/// Whether the lexer would read on from one token into the next.
fn runs_into(previous: &Token, next: &Token) -> bool {
    let is_wordy = |letter: char| letter.is_alphanumeric() || letter == '_' || !letter.is_ascii();
    let ends_wordy = previous.text.ends_with(is_wordy);
    let takes_suffix = ends_wordy || previous.kind.is_literal() && !previous.text.ends_with('.');
    takes_suffix && next.text.starts_with(is_wordy)
        || ends_wordy && next.text.starts_with(['"', '\'', '#'])
}

/// Whether two tokens that were written apart mean something else when they touch.
fn changes_when_joined(previous: &Token, next: &Token) -> bool {
    let is_number = matches!(
        previous.kind,
        SyntaxKind::INT_NUMBER | SyntaxKind::FLOAT_NUMBER
    );
    previous.fuses_with(next)
        || is_number
            && (next.kind == T![.]
                || previous.text.ends_with('.') && (next.kind == T![_] || !next.kind.is_punct()))
        || previous.kind.is_literal() && (next.kind == T![#] || next.kind.is_literal())
        || previous.kind == T![#] && next.kind.is_literal()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::synthetic;
    use std::hash::BuildHasher;

    /// Each operator, word and literal that rustc would read.
    fn reading(text: &str) -> Vec<String> {
        let tokens = synthetic(text);
        let mut pieces: Vec<String> = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            match pieces.last_mut() {
                Some(last) if token.lead.is_empty() && tokens[index - 1].fuses_with(token) => {
                    *last += token.text
                }
                _ => pieces.push(token.text.to_owned()),
            }
        }
        pieces
    }

    #[test]
    fn minifying_keeps_random_tokens_apart() {
        let atoms = r##"a r b c 가 _ 1 1. 1.5 1e3 0x1 "s" r#"s"# b'x' 'c' 'life # ! . .. : :: / * & | < > = - ( ) ,"##;
        let atoms: Vec<_> = atoms.split(' ').collect();
        for seed in 0..5_000_u64 {
            let pick = |index: u64| {
                atoms[(rustc_hash::FxBuildHasher.hash_one((seed, index)) >> 20) as usize
                    % atoms.len()]
            };
            let spaced = (0..6).map(pick).collect::<Vec<_>>().join(" ");
            let mut printed = Printed::default();
            printed.write(
                crate::bundle::ids::SOLVER,
                &synthetic(&spaced),
                Style::Minified,
            );
            assert_eq!(
                reading(&printed.text),
                reading(&spaced),
                "seed {seed}: {spaced}"
            );
        }
    }
}
