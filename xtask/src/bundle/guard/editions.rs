//! The changes between editions that rustc's lints do not find.

use super::Destructors;
use crate::bundle::link::LinkedCrate;
use crate::bundle::syntax::{Edition, Origin, T, Token, Tokens};
use anyhow::{Error, Result, anyhow};

const GUARD_METHODS: &[&str] = &[
    "borrow",
    "borrow_mut",
    "lock",
    "read",
    "write",
    "try_borrow",
    "try_borrow_mut",
    "try_lock",
    "try_read",
    "try_write",
];

pub fn check(crates: &[LinkedCrate], destructors: &Destructors, edition: Edition) -> Result<()> {
    for krate in crates {
        if krate.unit.edition().at_least_2021() != edition.at_least_2021()
            && !krate.unit.is_published()
        {
            no_partial_moves(krate, edition)?;
        }
        if krate.unit.edition().at_least_2024() != edition.at_least_2024() {
            no_wider_expressions(krate, crates, edition)?;
            no_guard_before_else(krate, destructors, edition)?;
            no_guard_in_tail(krate, destructors, edition)?;
        }
    }
    Ok(())
}

/// For code of `krate` that a `change`, made in edition `since`, keeps out of `edition`.
pub fn edition_refusal(
    origin: Origin,
    (since, change): (Edition, &str),
    krate: &LinkedCrate,
    edition: Edition,
) -> Error {
    let own = krate.unit.edition();
    let before_change = Edition::iter()
        .take_while(|&earlier| earlier < since)
        .last();
    anyhow!(
        "{origin}: this is edition {own} code, \
         and it may behave differently in a bundle of edition {edition}: {change}\n\
         {} with `--edition {}`.",
        if krate.unit.is_published() {
            "Do without it, or bundle"
        } else {
            "Reword it, or bundle"
        },
        own.max(before_change.unwrap_or(own))
    )
}

/// From edition 2024, `$name:expr` also matches `_` and `const { .. }`. No lint looks backwards.
fn no_wider_expressions(
    krate: &LinkedCrate,
    crates: &[LinkedCrate],
    edition: Edition,
) -> Result<()> {
    if edition.at_least_2024() {
        return Ok(());
    }
    let is_wider =
        |part: &&[Token]| part.spelling() == ["_"] || part.is(0, "const") && part.is(1, "{");
    for definition in krate
        .tokens
        .macro_definitions()
        .filter(|definition| definition.body.has_run(&[":", "expr"]))
    {
        let calls = crates.iter().flat_map(|krate| krate.tokens.macro_calls());
        let calls = calls.filter(|call| call.name.text == definition.name.text);
        let mut arguments = calls.flat_map(|call| call.arguments.comma_separated());
        if let Some(origin) = arguments
            .find(is_wider)
            .and_then(|argument| argument[0].origin)
        {
            return Err(edition_refusal(
                origin,
                (
                    Edition::Edition2024,
                    "an `expr` fragment no longer matches this",
                ),
                krate,
                edition,
            ));
        }
    }
    Ok(())
}

/// From edition 2024, `if let` drops its temporaries before the `else`. rustc's lint misses one
/// that is used through `Deref`, as in `if let Some(known) = memo.borrow().get(&key)`.
fn no_guard_before_else(
    krate: &LinkedCrate,
    destructors: &Destructors,
    edition: Edition,
) -> Result<()> {
    let tokens = &krate.tokens;
    let starts = (0..tokens.len())
        .filter(|&index| tokens[index].kind == T![if] && tokens.is(index + 1, "let"));
    for start in starts.filter(|_| destructors.matter_in(krate)) {
        let rest = &tokens[start..];
        let mut trees = rest.trees().skip_while(|tree| !rest.is(tree.start, "="));
        let (Some(equals), Some(block)) =
            (trees.next(), trees.find(|tree| rest.is(tree.start, "{")))
        else {
            continue;
        };
        let value = &rest[equals.end..block.start];

        if let Some(origin) = rest[0].origin
            && rest.is(block.end, "else")
            && (takes_guard(value) || destructors.are_guards && value.has("("))
        {
            return Err(edition_refusal(
                origin,
                (
                    Edition::Edition2024,
                    "`if let` releases a borrow or lock at another point",
                ),
                krate,
                edition,
            ));
        }
    }
    Ok(())
}

