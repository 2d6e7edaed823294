//! The rewrites of calls and bounds that rustc does not offer. They work on tokens, so they also
//! apply in a macro's rules.

use super::file::File;
use super::{Replacement, Rewrite};
use crate::bundle::syntax::{T, Tokens};

/// A bound that every type meets. It lets an `impl Trait` name a lifetime, as `use<..>` does.
const CAPTURES: &str = "CapturesLifetime";

/// Rewrites `a.into_iter()` as `(&a).into_iter()`, given the index of the method's name.
pub fn borrow_receiver(file: &File, method: usize) -> Option<Rewrite> {
    let start = receiver_start(file, method)?;
    Some(vec![
        file.replace(start..start, "(&"),
        file.replace(method - 1..method, ")."),
    ])
}

/// Rewrites `a.into_iter()` as `IntoIterator::into_iter(a)`, which takes `a` by value in every edition.
pub fn move_receiver(file: &File, method: usize) -> Option<Rewrite> {
    let is_call = file.tokens.is(method, "into_iter") && file.tokens.is(method + 1, "(");
    let start = receiver_start(file, method).filter(|_| is_call)?;
    Some(vec![
        file.replace(start..start, "IntoIterator::into_iter("),
        file.replace(method - 1..method + 2, ""),
    ])
}

fn receiver_start(file: &File, method: usize) -> Option<usize> {
    let (tokens, dot) = (&file.tokens, method.checked_sub(1)?);
    let mut start = dot;
    // Back over each link of the chain: `name`, `name::<T>(..)`, `name![..]`, `[..]`, `?`.
    while let Some(last) = start.checked_sub(1) {
        let is_joined = matches!(tokens.text_at(start), "." | "::" | "(" | "[" | "?" | "!");
        start = match tokens[last].kind {
            T![')'] | T![']'] if is_joined => tokens.opener(last)?,
            T![.] if tokens.before(last) != "." => last,
            T![::] | T![?] | T![$] => last,
            T![!] if last > 0 && tokens[last - 1].is_identifier() => last,
            T![>] if tokens.is(start, "(") || tokens.is(start, "::") => {
                let turbofish =
                    (1..last).rfind(|&at| tokens.is(at, "<") && tokens.before(at) == "::");
                turbofish? - 1
            }
            kind if is_joined && (tokens[last].is_path_segment() || kind.is_literal()) => last,
            _ => break,
        };
    }
    (tokens.is(dot, ".") && start < dot).then_some(start)
}

/// Rewrites a suggested `+ use<'a, T>` as `+ CapturesLifetime<'a>`, for a compiler older than that
/// syntax, and declares the trait in the same module. The rest of the suggestion is not needed.
pub fn capture_by_trait(bound: &Replacement) -> Option<Rewrite> {
    let (before, list) = bound.text.split_once(" + use<")?;
    let (list, after) = list.split_once('>')?;
    // A type parameter is captured without being named.
    let lifetimes = list.split([',', ' ']).filter(|name| name.starts_with('\''));
    let bounds: String = lifetimes
        .map(|name| format!(" + {CAPTURES}<{name}>"))
        .collect();
    let bound = Replacement {
        text: [before, &bounds, after].concat(),
        ..bound.clone()
    };

    let file = File::read(&bound.start.file)?;
    let (tokens, at) = (&file.tokens, file.token_at(bound.start.offset as usize)?);
    let module = (file.groups_around(at)).find(|&open| tokens.is(open.wrapping_sub(2), "mod"));
    let last = module.map_or(tokens.len(), |open| tokens.inside(open).end) - 1;
    let declaration =
        format!("_\npub trait {CAPTURES}<'a> {{}}\nimpl<'a, T: ?Sized> {CAPTURES}<'a> for T {{}}");
    Some(vec![bound, file.surround(last, &declaration)])
}
