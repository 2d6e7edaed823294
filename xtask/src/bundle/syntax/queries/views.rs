//! Typed views of a run of tokens. Every range and index is one of that run.

use super::Tokens;
use crate::bundle::syntax::{Token, synthetic};
use std::ops::Range;

/// `#[meta]` or `#![meta]`.
pub struct Attribute<'a> {
    pub range: Range<usize>,
    pub is_inner: bool,
    pub meta: &'a [Token],
}

impl<'a> Attribute<'a> {
    /// The first word, looking through `unsafe(..)`.
    pub fn name(&self) -> &'static str {
        let skipped = if self.meta.is(0, "unsafe") { 2 } else { 0 };
        self.meta.text_at(skipped)
    }

    /// What stands in the parentheses of `name(..)`.
    pub fn arguments(&self) -> &'a [Token] {
        match self.meta {
            [_, open, inside @ .., _] if open.opens() => inside,
            _ => &[],
        }
    }

    pub fn argument_range(&self) -> Range<usize> {
        // The attribute ends in `)]`.
        let end = self.range.end - 2;
        end - self.arguments().len()..end
    }

    /// `#[meta]`, to put on another item.
    pub fn as_outer(&self) -> Vec<Token> {
        [&synthetic("#["), self.meta, &synthetic("]")].concat()
    }

    /// The string of `name = ".."`.
    pub fn value(&self) -> Option<String> {
        self.meta.get(2)?.string_value()
    }
}

/// `path::name!(arguments)`.
pub struct MacroCall<'a> {
    pub range: Range<usize>,
    pub path: &'a [Token],
    pub name: &'a Token,
    pub arguments: &'a [Token],
}

impl MacroCall<'_> {
    pub fn path_range(&self) -> Range<usize> {
        self.range.start..self.range.start + self.path.len()
    }

    pub fn argument_range(&self) -> Range<usize> {
        self.range.end - 1 - self.arguments.len()..self.range.end - 1
    }

    /// Whether this is a call of the standard library's macro of that name, unless that is shadowed.
    pub fn is_standard(&self, name: &str) -> bool {
        let head = self.path.text_at(usize::from(self.path.is(0, "::")));
        self.name.text == name && (self.path.len() == 1 || matches!(head, "std" | "core"))
    }
}

/// `macro_rules! name { rules }`.
#[derive(Clone)]
pub struct MacroDefinition<'a> {
    pub range: Range<usize>,
    pub name: &'a Token,
    pub name_index: usize,
    pub body: &'a [Token],
}

impl<'a> MacroDefinition<'a> {
    pub fn body_range(&self) -> Range<usize> {
        let open = self.name_index + 1;
        open + 1..open + 1 + self.body.len()
    }

    /// Each rule's matcher and transcriber, as ranges of the body inside their brackets.
    pub fn rule_ranges(&self) -> Vec<(Range<usize>, Range<usize>)> {
        let body = self.body;
        let groups = body.trees().filter(|tree| body[tree.start].opens());
        let groups: Vec<_> = groups.map(|tree| tree.start + 1..tree.end - 1).collect();
        let pairs = groups.chunks_exact(2);
        pairs
            .map(|pair| (pair[0].clone(), pair[1].clone()))
            .collect()
    }

    pub fn rules(&self) -> impl Iterator<Item = (&'a [Token], &'a [Token])> + use<'a> {
        let body = self.body;
        let ranges = self.rule_ranges().into_iter();
        ranges.map(move |(matcher, transcriber)| (&body[matcher], &body[transcriber]))
    }

    /// Each rule's transcriber, after the index at which it starts.
    pub fn transcribers(&self) -> impl Iterator<Item = (usize, &'a [Token])> + use<'a> {
        let (body, offset) = (self.body, self.body_range().start);
        let ranges = self.rule_ranges().into_iter();
        ranges.map(move |(_, transcriber)| (offset + transcriber.start, &body[transcriber]))
    }
}

/// `mod name;` or `mod name { body }`, with its attributes and visibility.
#[derive(Clone)]
pub struct Module<'a> {
    pub range: Range<usize>,
    /// All up to the name, and the name.
    pub header: &'a [Token],
    pub body: Option<&'a [Token]>,
}

impl<'a> Module<'a> {
    /// The module that is all of `tokens`, as a loaded crate is.
    pub fn whole(tokens: &'a [Token]) -> Option<Self> {
        tokens.trees().find_map(|tree| tokens.module_at(tree.start))
    }

    pub fn name(&self) -> &'a Token {
        &self.header[self.header.len() - 1]
    }

    pub fn name_index(&self) -> usize {
        self.range.start + self.header.len() - 1
    }

    /// The index of its closing brace, or of its `;`.
    pub fn last_index(&self) -> usize {
        self.range.end - 1
    }

    pub fn body_range(&self) -> Range<usize> {
        self.last_index() - self.body.map_or(0, <[_]>::len)..self.last_index()
    }

    /// The ranges are those of the body.
    pub fn inner_attributes(&self) -> impl Iterator<Item = Attribute<'a>> + use<'a> {
        let attributes = self.body.unwrap_or_default().attributes_from(0);
        attributes.take_while(|attribute| attribute.is_inner)
    }

    /// The value of its `#[path]`.
    pub fn path(&self) -> Option<String> {
        let mut attributes = self.header.attributes_from(0);
        attributes.find(|path| path.name() == "path")?.value()
    }

    /// Whether the `macro_rules!` within it stay in scope after it.
    pub fn keeps_macros(&self) -> bool {
        let mut attributes = (self.header.attributes_from(0)).chain(self.inner_attributes());
        attributes.any(|attribute| attribute.meta.has("macro_use"))
    }
}

/// `extern crate krate as binding`, without its attributes, visibility and `;`.
pub struct ExternCrate<'a> {
    pub range: Range<usize>,
    pub krate: &'a Token,
    /// The same as `krate` if there is no `as`.
    pub binding: &'a Token,
}
