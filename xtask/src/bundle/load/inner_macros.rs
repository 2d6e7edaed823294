//! `#[macro_export(local_inner_macros)]`, which has to be spelt out before macros are renamed.

use crate::bundle::syntax::{Edits, Token, Tokens, synthetic};

/// Makes the macros that such a one calls `$crate`'s.
pub fn qualify(tokens: Vec<Token>) -> Vec<Token> {
    let mut edits = Edits::default();
    for definition in tokens.macro_definitions() {
        let mut attributes = tokens.attributes_from(tokens.item_start(definition.range.start));
        let Some(export) = attributes.find(|attribute| attribute.meta.has("local_inner_macros"))
        else {
            continue;
        };
        if export.name() == "macro_export" {
            edits.replace(export.range, synthetic("#[macro_export]"));
        }
        for (offset, body) in definition.transcribers() {
            for call in body.macro_calls().filter(|call| call.path.len() == 1) {
                let at = offset + call.range.start;
                edits.replace(
                    at..at + 1,
                    [synthetic("$crate::"), vec![call.name.with_lead("")]].concat(),
                );
            }
        }
    }
    if edits.is_empty() {
        tokens
    } else {
        edits.apply(&tokens)
    }
}
