//! Format strings, which name variables and constants as code does.

use super::{MacroCall, SyntaxKind, Tokens};
use std::ops::Range;

/// Where a format string captures names: `{name}`, and `name$` as a width or a precision.
pub fn format_captures(literal: &str) -> Vec<Range<usize>> {
    let (mut captures, mut at) = (Vec::new(), 0);
    while let Some(brace) = literal[at..].find('{') {
        at += brace + 1;
        if literal[at..].starts_with('{') {
            at += 1;
            continue;
        }
        let name_end = |start: usize| {
            let length = literal[start..].find(|letter| !unicode_ident::is_xid_continue(letter));
            length.map_or(literal.len(), |length| start + length)
        };
        let argument = at..name_end(at);
        at = argument.end;
        captures.push(argument);
        // Any character may be the fill, a brace too.
        if let [':', fill, '<' | '^' | '>'] = Vec::from_iter(literal[at..].chars().take(3))[..] {
            at += ":<".len() + fill.len_utf8();
        }
        while let Some(letter) = literal[at..].chars().next().filter(|&letter| letter != '}') {
            let end = name_end(at);
            if literal[end..].starts_with('$') {
                captures.push(end - literal[at..end].trim_start_matches('0').len()..end);
            }
            at = end.max(at + letter.len_utf8());
        }
    }
    captures
        .retain(|name| literal[name.clone()].starts_with(|first: char| !first.is_ascii_digit()));
    captures
}

impl MacroCall<'_> {
    /// The index of its format string. A macro of the program's is taken to format its first string.
    pub fn format_string(&self) -> Option<usize> {
        let values_before = match self.name.text.trim_start_matches("debug_") {
            "concat" | "dbg" | "matches" | "stringify" | "vec" => return None,
            "assert_eq" | "assert_ne" => 2,
            _ => 0,
        };
        let mut parts = self.arguments.comma_separated_ranges().skip(values_before);
        let string = parts
            .find(|part| part.len() == 1 && self.arguments[part.start].kind == SyntaxKind::STRING);
        Some(self.argument_range().start + string?.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case("{a} {} {0} {b:?}", "a b")]
    #[case("{{a}} {{{b}}}", "b")]
    #[case("{a:}>0w$.p$x} {:1$}", "a w p")]
    #[case("{벽:é<4} {", "벽")]
    fn finds_captures(#[case] literal: &str, #[case] expected: &str) {
        let names = format_captures(literal).into_iter();
        assert_eq!(
            Vec::from_iter(names.map(|name| &literal[name])).join(" "),
            expected
        );
    }
}
