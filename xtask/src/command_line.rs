//! A command that the user wrote, such as `python3 check.py {input} {output}`.
//!
//! The line is split into words before any placeholder is filled, and no shell sees it. So a value
//! stays within its word, whatever it holds.

use anyhow::{Context, Result, bail, ensure};
use std::ffi::{OsStr, OsString};

#[derive(Clone, Copy, PartialEq)]
pub enum Placeholder {
    Seed,
    Size,
    Input,
    Output,
    Answer,
    Feedback,
    File,
    Url,
    Title,
}

const SPELLINGS: [(&str, Placeholder); 9] = [
    ("{seed}", Placeholder::Seed),
    ("{size}", Placeholder::Size),
    ("{input}", Placeholder::Input),
    ("{output}", Placeholder::Output),
    ("{answer}", Placeholder::Answer),
    ("{feedback}", Placeholder::Feedback),
    ("{file}", Placeholder::File),
    ("{url}", Placeholder::Url),
    ("{title}", Placeholder::Title),
];

impl Placeholder {
    fn spelling(self) -> &'static str {
        SPELLINGS[self as usize].0
    }

    /// Whether a stranger may have written its value.
    fn is_from_a_page(self) -> bool {
        matches!(self, Self::Url | Self::Title)
    }
}

enum Piece {
    Text(String),
    Value(Placeholder),
}

#[derive(Default)]
pub struct CommandLine {
    pub program: String,
    words: Vec<Vec<Piece>>,
}

impl CommandLine {
    /// Splits `line` as a POSIX shell would. The line may hold the `offered` placeholders. If none
    /// is offered, every word is plain text.
    pub fn parse(line: &str, offered: &[Placeholder]) -> Result<Self> {
        let words =
            shlex::split(line).with_context(|| format!("`{line}` has an unclosed quote"))?;
        let (program, words) = words.split_first().context("the command is empty")?;
        let words = words.iter().map(|word| match offered {
            [] => Ok(vec![Piece::Text(word.clone())]),
            _ => pieces(word, offered),
        });
        Ok(Self {
            program: program.clone(),
            words: words.collect::<Result<_>>()?,
        })
    }

    fn placeholders(&self) -> impl Iterator<Item = Placeholder> {
        self.words.iter().flatten().filter_map(|piece| match piece {
            Piece::Value(placeholder) => Some(*placeholder),
            Piece::Text(_) => None,
        })
    }

    pub fn has_placeholders(&self) -> bool {
        self.placeholders().next().is_some()
    }

    pub fn places(&self, wanted: Placeholder) -> bool {
        self.placeholders().any(|other| other == wanted)
    }

    /// The words after the program. A line without placeholders gets `appended` at its end.
    pub fn arguments<V: AsRef<OsStr>>(
        &self,
        appended: &[Placeholder],
        value: impl Fn(Placeholder) -> Result<V>,
    ) -> Result<Vec<OsString>> {
        let appended = appended.iter().filter(|_| !self.has_placeholders());
        let appended: Vec<_> = appended.map(|&last| vec![Piece::Value(last)]).collect();
        let fill = |pieces: &Vec<Piece>| {
            let mut word = OsString::new();
            for piece in pieces {
                match *piece {
                    Piece::Text(ref text) => word.push(text),
                    Piece::Value(placeholder) => {
                        let value = value(placeholder)?;
                        ensure_is_no_option(&word, placeholder, value.as_ref())?;
                        word.push(value);
                    }
                }
            }
            Ok(word)
        };
        self.words.iter().chain(&appended).map(fill).collect()
    }
}

fn pieces(word: &str, offered: &[Placeholder]) -> Result<Vec<Piece>> {
    let (mut pieces, mut text_start) = (Vec::new(), 0);
    for (start, _) in word.match_indices('{') {
        let mut known = SPELLINGS.into_iter();
        let found = known.find(|(spelling, _)| word[start..].starts_with(spelling));
        // In a script, `${input}` is a variable.
        let Some((spelling, placeholder)) = found.filter(|_| !word[..start].ends_with('$')) else {
            continue;
        };
        if !offered.contains(&placeholder) {
            let offered: Vec<_> = offered.iter().map(|other| other.spelling()).collect();
            bail!(
                "`{spelling}` has no value in this command, which can use {}",
                offered.join(", ")
            );
        }
        let is_plain = |letter: char| letter.is_alphanumeric() || "{}-_=./:".contains(letter);
        ensure!(
            !placeholder.is_from_a_page() || word.chars().all(is_plain),
            "`{spelling}` is text from a web page, and a shell could run it as a part of `{word}`; \
             pass it as an argument of its own, as in `sh -c 'echo \"$1\"' sh {spelling}`"
        );
        pieces.push(Piece::Text(word[text_start..start].into()));
        pieces.push(Piece::Value(placeholder));
        text_start = start + spelling.len();
    }
    pieces.push(Piece::Text(word[text_start..].into()));
    Ok(pieces)
}

/// Editors take `+` to start a command, and some programs take `@` to start a file of options.
fn ensure_is_no_option(before: &OsStr, placeholder: Placeholder, value: &OsStr) -> Result<()> {
    let is_marked = matches!(value.as_encoded_bytes(), [b'-' | b'+' | b'@', ..]);
    ensure!(
        !(placeholder.is_from_a_page() && before.is_empty() && is_marked),
        "`{}` is {value:?}, which the command could take for an option",
        placeholder.spelling()
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::Placeholder::{Input, Title};
    use super::*;
    use rstest::rstest;

    fn filled(line: &str, title: &str) -> Result<String> {
        let line = CommandLine::parse(line, &[Input, Title])?;
        let value = |placeholder| Ok(if placeholder == Input { "a b" } else { title });
        let words = line.arguments(&[Input], value)?;
        Ok(words.join(OsStr::new("|")).display().to_string())
    }

    #[test]
    fn each_placeholder_has_its_own_spelling() {
        for (spelling, placeholder) in SPELLINGS {
            assert_eq!(placeholder.spelling(), spelling);
        }
    }

    #[rstest]
    #[case::appended("run -x", "", "-x|a b")]
    #[case::placed("run {input} -x", "", "a b|-x")]
    #[case::within_a_word("run --in={input},{input}", "", "--in=a b,a b")]
    #[case::other_braces("awk '{print}' '${input}'", "", "{print}|${input}|a b")]
    #[case::filled_once("run {title}", "{input} '$(x)", "{input} '$(x)")]
    #[case::an_option_s_value("run --title={title}", "-1", "--title=-1")]
    fn fills_words(#[case] line: &str, #[case] title: &str, #[case] expected: &str) {
        assert_eq!(filled(line, title).unwrap(), expected);
    }

    #[rstest]
    #[case("run {seed}", "", "can use {input}, {title}")]
    #[case("sh -c 'echo {title}'", "", "a shell could run it")]
    #[case("run {title}", "--help", "could take for an option")]
    #[case("vi {title}", "+q", "could take for an option")]
    fn refuses(#[case] line: &str, #[case] title: &str, #[case] complaint: &str) {
        let error = filled(line, title).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}
