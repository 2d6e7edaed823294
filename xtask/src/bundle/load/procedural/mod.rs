//! Puts the recorded output of procedural macros in the place of their calls.

mod output;
mod runs;

use crate::bundle::editions::Reader;
use crate::bundle::macros::Variables;
use crate::bundle::record::probe::{Expansion, Kind};
use crate::bundle::syntax::{
    Attribute, Edits, Nesting, Origin, PrefixEntryPoint, Token, Tokens, each_under_attributes, lex,
    prefix_length,
};
use output::{restore_input, with_fixes};
use runs::words;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::ops::Range;

pub struct Expansions<'a, 'r> {
    all: &'a [Expansion],
    by_offset: FxHashMap<u32, Vec<usize>>,
    is_spliced: Vec<bool>,
    /// By hygiene. One macro's variables can be in the output of the next.
    private: FxHashMap<u32, Variables>,
    reader: &'r Reader<'a>,
}

impl<'a, 'r> Expansions<'a, 'r> {
    pub fn new(all: &'a [Expansion], reader: &'r Reader<'a>) -> Self {
        let mut by_offset = FxHashMap::<_, Vec<_>>::default();
        for (index, expansion) in all.iter().enumerate() {
            by_offset
                .entry(expansion.site.offset)
                .or_default()
                .push(index);
        }
        let is_spliced = vec![false; all.len()];
        let private = all.iter().enumerate().filter(|(_, run)| run.hygiene != 0);
        let private = private
            .map(|(stamp, run)| (run.hygiene, Variables::new(format!("p{stamp}"))))
            .collect();
        Self {
            all,
            by_offset,
            is_spliced,
            private,
            reader,
        }
    }

    /// Expands the outermost calls; `None` if there are none. The output may contain further ones.
    pub fn splice(&mut self, tokens: &[Token]) -> Option<Vec<Token>> {
        if self.all.is_empty() {
            return None;
        }
        let (mut edits, mut nesting, mut next) = (Edits::default(), Nesting::new(tokens), 0);
        for index in 0..tokens.len() {
            if index == next {
                let mut cursor = Cursor {
                    tokens,
                    in_macro: nesting.is_in_arguments() || nesting.is_in_rules(),
                    item_before: nesting.item_before(index),
                    edits: &mut edits,
                };
                next = (self.call(&mut cursor, index))
                    .or_else(|| self.item(&mut cursor, index))
                    .unwrap_or(index + 1);
            }
            nesting.pass(index);
        }
        (!edits.is_empty()).then(|| edits.apply(tokens))
    }

    fn call(&mut self, cursor: &mut Cursor, index: usize) -> Option<usize> {
        let call = cursor.tokens.macro_call_at(index)?;
        let run = self.take(
            cursor,
            Kind::Call,
            call.path,
            call.path,
            words(call.arguments),
        )?;
        let output = self.output(
            run,
            call.path[0].origin?,
            call.arguments,
            cursor.item_before,
        );
        match cursor.in_macro {
            true => call.replace_in_arguments(cursor.tokens, output, cursor.edits),
            false => call.replace(cursor.tokens, output, cursor.edits),
        }
        Some(call.range.end)
    }

    /// Handles the first macro among the attributes that start at `start`.
    fn item(&mut self, cursor: &mut Cursor, start: usize) -> Option<usize> {
        let tokens = cursor.tokens;
        let end = tokens.attributes_from(start).last()?.range.end;
        tokens[start..end]
            .iter()
            .find(|token| self.is_pending(token))?;
        let range = start..start + prefix_length(&tokens[start..], &PrefixEntryPoint::Item)?;
        let item = &tokens[range.clone()];
        for attribute in item.attributes_from(0) {
            let written = &item[attribute.range.clone()];
            if attribute.name() == "derive" {
                if self.derives(cursor, range.clone(), &attribute) {
                    return Some(range.end);
                }
                continue;
            }
            let path = attribute.meta.split(Token::opens).next()?;
            let input = words(attribute.arguments()) + &words(item);
            if let Some(run) = self.take(cursor, Kind::Attribute, written, path, input) {
                let origin = written.iter().find_map(|token| token.origin)?;
                let output = self.output(run, origin, item, &[]);
                cursor.edits.replace(
                    range.clone(),
                    each_under_attributes(&conditions(item), &output),
                );
                return Some(range.end);
            }
        }
        None
    }

