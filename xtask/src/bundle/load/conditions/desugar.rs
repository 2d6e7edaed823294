//! Rewrites conditional forms as plain `#[cfg]` items, which the later stages see through.
//!
//! ```text
//! cfg_select! { unix => { use a::f; } _ => { use b::f; } }
//!     ->   #[cfg(all(unix))] use a::f;   #[cfg(not(unix))] use b::f;
//! ```

use crate::bundle::load::Role;
use crate::bundle::syntax::{
    Attribute, Node, SyntaxKind, Token, Tokens, TopEntryPoint, Tree, synthetic, under_attributes,
};

/// The predicate, unless this is the fallback, and the items of one arm; then the arms after it.
type Arm<'a> = (Option<&'a [Token]>, &'a [Token], &'a [Token]);

/// The items of a `cfg_select!`, or of a dependency's `cfg_if!`, each under its own condition.
pub fn selection(
    node: Node,
    role: Role,
    decide: impl Fn(&[Token]) -> Option<bool>,
) -> Option<Vec<Token>> {
    let parent = node
        .parent()
        .filter(|_| node.kind() == SyntaxKind::MACRO_CALL)?;
    let tokens = node.tokens();
    let start = node.child(SyntaxKind::PATH)?.range().start - node.range().start;
    let call = tokens[start..].macro_calls().next()?;
    let first_arm = match call.name.text {
        "cfg_if" if role == Role::Dependency => cfg_if_arm,
        "cfg_select" => cfg_select_arm,
        _ => return None,
    };
    let (mut rest, mut conditions, mut output) =
        (call.arguments, tokens[..start].to_vec(), Vec::new());
    while !rest.is_empty() {
        let (predicate, items, later) = first_arm(rest)?;
        let verdict = predicate.map_or(Some(true), &decide);
        let undecided = predicate.filter(|_| verdict.is_none());
        if verdict != Some(false) && parent.kind() == SyntaxKind::MACRO_EXPR {
            // An expression takes no `#[cfg]`, but an arm that is certain can end the block itself.
            let is_tail = parent.parent()?.kind() == SyntaxKind::STMT_LIST && start == 0;
            return (is_tail && verdict == Some(true)).then(|| items.to_vec());
        } else if verdict != Some(false) {
            let own = undecided.map_or(Vec::new(), |predicate| condition("all", predicate));
            let items = Tree::parse(items, TopEntryPoint::MacroItems);
            if items.error.is_some() {
                return None;
            }
            for item in items.root().children() {
                output.extend(under_attributes(
                    [&conditions[..], &own].concat(),
                    item.tokens(),
                ));
            }
        }
        if verdict == Some(true) {
            break;
        }
        conditions.extend(undecided.map_or(Vec::new(), |predicate| condition("not", predicate)));
        rest = later;
    }
    (parent.kind() != SyntaxKind::MACRO_EXPR).then_some(output)
}

/// `if #[cfg(predicate)] { items } else ..`
fn cfg_if_arm(arms: &[Token]) -> Option<Arm<'_>> {
    let test = (arms.attribute_at(1)).filter(|test| arms.is(0, "if") && test.name() == "cfg");
    let open = test.as_ref().map_or(0, |test| test.range.end);
    arm(test.map(|test| test.arguments()), &arms[open..], "else")
}

/// `predicate => { items } ..`
fn cfg_select_arm(arms: &[Token]) -> Option<Arm<'_>> {
    let arrow = arms
        .trees()
        .find(|tree| arms.is(tree.start, "=") && arms.is(tree.end, ">"))?;
    let predicate = (!arms.is(0, "_")).then(|| &arms[..arrow.start]);
    arm(predicate, &arms[arrow.end + 1..], ",")
}

fn arm<'a>(predicate: Option<&'a [Token]>, rest: &'a [Token], separator: &str) -> Option<Arm<'a>> {
    let end = rest.is(0, "{").then(|| rest.after_tree(0))?;
    Some((
        predicate,
        &rest[1..end - 1],
        &rest[end + usize::from(rest.is(end, separator))..],
    ))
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
        &synthetic("#[cfg_attr(all()"),
        &attribute.arguments()[predicate.len()..],
        &synthetic(")]"),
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
    [
        &synthetic(format!("#[cfg({operator}(")),
        predicate,
        &synthetic("))]"),
    ]
    .concat()
}
