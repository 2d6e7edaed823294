//! Reads one source file, rewritten so that it means the same in the bundle's edition.

use crate::bundle::resolve::Unit;
use crate::bundle::resolve::migration::{Change, Finding, Replacement};
use crate::bundle::syntax::{Edition, Edits, Origin, Source, T, Token, Tokens, lex, made};
use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::path::Path;

/// Far beyond written code, and well within the stack that the stages recurse on.
const NESTING_LIMIT: i32 = 2_000;

pub struct Reader<'a> {
    edition: Edition,
    /// The compiler's rewrites, by file and offset.
    fixes: FxHashMap<&'a Path, BTreeMap<(u32, u32), &'a Replacement>>,
}

impl<'a> Reader<'a> {
    /// Also returns the findings that it has no rewrite for.
    pub fn new(unit: &'a Unit) -> (Self, Vec<&'a Finding>) {
        let mut reader = Self {
            edition: unit.edition(),
            fixes: FxHashMap::default(),
        };
        let findings = unit.record.findings.iter();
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
        let (mut tokens, trailing) = lex(text, self.edition.max(Edition::Edition2018), origin);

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
            tokens = anchor_paths(&tokens);
        }
        Ok((qualify_inner_macros(tokens), trailing))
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

/// In edition 2015, imports and paths with a leading `::` start at the crate's root.
fn anchor_paths(tokens: &[Token]) -> Vec<Token> {
    let mut edits = Edits::default();
    for (index, token) in tokens.iter().enumerate() {
        if token.kind == T![use] {
            anchor_import(tokens, index + 1, &mut edits);
        } else if token.kind == T![::] && tokens.starts_global_path(index) {
            let next = tokens.get(index + 1);
            let is_path =
                next.is_some_and(|next| next.is_identifier() || tokens.before(index) == "use");
            if is_path && !matches!(tokens.text_at(index + 1), "std" | "core") {
                edits.replace(index..index + 1, made("crate::"));
            }
        }
    }
    edits.apply(tokens)
}

fn anchor_import(tokens: &[Token], start: usize, edits: &mut Edits) {
    let Some(&head) = tokens.get(start) else {
        return;
    };
    if head.kind == T!['{'] {
        let inside = start + 1..tokens.after_tree(start) - 1;
        let trees = tokens[inside.clone()]
            .trees()
            .map(|tree| inside.start + tree.start);
        for branch in trees.filter(|&at| matches!(tokens.before(at), "{" | ",")) {
            anchor_import(tokens, branch, edits);
        }
    } else if (head.is_identifier() || head.kind == T![*]) && !matches!(head.text, "std" | "core") {
        edits.replace(
            start..start + 1,
            [made("crate::"), vec![head.with_lead("")]].concat(),
        );
    }
}

/// Spells out `#[macro_export(local_inner_macros)]`: the macros called inside are `$crate`'s.
fn qualify_inner_macros(tokens: Vec<Token>) -> Vec<Token> {
    let mut edits = Edits::default();
    for definition in tokens.macro_definitions() {
        let mut attributes = tokens.attributes_from(tokens.item_start(definition.range.start));
        let Some(export) = attributes.find(|attribute| attribute.meta.has("local_inner_macros"))
        else {
            continue;
        };
        if export.name() == "macro_export" {
            edits.replace(export.range, made("#[macro_export]"));
        }
        let body = definition.range.start + 4;
        for (_, transcriber) in definition.rule_ranges() {
            let calls = definition.body[transcriber.clone()].macro_calls();
            for call in calls.filter(|call| call.path.len() == 1) {
                let at = body + transcriber.start + call.range.start;
                edits.replace(
                    at..at + 1,
                    [made("$crate::"), vec![call.name.with_lead("")]].concat(),
                );
            }
        }
    }
    if edits.is_empty() {
        tokens
    } else {
        edits.apply(&tokens)
    }
}
