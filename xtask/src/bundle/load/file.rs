//! Reads one source file, rewritten so that it means the same in the bundle's edition.

use super::respell;
use crate::bundle::editions::lints::{Change, Finding, Replacement};
use crate::bundle::record::Unit;
use crate::bundle::syntax::{Edition, Origin, Source, Token, lex};
use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::path::Path;

/// Far beyond written code, and well within the stack that the stages recurse on.
const NESTING_LIMIT: i32 = 2_000;

pub struct Reader<'a> {
    edition: Edition,
    bundle_edition: Edition,
    /// The compiler's rewrites, by file and offset.
    fixes: FxHashMap<&'a Path, BTreeMap<(u32, u32), &'a Replacement>>,
}

impl<'a> Reader<'a> {
    /// Also returns the findings that it has no rewrite for.
    pub fn new(unit: &'a Unit, bundle_edition: Edition) -> (Self, Vec<&'a Finding>) {
        let mut reader = Self {
            edition: unit.edition(),
            bundle_edition,
            fixes: FxHashMap::default(),
        };
        let findings = unit.findings.iter();
        let unfixed = findings
            .filter(|finding| !reader.accept(finding) && finding.lint().change != Change::Syntax);
        let unfixed = unfixed.collect();
        (reader, unfixed)
    }

    /// Takes a finding's rewrite, unless it collides with an earlier one.
    fn accept(&mut self, finding: &'a Finding) -> bool {
        let collides = |new: &Replacement| {
            let earlier = self.fixes.get(new.start.file.as_path());
            let last = earlier.and_then(|earlier| earlier.range(..(new.end, 0)).next_back());
            last.is_some_and(|(_, &old)| old != new && old.end > new.start.offset)
        };
        if finding.fix.is_empty() || finding.fix.iter().any(collides) {
            return false;
        }
        let mut all_placed = true;
        for new in &finding.fix {
            let file = self.fixes.entry(&new.start.file).or_default();
            all_placed &= *file.entry((new.start.offset, new.end)).or_insert(new) == new;
        }
        all_placed
    }

    /// With its fixes, 2015 code has the keywords of 2018.
    pub fn lexing_edition(&self) -> Edition {
        self.edition.max(Edition::Edition2018)
    }

    pub fn fixes_in(&self, source: &Source) -> Vec<&'a Replacement> {
        self.fixes
            .get(source.path.as_path())
            .into_iter()
            .flat_map(BTreeMap::values)
            .copied()
            .collect()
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
                token.place()
            );
        }
        if self.edition == Edition::Edition2015 {
            tokens = respell::anchor_paths(&tokens);
        }
        if self.edition < self.bundle_edition {
            tokens = respell::migrate_macro_rules(&tokens, self.edition, self.bundle_edition);
        }
        Ok((respell::qualify_inner_macros(tokens), trailing))
    }

    /// The text with its fixes, and for each stretch of it where it starts and where it came from.
    fn rewritten(&self, source: &'static Source) -> (&'static str, Vec<(usize, Option<usize>)>) {
        let original = source.text.as_str();
        let mut copied = original.len() - original.trim_start_matches('\u{feff}').len();
        let mut stretches = vec![(0, Some(copied))];
        let Some(fixes) = self.fixes.get(source.path.as_path()) else {
            return (&original[copied..], stretches);
        };
        let mut text = String::new();
        for fix in fixes.values() {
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
