//! Reads one source file, rewritten so that it means the same in the bundle's edition.

use super::{Replacement, Rewrites, respell};
use crate::bundle::syntax::{Edition, Origin, Source, Token, lex};
use anyhow::{Result, ensure};
use std::path::Path;

/// Far beyond written code, and well within the stack that the stages recurse on.
const NESTING_LIMIT: i32 = 2_000;

pub struct Reader<'a> {
    edition: Edition,
    rewrites: &'a Rewrites,
}

impl<'a> Reader<'a> {
    /// For a crate of `edition`.
    pub fn new(edition: Edition, rewrites: &'a Rewrites) -> Self {
        Self { edition, rewrites }
    }

    /// With its fixes, 2015 code has the keywords of 2018.
    pub fn lexing_edition(&self) -> Edition {
        self.edition.max(Edition::Edition2018)
    }

    pub fn replacements_in(&self, source: &Source) -> Vec<&'a Replacement> {
        self.rewrites.within(&source.path).collect()
    }

    /// The file's tokens, and what follows the last one.
    pub fn read(&self, path: &Path) -> Result<(Vec<Token>, &'static str)> {
        let source = Source::read(path)?;
        let (text, stretches) = self.rewritten(source);
        let origin = |offset: usize| {
            let (start, original) =
                stretches[stretches.partition_point(|&(start, _)| start <= offset) - 1];
            let offset = (original? + offset - start) as u32;
            Some(Origin { source, offset })
        };
        let (mut tokens, trailing) = lex(text, self.lexing_edition(), origin);

        let mut depth = 0;
        for token in &tokens {
            depth += i32::from(token.opens()) - i32::from(token.closes());
            ensure!(
                depth <= NESTING_LIMIT,
                "{}: brackets nest more than {NESTING_LIMIT} deep",
                token.shown_origin()
            );
        }
        if self.edition == Edition::Edition2015 {
            tokens = respell::anchor_paths(&tokens);
        }
        if self.edition < self.rewrites.edition {
            tokens = respell::migrate_macro_rules(&tokens, self.edition, self.rewrites.edition);
        }
        if self.edition >= Edition::Edition2021 && self.rewrites.edition < Edition::Edition2021 {
            tokens = respell::format_panic_messages(&tokens);
        }
        Ok((tokens, trailing))
    }

    /// The text with its fixes, and for each stretch of it where it starts and where it came from.
    fn rewritten(&self, source: &'static Source) -> (&'static str, Vec<(usize, Option<usize>)>) {
        let original = source.text.as_str();
        let mut copied = original.len() - original.trim_start_matches('\u{feff}').len();
        let mut stretches = vec![(0, Some(copied))];
        let fixes = self.replacements_in(source);
        if fixes.is_empty() {
            return (&original[copied..], stretches);
        }
        let mut text = String::new();
        for fix in fixes {
            let (start, end) = (fix.start.offset as usize, fix.end as usize);
            let Some(unchanged) = original
                .get(copied..start)
                .filter(|_| original.is_char_boundary(end))
            else {
                continue;
            };
            text += unchanged;
            stretches.push((text.len(), None));
            text += &fix.text;
            stretches.push((text.len(), Some(end)));
            copied = end;
        }
        text += &original[copied..];
        (text.leak(), stretches)
    }
}
