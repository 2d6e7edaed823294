//! Rewrites two conditional forms as plain `#[cfg]` items, which the later stages see through.

use crate::bundle::syntax::{
    Attribute, Node, SyntaxKind, Token, Tokens, TopEntryPoint, Tree, made, under_attributes,
};

/// The items of `cfg_if! { if #[cfg(..)] { .. } else .. }`, each under its own condition.
pub fn cfg_if(node: Node, decide: impl Fn(&[Token]) -> Option<bool>) -> Option<Vec<Token>> {
    if node.kind() != SyntaxKind::MACRO_CALL || node.parent()?.kind() == SyntaxKind::MACRO_EXPR {
        return None;
    }
    let tokens = node.tokens();
    let start = node.child(SyntaxKind::PATH)?.range().start - node.range().start;
    let call = tokens[start..]
        .macro_calls()
        .next()
        .filter(|call| call.name.text == "cfg_if")?;
    let (mut rest, mut conditions, mut output) =
        (call.arguments, tokens[..start].to_vec(), Vec::new());
    while !rest.is_empty() {
        let test = rest
            .attribute_at(1)
            .filter(|test| rest.is(0, "if") && test.name() == "cfg");
        let open = test.as_ref().map_or(0, |test| test.range.end);
        let end = rest.is(open, "{").then(|| rest.after_tree(open))?;
        let predicate = test.map(|test| test.arguments());
        let verdict = predicate.map_or(Some(true), &decide);
        let open_question = predicate.filter(|_| verdict.is_none());
        if verdict != Some(false) {
            let own = open_question.map(|predicate| condition("all", predicate));
            let items = Tree::parse(&rest[open + 1..end - 1], TopEntryPoint::MacroItems);
            if items.error.is_some() {
                return None;
            }
            for item in items.root().children() {
                output.extend(under_attributes(
                    [&conditions, own.as_deref().unwrap_or(&[])].concat(),
                    item.tokens(),
                ));
            }
        }
        if verdict == Some(true) {
            break;
        }
        conditions.extend(
            open_question
                .into_iter()
                .flat_map(|predicate| condition("not", predicate)),
        );
        rest = &rest[end + usize::from(rest.is(end, "else"))..];
    }
    Some(output)
}

/// An item under `#[cfg_attr(..)]` as two: one with the attributes and one without.
pub fn cfg_attr(item: Node, attribute: &Attribute) -> Vec<Token> {
    let (predicate, offset) = (
        attribute.arguments().comma_separated()[0],
        item.range().start,
    );
    let before = &item.tokens()[..attribute.range.start - offset];
    let after = &item.tokens()[attribute.range.end - offset..];
    let certain = [
        &made("#[cfg_attr(all()"),
        &attribute.arguments()[predicate.len()..],
        &made(")]"),
    ];
    [
        under_attributes(
            condition("all", predicate),
            &[before, &certain.concat(), after].concat(),
        ),
        under_attributes(condition("not", predicate), &[before, after].concat()),
    ]
    .concat()
}

fn condition(operator: &str, predicate: &[Token]) -> Vec<Token> {
    [&made(format!("#[cfg({operator}(")), predicate, &made("))]")].concat()
}
