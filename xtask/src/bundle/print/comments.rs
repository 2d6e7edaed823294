//! Keeps the comments at the top of each file, where authors credit their sources.
//!
//! A comment belongs to the item below it, so those are lost whenever a file's first item is cut.

use crate::bundle::syntax::{Quoting, Token, synthetic};
use rustc_hash::FxHashSet;

/// `tokens` with each file's opening comments before the first token that is left of the file.
pub fn with_file_headers(tokens: &[Token]) -> Vec<Token> {
    let mut seen = FxHashSet::default();
    let mut tokens = tokens.to_vec();
    for token in tokens
        .iter_mut()
        .filter(|it| it.quoting == Quoting::Unquoted)
    {
        let source = token.origin.map(|origin| origin.source);
        let Some(source) = source.filter(|source| seen.insert(&source.path)) else {
            continue;
        };
        let header = header(
            synthetic(source.text.as_str())
                .first()
                .map_or("", |first| first.lead),
        );
        if !token.lead.contains(header) {
            // A module's docs may only stand at its very start.
            let plain = header.replace("//!", "//").replace("/*!", "/*");
            token.lead = format!(
                "\n{plain}\n{}",
                token.lead.strip_prefix('\n').unwrap_or(token.lead)
            )
            .leak();
        }
    }
    tokens
}

/// The comments before a file's first token, without the docs of its first item.
fn header(lead: &str) -> &str {
    let (mut end, mut depth) = (0, 0);
    for line in lead.split_inclusive('\n') {
        let text = line.trim_start();
        if depth == 0 && (text.starts_with("///") || text.starts_with("/**")) {
            break;
        } else if depth > 0 || !text.starts_with("//") {
            depth += line.matches("/*").count().cast_signed();
            depth -= line.matches("*/").count().cast_signed();
        }
        end += line.len();
    }
    lead[..end].trim()
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case("// a /*\r\n\r\n/// docs\r\n", "// a /*")]
    #[case("/* a\n/// b\n*/\n/** docs */ ", "/* a\n/// b\n*/")]
    #[case("\n/// docs\n", "")]
    fn ends_before_the_first_items_docs(#[case] lead: &str, #[case] expected: &str) {
        assert_eq!(header(lead), expected);
    }
}
