//! Splits the text of the IR into lines and words.

use std::iter::from_fn;

/// The bytes that end a word: marks, white space, and the quote that starts a string.
const ENDS_WORD: [bool; 256] = {
    let (bytes, mut table, mut index) = (b",()[]{}<>= \n\r\t\"", [false; 256], 0);
    while index < bytes.len() {
        table[bytes[index] as usize] = true;
        index += 1;
    }
    table
};

/// The lines that are not comments, each with the lines that continue it.
pub fn logical_lines(text: &'static str) -> impl Iterator<Item = &'static str> {
    let mut rest = text;
    let lines = from_fn(move || {
        let continues =
            |at: usize| rest[at..].starts_with("\n   ") || rest[at..].starts_with("\n  ]");
        let mut ends = rest.match_indices('\n').map(|(at, _)| at);
        let (line, after) = rest.split_at(ends.find(|&at| !continues(at)).unwrap_or(rest.len()));
        let is_done = rest.is_empty();
        rest = after.get(1..).unwrap_or_default();
        (!is_done).then_some(line)
    });
    lines.filter(|line| !matches!(line.trim_ascii_start().as_bytes(), [] | [b';' | b'}', ..]))
}

/// The name of the block that a line starts.
pub fn label(line: &'static str) -> Option<&'static str> {
    let first = (!line.starts_with(' ')).then(|| lexemes(line).next())??;
    Some(first.strip_suffix(':').unwrap_or(first))
}

/// The name of a symbol, from a word such as `@main`.
pub fn symbol_name(word: &str) -> &str {
    word[1..].trim_matches('"')
}

/// The names after each `@`.
pub fn globals(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.split('\n').filter(|line| !line.starts_with(';'));
    // What comes before the first `@` need not be read, unless that one may be in a string.
    let ends = lines.filter_map(|line| line.get(line.find('@')?..).map(|end| (line, end)));
    let words = ends.flat_map(|(line, end)| lexemes(if line.contains('"') { line } else { end }));
    words
        .filter(|word| word.as_bytes()[0] == b'@')
        .map(symbol_name)
}

/// Splits a line into words and marks. A string is one word, whatever it holds.
pub fn lexemes(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    from_fn(move || {
        rest = rest.trim_ascii_start();
        let (bytes, mut length) = (rest.as_bytes(), 0);
        bytes.first().filter(|&&first| first != b';')?;
        while let Some(&byte) = bytes.get(length) {
            length += match byte {
                _ if !ENDS_WORD[usize::from(byte)] => 1,
                b'"' => rest[length + 1..].find('"').map_or(1, |end| end + 2),
                _ => break,
            };
        }
        let word;
        (word, rest) = rest.split_at(length.max(1));
        Some(word)
    })
}

/// The text of a string such as `"caf\C3\A9"`.
pub fn unescape(literal: &str) -> String {
    let (mut bytes, mut rest) = (
        Vec::new(),
        literal.trim_start_matches('c').trim_matches('"'),
    );
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let code = escape
            .get(..2)
            .and_then(|hex| u8::from_str_radix(hex, 16).ok());
        bytes.push(code.unwrap_or(b'\\'));
        rest = escape.get(code.map_or(1, |_| 2)..).unwrap_or_default();
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}
