//! The macros of a crate's dependencies that have to be expanded in it, since their output names
//! its files, features or variables, calls a procedural macro, or exports a macro.

use super::macros::{Exported, names_files, takes_names};
use super::{Crate, Role};
use crate::bundle::syntax::{Edits, Token, Tokens, synthetic};
use rustc_hash::{FxHashMap, FxHashSet};

/// The macros that `caller` needs expanded, or none if it calls none of them.
pub fn needed_by(caller: &Crate, crates: &[Crate]) -> Vec<Exported> {
    if caller.role == Role::Unnamed {
        return Vec::new();
    }
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    for (home, &id) in &caller.unit.dependencies {
        let tokens = &crates[id].tokens;
        for definition in tokens.macro_definitions() {
            if tokens.export_attribute(&definition).is_some() {
                let namesakes = by_name.entry(definition.name.name()).or_default();
                namesakes.push((home, &crates[id], definition));
            }
        }
    }
    // Which of several a call means is known only once names are resolved.
    let sole = by_name
        .into_values()
        .filter(|namesakes| namesakes.len() == 1);
    let mut waiting: Vec<_> = sole.flatten().collect();

    let runs = &caller.unit.expansions;
    let is_procedural = |token: &Token| runs.iter().any(|run| token.is_at(&run.site));
    let mut wrappers = FxHashSet::default();
    if caller.tokens.exports_macro() {
        let calls = caller.tokens.macro_calls();
        let calls = calls.filter(|call| call.arguments.exports_macro());
        wrappers.extend(calls.map(|call| call.name.name()));
    }
    let (mut names, mut needed) = (FxHashSet::default(), Vec::new());
    // A macro that calls one of them is one too, so this takes rounds.
    while let Some(position) = waiting.iter().position(|(.., definition)| {
        takes_names(definition, |name| names.contains(name).then_some(true))
            || names_files(definition)
            || wrappers.contains(definition.name.name())
            || definition.body.iter().any(is_procedural)
    }) {
        let (home, krate, definition) = waiting.swap_remove(position);
        names.insert(definition.name.name());
        if wrappers.contains(definition.name.name()) {
            wrappers.extend(definition.body.macro_calls().map(|call| call.name.name()));
        }
        needed.push(Exported {
            home: home.clone().leak(),
            edition: krate.unit.edition(),
            definition: with_home(&krate.tokens[definition.range], home),
        });
    }
    if !needed.is_empty()
        && !caller
            .tokens
            .macro_calls()
            .any(|call| names.contains(call.name.name()))
    {
        needed.clear();
    }
    needed
}

fn with_home(definition: &[Token], home: &str) -> Vec<Token> {
    let mut edits = Edits::default();
    for index in (0..definition.len()).filter(|&index| definition.is(index, "$crate")) {
        // Alone, it may be passed on as one token.
        let root = if definition.is(index + 1, "::") {
            "::"
        } else {
            ""
        };
        let mut path = synthetic(format!("{root}{home}"));
        // A procedural macro's run is found by where its call starts.
        path[0].origin = definition[index].origin;
        edits.replace(index..index + 1, path);
    }
    edits.apply(definition)
}
