//! Stage 5: makes each library a module of the solver, and mends what that would change.

mod adopt;
mod conditions;
mod exports;
mod macro_habits;
mod modules;
mod paths;

use super::ids::Id;
use super::load::Crate;
use super::names::Index;
use super::record::CrateId;
use super::shake::{Crossings, Export, Kept};
use super::syntax::{Edits, Quoting, Token, TokenId, made};
use anyhow::{Error, Result, anyhow};
use macro_habits::Habits;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::Range;

pub fn link(crates: &mut [Crate], index: &Index, kept: &Kept) -> Result<()> {
    let habits = Habits::new(crates);
    crates
        .iter_mut()
        .for_each(|krate| habits.mark_quoted(&mut krate.tokens));
    let links = kept.crossings();
    let mut exports: BTreeMap<_, _> = links
        .exports()
        .map(|(id, export)| (id, export.clone()))
        .collect();
    exports
        .values_mut()
        .for_each(|export| habits.mark_quoted(&mut export.definition));

    let mut relocation = Relocation {
        crates,
        index,
        links,
        exports,
        modules: modules::names(index, kept),
        habits,
        redirects: FxHashMap::default(),
    };
    let adopted = adopt::adopt(&mut relocation)?;
    let mut relocated = Vec::new();
    for (host, krate) in CrateId::enumerate(relocation.crates) {
        let Some((close, body)) = krate.tokens.split_last() else {
            relocated.push(Vec::new());
            continue;
        };
        let (copies, aliases) = exports::at_root(&relocation, host);
        let mut tokens =
            relocation.rewrite(&[body, &adopted[host], &copies, &[*close]].concat(), host)?;
        tokens.splice(tokens.len() - 1..tokens.len() - 1, aliases);
        tokens[1] = made(relocation.modules[host].clone())[0].with_lead(" ");
        relocated.push(tokens);
    }
    crates
        .iter_mut()
        .zip(relocated)
        .for_each(|(krate, tokens)| krate.tokens = tokens);
    Ok(())
}

struct Relocation<'a> {
    crates: &'a [Crate<'a>],
    index: &'a Index<'a>,
    links: &'a Crossings,
    /// With their quoted tokens marked.
    exports: BTreeMap<TokenId, Export>,
    modules: Vec<String>,
    habits: Habits,
    /// The calls, by their name and the crate that expands them, that go to an adopted copy.
    redirects: FxHashMap<(TokenId, CrateId), String>,
}

impl Relocation<'_> {
    /// `tokens`, which the crate `host` compiles, as the bundle has to spell them.
    fn rewrite(&self, tokens: &[Token], host: CrateId) -> Result<Vec<Token>> {
        let mut rewrite = Rewrite {
            relocation: self,
            host,
            tokens,
            edits: Edits::default(),
            modules: Vec::new(),
        };
        for (index, token) in tokens.iter().enumerate() {
            let is_made = token.origin.is_none() && !matches!(token.text, "$crate" | "::");
            if token.quoting >= Quoting::Echoed && is_made {
                return Err(rewrite.quoted(index));
            } else if token.quoting != Quoting::Stringified {
                rewrite.paths(index)?;
                rewrite.conditions(index)?;
                rewrite.export(index);
            }
        }
        Ok(rewrite.edits.apply(tokens))
    }
}

struct Rewrite<'a> {
    relocation: &'a Relocation<'a>,
    host: CrateId,
    tokens: &'a [Token],
    edits: Edits,
    /// The modules that are open: each one's name, and the index of its closing brace.
    modules: Vec<(&'static str, usize)>,
}

impl Rewrite<'_> {
    fn replace(&mut self, range: Range<usize>, tokens: Vec<Token>) -> Result<()> {
        if self.tokens[range.start].quoting == Quoting::Echoed {
            return Err(self.quoted(range.start));
        }
        self.edits.replace(range, tokens);
        Ok(())
    }

    fn place(&self, index: usize) -> String {
        let written = self.tokens[..=index]
            .iter()
            .rfind(|token| token.origin.is_some());
        written.unwrap_or(&self.tokens[index]).place()
    }

    fn quoted(&self, index: usize) -> Error {
        anyhow!(
            "{}: `{}` has to be spelt differently in the bundle or in its edition, but it is passed to \
             a macro that may `stringify!` it",
            self.place(index),
            self.tokens[index].text
        )
    }
}