/// From edition 2024, the temporaries of a block's last expression go with the block, not with the
/// statement around it. rustc's lint looks only at their order against the block's variables.
fn no_guard_in_tail(
    krate: &LinkedCrate,
    destructors: &Destructors,
    edition: Edition,
) -> Result<()> {
    let tokens = &krate.tokens;
    let blocks = (0..tokens.len()).filter(|&open| opens_operand(tokens, open));
    for open in blocks.filter(|_| destructors.matter_in(krate) && !krate.unit.is_published()) {
        let end = tokens.after_tree(open);
        let body = &tokens[open + 1..end - 1];
        let tail = &body[body
            .trees()
            .filter(|tree| body.is(tree.start, ";"))
            .last()
            .map_or(0, |last| last.end)..];
        let is_used_on = tokens.is(end, "as")
            || !matches!(tokens.text_at(end), ";" | "}" | "#")
                && !tokens.get(end).is_some_and(Token::is_word);
        let has_temporary = takes_guard(tail)
            || (destructors.are_written || destructors.are_guards) && tail.has_run(&[")", "."]);
        if let Some(origin) = tail
            .first()
            .and_then(|first| first.origin)
            .filter(|_| is_used_on && has_temporary)
        {
            return Err(edition_refusal(
                origin,
                (
                    Edition::Edition2024,
                    "this block's last temporaries are dropped at another point",
                ),
                krate,
                edition,
            ));
        }
    }
    Ok(())
}

/// Whether a plain block within an expression starts here. The bodies of functions, closures,
/// branches and loops have always ended their temporaries.
fn opens_operand(tokens: &[Token], open: usize) -> bool {
    let is_prefix = |token: &&Token| matches!(token.text, "!" | "mut" | "unsafe");
    let before = tokens[..open].iter().rfind(|token| !is_prefix(token));
    tokens[open].kind == T!['{']
        && before.is_some_and(|before| match before.text {
            "(" | "[" | "," | ":" | "=" | "&" | "+" | "-" | "*" | "/" | "%" | "^" | "<" => true,
            "in" | "match" => true,
            // An operator, unlike the end of `Vec<T>`, `=>` or `|x|`.
            ">" | "|" => before.lead == " ",
            _ => false,
        })
}

fn takes_guard(expression: &[Token]) -> bool {
    GUARD_METHODS
        .iter()
        .any(|method| expression.has_run(&[".", method, "(", ")"]))
}

/// From edition 2021, a `move` closure takes only the fields that it uses. rustc's lint passes over
/// that unless a destructor is significant, yet a reference count or a size shows it too.
fn no_partial_moves(krate: &LinkedCrate, edition: Edition) -> Result<()> {
    let tokens = &krate.tokens;
    if !["downgrade", "size_of_val", "strong_count", "try_unwrap"]
        .iter()
        .any(|word| tokens.has(word))
    {
        return Ok(());
    }
    for start in (0..tokens.len()).filter(|&index| tokens[index].kind == T![move]) {
        let rest = &tokens[start..];
        let end = rest
            .trees()
            .find(|tree| rest[tree.start].closes() || rest.is(tree.start, ";"));
        let closure = &rest[..end.map_or(rest.len(), |end| end.start)];
        let reads_field = (1..closure.len()).any(|at| {
            closure[at - 1].is_path_segment()
                && closure.is(at, ".")
                && !closure.is(at + 1, ".")
                && !matches!(closure.text_at(at + 2), "(" | "::")
        });
        if let Some(origin) = rest[0].origin.filter(|_| reads_field) {
            return Err(edition_refusal(
                origin,
                (Edition::Edition2021, "this closure captures other values"),
                krate,
                edition,
            ));
        }
    }
    Ok(())
}