    /// Takes the procedural macros out of one `#[derive]`, and adds their output after the item.
    fn derives(&mut self, cursor: &mut Cursor, range: Range<usize>, derive: &Attribute) -> bool {
        let item = &cursor.tokens[range.clone()];
        let (mut inner, mut output, mut built_in) = (Edits::default(), Vec::new(), 0);
        let (offset, mut helpers) = (derive.argument_range().start, Vec::new());
        for part in derive.arguments().comma_separated_ranges() {
            let (start, end) = (offset + part.start, offset + part.end);
            let path = &item[start..end];
            match self
                .take(cursor, Kind::Derive, path, path, words(item))
                .zip(path[0].origin)
            {
                Some((run, origin)) => {
                    inner.remove(start..end + usize::from(item.is(end, ",")));
                    helpers.extend(&self.all[run].helpers);
                    let mut derived = self.output(run, origin, &[], &[]);
                    derived
                        .iter_mut()
                        .take(1)
                        .for_each(|first| first.lead = "\n");
                    output.extend(derived);
                }
                None => built_in += 1,
            }
        }
        if inner.is_empty() {
            return false;
        }
        if built_in == 0 {
            inner.replace(derive.range.clone(), Vec::new());
        }
        for attribute in item.attributes() {
            if helpers.iter().any(|&helper| helper == attribute.name()) {
                inner.replace(attribute.range, Vec::new());
            }
        }
        let mut kept = inner.apply(item);
        kept[0].lead = "";
        cursor.edits.replace(
            range,
            [kept, each_under_attributes(&conditions(item), &output)].concat(),
        );
        true
    }

    /// A run's output. The tokens that it passed on from `input` get their layout back.
    /// `before` is the code whose variables it would see.
    fn output(
        &mut self,
        run: usize,
        site: Origin,
        input: &[Token],
        before: &[Token],
    ) -> Vec<Token> {
        let pieces = &with_fixes(
            &self.all[run].output,
            &self.reader.replacements_in(site.source),
            site.source,
        );
        let (mut text, mut starts) = (String::new(), Vec::new());
        for piece in pieces {
            starts.push(text.len());
            text.extend(piece.spelling());
        }
        let mut hygienes = Vec::new();
        let (mut tokens, _) = lex(text.leak(), self.reader.lexing_edition(), |offset| {
            let piece = &pieces[starts.partition_point(|&start| start <= offset) - 1];
            hygienes.push(piece.hygiene);
            Some(Origin {
                offset: piece.offset.unwrap_or(site.offset),
                ..site
            })
        });
        restore_input(&mut tokens, input);
        let mut edits = Edits::default();
        for hygiene in BTreeSet::from_iter(&hygienes) {
            if let Some(variables) = self.private.get_mut(hygiene) {
                variables.separate(
                    &tokens,
                    |index| hygienes[index] == *hygiene,
                    before,
                    &mut edits,
                );
            }
        }

        // A doc comment came through as an attribute, and is back as a comment.
        for attribute in tokens.attributes() {
            let origin = tokens[attribute.range.start].origin;
            if origin.is_some_and(|origin| origin.text_after().starts_with('/')) {
                edits.replace(attribute.range, Vec::new());
            }
        }
        edits.apply(&tokens)
    }
}

/// Where in a run of tokens a call is looked for.
struct Cursor<'a> {
    tokens: &'a [Token],
    /// Another macro may still change the input, or run the call many times.
    in_macro: bool,
    item_before: &'a [Token],
    edits: &'a mut Edits,
}

/// An item's `#[cfg]` attributes, which rustc takes off before a macro sees it.
fn conditions(item: &[Token]) -> Vec<Token> {
    let conditions = item
        .attributes_from(0)
        .filter(|attribute| attribute.name() == "cfg");
    conditions
        .flat_map(|attribute| &item[attribute.range])
        .copied()
        .collect()
}
