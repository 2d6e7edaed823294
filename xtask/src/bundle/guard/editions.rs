//! The changes of edition 2024 that rustc's lints do not find.

use super::Destructors;
use crate::bundle::load::Crate;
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

pub fn check(crates: &[Crate], destructors: &Destructors, edition: Edition) -> Result<()> {
    for krate in crates
        .iter()
        .filter(|krate| krate.unit.edition().at_least_2024() != edition.at_least_2024())
    {
        no_wider_expressions(krate, crates, edition)?;
        no_guard_before_else(krate, destructors, edition)?;
    }
    Ok(())
}

pub fn edition_refusal(origin: Origin, change: &str, krate: &Crate, edition: Edition) -> Error {
    let own = krate.unit.edition();
    anyhow!(
        "{origin}: this is edition {own} code, and it may behave differently in a bundle of edition {edition}: {change}\n\
         Reword it, or bundle with `--edition {}`.",
        own.max(Edition::Edition2018)
    )
}

/// From edition 2024, `$name:expr` also matches `_` and `const { .. }`. No lint looks backwards.
fn no_wider_expressions(krate: &Crate, crates: &[Crate], edition: Edition) -> Result<()> {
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
                "an `expr` fragment no longer matches this",
                krate,
                edition,
            ));
        }
    }
    Ok(())
}

/// From edition 2024, `if let` drops its temporaries before the `else`. rustc's lint misses one
/// that is used through `Deref`, as in `if let Some(known) = memo.borrow().get(&key)`.
fn no_guard_before_else(krate: &Crate, destructors: &Destructors, edition: Edition) -> Result<()> {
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
        let takes_guard = GUARD_METHODS
            .iter()
            .any(|method| value.has_run(&[".", method, "(", ")"]));
        if let Some(origin) = rest[0].origin
            && rest.is(block.end, "else")
            && (takes_guard || destructors.are_guards && value.has("("))
        {
            return Err(edition_refusal(
                origin,
                "`if let` releases a borrow or lock at another point",
                krate,
                edition,
            ));
        }
    }
    Ok(())
}
