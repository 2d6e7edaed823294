//! Puts finished code in the place of a macro call, or under an item's attributes.

use super::{Edits, MacroCall, SyntaxKind, Token, Tokens, TopEntryPoint, Tree, synthetic};
use std::ops::Range;

impl MacroCall<'_> {
    /// As [`Self::replace`], among the arguments of another macro. There a literal in the place of
    /// a call could match another of its rules.
    pub fn replace_in_arguments(&self, tokens: &[Token], output: Vec<Token>, edits: &mut Edits) {
        let [open, close] = match output[..] {
            [only] if only.kind == SyntaxKind::STRING => ["concat!(", ")"],
            [only] if only.kind.is_literal() => ["(", ")"],
            _ => return self.replace(tokens, output, edits),
        };
        edits.replace(
            self.range.clone(),
            [synthetic(open), output, synthetic(close)].concat(),
        );
    }

    /// Puts `output` where the call stood, as one expression or as bare items and statements.
    pub fn replace(&self, tokens: &[Token], output: Vec<Token>, edits: &mut Edits) {
        let Range { start, end } = self.range;
        let is_items = Tree::accepts(&output, TopEntryPoint::MacroItems);
        let is_expression = !is_items && Tree::accepts(&output, TopEntryPoint::Expr);
        let first = tokens.item_start(start);
        let stands_alone = matches!(tokens.before(first), "" | ";" | "{" | "}" | "]")
            && (tokens.is(end, ";") || tokens.is(end - 1, "}"));
        if stands_alone && !is_expression {
            // An attribute on the call applies to each item or statement that it makes.
            let is_ended = is_items || output.is(output.len() - 1, ";");
            edits.replace(
                first..end + usize::from(is_ended && tokens.is(end, ";")),
                each_under_attributes(&tokens[first..start], &output),
            );
        } else if is_expression && (output.after_tree(0) < output.len() || output.is(0, "{")) {
            edits.replace(
                start..end,
                [synthetic("("), output, synthetic(")")].concat(),
            );
        } else if is_expression
            || is_items
            || Tree::accepts(&output, TopEntryPoint::Type)
            || Tree::accepts(&output, TopEntryPoint::Pattern)
        {
            edits.replace(start..end, output);
        } else {
            edits.replace(
                start..end,
                [synthetic("{"), output, synthetic(" }")].concat(),
            );
        }
    }
}

/// Items or statements, each with more attributes before it.
pub fn each_under_attributes(attributes: &[Token], list: &[Token]) -> Vec<Token> {
    let mut edits = Edits::default();
    if !attributes.is_empty() {
        let is_items = Tree::accepts(list, TopEntryPoint::MacroItems);
        let tree = Tree::parse(
            list,
            if is_items {
                TopEntryPoint::MacroItems
            } else {
                TopEntryPoint::MacroStmts
            },
        );
        for node in tree.root().children() {
            edits.replace(
                node.range(),
                under_attributes(attributes.to_vec(), node.tokens()),
            );
        }
    }
    edits.apply(list)
}

/// `item` with more attributes before it, on its first line.
pub fn under_attributes(mut attributes: Vec<Token>, item: &[Token]) -> Vec<Token> {
    let first = attributes.len();
    attributes.extend(item);
    attributes[first].lead = " ";
    attributes[0].lead = if item[0].lead.is_empty() {
        "\n"
    } else {
        item[0].lead
    };
    attributes
}
