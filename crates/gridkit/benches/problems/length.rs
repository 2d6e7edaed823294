//! The length of a solution, in Rust tokens.

/// The operators of more than one character, the longest first.
const OPERATORS: &str = "..= <<= >>= .. << >> :: -> => && || += -= *= /= %= ^= &= |= <= >= == !=";

/// Counts without comments, `use` declarations and the trailing commas that rustfmt adds.
pub fn of(source: &str) -> usize {
    let (mut rest, mut tokens) = (source.trim_start(), Vec::new());
    while !rest.is_empty() {
        let (token, after) = rest.split_at(token_length(rest));
        if matches!(token, ")" | "]" | "}") && tokens.last() == Some(&",") {
            tokens.pop();
        }
        if !token.starts_with("//") {
            tokens.push(token);
        }
        rest = after.trim_start();
    }
    let items = tokens.split_inclusive(|&token| token == ";");
    items.filter(|item| item[0] != "use").map(<[_]>::len).sum()
}

/// Knows only as much Rust as the solutions use: no raw strings, floats or escaped quotes.
fn token_length(text: &str) -> usize {
    let word = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    match text.as_bytes() {
        [b'/', b'/', ..] => text.find('\n').unwrap_or(text.len()),
        [b'b', b'"' | b'\'', ..] => 1 + token_length(&text[1..]),
        [b'"', ..] => 2 + text[1..].find('"').unwrap(),
        [b'\'', _, b'\'', ..] => 3,
        [b'\'', b'\\', _, b'\'', ..] => 4,
        [b'\'', ..] => 1 + token_length(&text[1..]),
        _ if word > 0 => word,
        _ => OPERATORS.split(' ').find(|operator| text.starts_with(operator)).map_or(1, str::len),
    }
}
