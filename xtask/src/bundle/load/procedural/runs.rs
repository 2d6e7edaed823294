//! Tells which recorded run of a procedural macro belongs to which call.

use super::output::has_unknown_precedence;
use super::{Cursor, Expansions};
use crate::bundle::load::{Hazard, Witness};
use crate::bundle::record::probe::Kind;
use crate::bundle::syntax::{Origin, Source, T, Token, Tokens};

impl Expansions<'_, '_> {
    /// The runs that were called for at `token`.
    fn at(&self, token: &Token) -> impl Iterator<Item = usize> {
        let runs = token
            .origin
            .and_then(|origin| self.by_offset.get(&origin.offset));
        (runs.into_iter().flatten().copied()).filter(|&run| token.is_at(&self.all[run].site))
    }

    pub fn is_pending(&self, token: &Token) -> bool {
        self.at(token).any(|run| !self.is_spliced[run])
    }

    /// The runs whose calls were not found.
    pub fn leftovers(&self) -> impl Iterator<Item = Hazard> {
        let runs = self.all.iter().zip(&self.is_spliced);
        runs.filter(|(_, is_spliced)| !**is_spliced)
            .filter_map(|(run, _)| {
                let origin = Origin {
                    source: Source::read(&run.site.file).ok()?,
                    offset: run.site.offset,
                };
                Some(Hazard {
                    witness: Witness::Token(run.site.clone()),
                    objection: format!(
                        "{origin}: the procedural macro `{}` runs on another macro's output here, \
                     and cannot be expanded ahead of time",
                        run.name
                    ),
                })
            })
    }

    /// Picks the run for the macro `path`, whose site is one of the tokens `written`.
    pub(super) fn take(
        &mut self,
        cursor: &Cursor,
        kind: Kind,
        written: &[Token],
        path: &[Token],
        input: String,
    ) -> Option<usize> {
        let name = path.last()?;
        // Everything that a macro makes up shares the macro's own site, so there the name decides.
        let is_written = name
            .origin
            .is_some_and(|origin| origin.text_after().starts_with(name.text))
            && self
                .at(name)
                .all(|run| !self.is_spliced[run] || cursor.in_macro);
        let sites = written
            .iter()
            .take_while(|token| !token.opens() || token.kind == T!['[']);
        let mut runs: Vec<usize> = sites.flat_map(|token| self.at(token)).collect();
        runs.sort_unstable();
        runs.dedup();
        runs.retain(|&run| {
            self.all[run].kind == kind && (is_written || self.all[run].name == name.name())
        });
        let all = self.all;
        if cursor.in_macro || runs.iter().any(|&run| all[run].input != all[runs[0]].input) {
            runs.retain(|&run| all[run].input == input);
        }
        runs.retain(|&run| !has_unknown_precedence(&all[run].output));
        let first = *runs.first()?;
        if !cursor.in_macro {
            runs = Vec::from_iter(runs.into_iter().find(|&run| !self.is_spliced[run]));
        } else if runs.iter().any(|&run| all[run].output != all[first].output) {
            return None;
        }
        let fresh = runs.iter().copied().find(|&run| !self.is_spliced[run]);
        runs.iter().for_each(|&run| self.is_spliced[run] = true);
        fresh
    }
}

/// The same digest of a macro's input as the probe takes.
pub fn words(tokens: &[Token]) -> String {
    let (mut words, mut index) = (String::new(), 0);
    while let Some(token) = tokens.get(index) {
        words.extend(token.text.chars().filter(|letter| letter.is_alphanumeric()));
        index = tokens
            .attribute_at(index)
            .map_or(index + 1, |attribute| attribute.range.end);
    }
    words
}
