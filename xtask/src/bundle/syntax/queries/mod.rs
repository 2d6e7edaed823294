//! Shapes that can be told from tokens alone, and so also inside macros, where no grammar applies.

mod views;

pub use views::{Attribute, ExternCrate, MacroCall, MacroDefinition, Module};

use super::{T, Token};
use std::iter::successors;
use std::ops::Range;

/// Queries on a run of tokens. An index past either end, wrapped or not, gives empty text.
pub trait Tokens: AsRef<[Token]> {
    fn text_at(&self, index: usize) -> &'static str {
        self.as_ref().get(index).map_or("", |token| token.text)
    }

    fn is(&self, index: usize, text: &str) -> bool {
        self.text_at(index) == text
    }

    /// The text of the token before `index`.
    fn before(&self, index: usize) -> &'static str {
        self.text_at(index.wrapping_sub(1))
    }

    /// The path segment that leads to the one at `index`.
    fn qualifier(&self, index: usize) -> &'static str {
        match self.before(index) {
            "::" => self.before(index - 1),
            _ => "",
        }
    }

    fn has(&self, text: &str) -> bool {
        self.as_ref().iter().any(|token| token.text == text)
    }

    fn has_run(&self, texts: &[&str]) -> bool {
        let mut runs = self.as_ref().windows(texts.len());
        runs.any(|run| run.iter().map(|token| token.text).eq(texts.iter().copied()))
    }

    fn spelling(&self) -> Vec<&'static str> {
        self.as_ref().iter().map(|token| token.text).collect()
    }

    /// The index after the token at `start`, or after the whole group that it opens.
    fn after_tree(&self, start: usize) -> usize {
        let (tokens, mut depth) = (self.as_ref(), 0);
        let length = tokens[start..].iter().position(|token| {
            depth += i32::from(token.opens()) - i32::from(token.closes());
            depth <= 0
        });
        length.map_or(tokens.len(), |length| start + length + 1)
    }

    /// The index of the bracket that the one at `close` closes.
    fn opener(&self, close: usize) -> Option<usize> {
        let mut depth = 0;
        self.as_ref()[..=close].iter().rposition(|token| {
            depth += i32::from(token.closes()) - i32::from(token.opens());
            depth <= 0
        })
    }

    /// The top-level tokens and groups.
    fn trees(&self) -> impl Iterator<Item = Range<usize>> {
        let tree = |start| (start < self.as_ref().len()).then(|| start..self.after_tree(start));
        successors(tree(0), move |last| tree(last.end))
    }

    /// The non-empty ranges between top-level commas.
    fn comma_separated_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = self.trees().map(|tree| tree.start);
        let commas = starts.filter(|&at| self.is(at, ","));
        let mut start = 0;
        let ends = commas.chain([self.as_ref().len()]);
        ends.map(move |end| std::mem::replace(&mut start, end + 1)..end)
            .filter(|part| !part.is_empty())
    }

    fn comma_separated(&self) -> Vec<&[Token]> {
        let parts = self.comma_separated_ranges();
        parts.map(|part| &self.as_ref()[part]).collect()
    }

    /// What stands before the first top-level comma.
    fn first_argument(&self) -> &[Token] {
        &self.as_ref()[self.comma_separated_ranges().next().unwrap_or(0..0)]
    }

    /// The range between the bracket at `open` and the one that closes it.
    fn inside(&self, open: usize) -> Range<usize> {
        open + 1..(self.after_tree(open) - 1).max(open + 1)
    }

    /// The index after the name at `index`, which may be a macro's `$variable`.
    fn after_name(&self, index: usize) -> usize {
        index + 1 + usize::from(self.is(index, "$"))
    }

    fn attribute_at(&self, start: usize) -> Option<Attribute<'_>> {
        if self.as_ref().get(start)?.kind != T![#] {
            return None;
        }
        let is_inner = self.is(start + 1, "!");
        let open = start + 1 + usize::from(is_inner);
        let end = self.is(open, "[").then(|| self.after_tree(open))?;
        let meta = self.as_ref().get(open + 1..end - 1)?;
        let range = start..end;
        Some(Attribute {
            range,
            is_inner,
            meta,
        })
    }

    /// Every attribute, at any depth.
    fn attributes(&self) -> impl Iterator<Item = Attribute<'_>> {
        (0..self.as_ref().len()).filter_map(|index| self.attribute_at(index))
    }

    /// The run of attributes that starts at `start`.
    fn attributes_from(&self, start: usize) -> impl Iterator<Item = Attribute<'_>> {
        successors(self.attribute_at(start), |last| {
            self.attribute_at(last.range.end)
        })
    }

    /// What follows the attributes at the start.
    fn without_attributes(&self) -> &[Token] {
        let last = self.attributes_from(0).last();
        &self.as_ref()[last.map_or(0, |last| last.range.end)..]
    }

    /// Where an item starts, with its outer attributes and visibility, given its keyword.
    fn item_start(&self, keyword: usize) -> usize {
        let group_before = |end: usize, close: &str, lead: &str| {
            let open = (self.before(end) == close).then(|| self.opener(end - 1))??;
            (self.before(open) == lead).then(|| open - 1)
        };
        let plain = keyword - usize::from(self.before(keyword) == "pub");
        let start = group_before(keyword, ")", "pub").unwrap_or(plain);
        let starts = successors(Some(start), |&start| group_before(start, "]", "#"));
        starts.last().unwrap_or(start)
    }

    /// The call whose macro is named by the token at `index`.
    fn macro_call_at(&self, index: usize) -> Option<MacroCall<'_>> {
        let tokens = self.as_ref();
        let [name, bang, open, ..] = tokens.get(index..)? else {
            return None;
        };
        if !(bang.kind == T![!] && name.is_identifier() && open.opens()) {
            return None;
        }
        let mut start = index;
        while self.before(start) == "::" {
            let has_segment = start >= 2 && tokens[start - 2].is_path_segment();
            start -= 1 + usize::from(has_segment);
        }
        start -= usize::from(self.before(start) == "$");
        let open = index + 2;
        Some(MacroCall {
            range: start..self.after_tree(open),
            path: &tokens[start..=index],
            name,
            arguments: tokens.get(self.inside(open))?,
        })
    }

    /// Every call, those in the arguments of others included.
    fn macro_calls(&self) -> impl Iterator<Item = MacroCall<'_>> {
        (0..self.as_ref().len()).filter_map(|index| self.macro_call_at(index))
    }

    fn macro_definition_at(&self, start: usize) -> Option<MacroDefinition<'_>> {
        let tokens = self.as_ref();
        if !(tokens.get(start + 1)?.kind == T![!] && self.is(start, "macro_rules")) {
            return None;
        }
        let open = self.after_name(start + 2);
        let group_end = tokens.get(open)?.opens().then(|| self.after_tree(open))?;
        Some(MacroDefinition {
            range: start..group_end + usize::from(!self.is(open, "{") && self.is(group_end, ";")),
            name: &tokens[open - 1],
            name_index: open - 1,
            body: tokens.get(open + 1..group_end - 1)?,
        })
    }

    fn macro_definitions(&self) -> impl Iterator<Item = MacroDefinition<'_>> {
        (0..self.as_ref().len()).filter_map(|index| self.macro_definition_at(index))
    }

    /// Whether `macro_export` stands anywhere in these tokens.
    fn exports_macro(&self) -> bool {
        self.has("macro_export")
    }

    /// The `#[macro_export]` on a macro, be it under a `cfg_attr`.
    fn export_attribute(&self, definition: &MacroDefinition) -> Option<Attribute<'_>> {
        let mut attributes = self.attributes_from(self.item_start(definition.range.start));
        attributes.find(|attribute| attribute.meta.exports_macro())
    }

    /// The module whose `mod` stands at `keyword`.
    fn module_at(&self, keyword: usize) -> Option<Module<'_>> {
        let tokens = self.as_ref();
        if tokens.get(keyword)?.kind != T![mod] {
            return None;
        }
        let after = self.after_name(keyword + 1);
        let end = matches!(self.text_at(after), ";" | "{").then(|| self.after_tree(after))?;
        let start = self.item_start(keyword);
        Some(Module {
            range: start..end,
            header: &tokens[start..after],
            body: self.is(after, "{").then(|| &tokens[self.inside(after)]),
        })
    }

    /// The declaration whose `extern` stands at `keyword`.
    fn extern_crate_at(&self, keyword: usize) -> Option<ExternCrate<'_>> {
        let (krate, binding, length) = match self.as_ref().get(keyword..)? {
            [first, second, ..] if (first.text, second.text) != ("extern", "crate") => return None,
            [_, _, krate, word, binding, ..] if word.kind == T![as] => (krate, binding, 5),
            [_, _, krate, ..] => (krate, krate, 3),
            _ => return None,
        };
        Some(ExternCrate {
            range: keyword..keyword + length,
            krate,
            binding,
        })
    }

    /// For each token, whether it lies in a macro's arguments or rules.
    fn inside_macros(&self) -> Vec<bool> {
        let mut inside = vec![false; self.as_ref().len()];
        let mut index = 0;
        while index < inside.len() {
            let arguments = self.macro_call_at(index).map(|call| call.argument_range());
            let range = arguments.or_else(|| Some(self.macro_definition_at(index)?.body_range()));
            index = range.map_or(index, |range| {
                inside[range.start..=range.end].fill(true);
                range.end
            }) + 1;
        }
        inside
    }

    /// Whether a transcriber stays valid without `range`: each repetition around it has to keep
    /// a variable to repeat by. The first one of the repetition is taken to be that.
    fn can_spare(&self, range: Range<usize>) -> bool {
        let tokens = self.as_ref();
        let mut repetitions =
            (0..range.start).filter(|&index| self.is(index, "$") && self.is(index + 1, "("));
        repetitions.all(|dollar| {
            let keeps_variable = tokens[dollar + 2..range.start.max(dollar + 2)]
                .windows(2)
                .any(|pair| pair.is(0, "$") && pair[1].is_word());
            keeps_variable || self.after_tree(dollar + 1) <= range.start
        })
    }

    /// Whether the `::` at `index` starts a path, rather than continuing one.
    fn starts_global_path(&self, index: usize) -> bool {
        let tokens = self.as_ref();
        let Some(previous) = index.checked_sub(1).map(|previous| &tokens[previous]) else {
            return true;
        };
        if previous.kind != T![>] {
            return !previous.is_path_segment() && previous.kind != Token::FRAGMENT_END;
        }
        let is_arrow = |at: usize| matches!(self.before(at), "-" | "=");
        if is_arrow(index - 1) {
            return true;
        }
        // `<T>::name` continues a path; `impl<T> ::name` and `a > ::name` do not.
        let (mut at, mut depth) = (index, 0);
        while at > 0 {
            at -= 1;
            match tokens[at].text {
                ")" | "]" => at = self.opener(at).unwrap_or(0),
                "(" | "[" | "{" | "}" | ";" => break,
                ">" if !is_arrow(at) => depth += 1,
                "<" if depth == 1 => return matches!(self.before(at), "impl" | "for"),
                "<" => depth -= 1,
                _ => {}
            }
        }
        true
    }
}

impl Tokens for [Token] {}
