//! Drops the macro rules that wait for a word which nothing ever passes to a macro.

use crate::bundle::ids::{CrateId, Id};
use crate::bundle::load::Role;
use crate::bundle::names::Index;
use crate::bundle::syntax::macro_rules::required_words;
use crate::bundle::syntax::{Token, Tokens};
use rustc_hash::FxHashSet;
use std::ops::Range;

struct Arm {
    krate: CrateId,
    /// Where its macro starts.
    definition: usize,
    range: Range<usize>,
    needs: Vec<&'static str>,
    passes: Vec<&'static str>,
}

/// The rules that go, by their crate and their place in its tokens.
#[derive(Default)]
pub struct Unused(pub Vec<(CrateId, Range<usize>)>);

impl Unused {
    pub fn holds(&self, matcher: &[Token]) -> bool {
        matcher.first().is_some_and(|Token { id, .. }| {
            let mut rules = self.0.iter();
            rules.any(|(krate, range)| *krate == id.krate && range.contains(&(id.index as usize)))
        })
    }
}

pub fn unused(index: &Index) -> Unused {
    // The judge's own macros could pass on any word.
    if index
        .crates
        .iter()
        .any(|krate| krate.role == Role::Provided)
    {
        return Unused::default();
    }
    // A doc comment reaches a macro as a `doc` attribute.
    let (mut passed, mut arms) = (FxHashSet::from_iter(["doc"]), Vec::new());
    for (id, krate) in CrateId::enumerate(&index.crates) {
        let (tokens, mut index) = (index.tokens(id), 0);
        while index < tokens.len() {
            if let Some(call) = tokens.macro_call_at(index) {
                passed.extend(words(call.arguments));
                index = call.range.end;
            } else if let Some(definition) = tokens.macro_definition_at(index) {
                let body = index + 4;
                arms.extend(
                    definition
                        .rule_ranges()
                        .into_iter()
                        .map(|(matcher, transcriber)| {
                            let end = body + transcriber.end + 1;
                            Arm {
                                krate: id,
                                definition: index,
                                range: body + matcher.start - 1
                                    ..end + usize::from(tokens.is(end, ";")),
                                needs: if krate.role == Role::Dependency {
                                    required_words(&definition.body[matcher])
                                } else {
                                    Vec::new()
                                },
                                passes: words(&definition.body[transcriber]).collect(),
                            }
                        }),
                );
                index = definition.range.end;
            } else {
                index += 1;
            }
        }
    }

    let mut with_arms = FxHashSet::default();
    loop {
        let usable: Vec<_> = arms
            .extract_if(.., |arm| arm.needs.iter().all(|word| passed.contains(word)))
            .collect();
        if usable.is_empty() {
            break;
        }
        with_arms.extend(usable.iter().map(|arm| (arm.krate, arm.definition)));
        passed.extend(usable.into_iter().flat_map(|arm| arm.passes));
    }
    // A macro cannot be left without a rule.
    arms.retain(|arm| with_arms.contains(&(arm.krate, arm.definition)));
    Unused(arms.into_iter().map(|arm| (arm.krate, arm.range)).collect())
}

fn words(tokens: &[Token]) -> impl Iterator<Item = &'static str> {
    let written =
        (0..tokens.len()).filter(|&index| tokens[index].is_word() && tokens.before(index) != "$");
    written.map(|index| tokens[index].name())
}
