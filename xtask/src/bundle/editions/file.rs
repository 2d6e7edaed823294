//! A source file's tokens, and replacements for them.

use super::Replacement;
use crate::bundle::ir::Location;
use crate::bundle::place::Place;
use crate::bundle::syntax::{Edition, LineIndex, Origin, Source, Token, lex};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// A place that the IR points to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct IrSite {
    pub location: Location,
    /// The name that is written there. It finds the place in a line if the IR has no columns.
    pub name: String,
}

/// A source file as it is on disk.
pub struct File {
    /// As the IR spells it.
    path: PathBuf,
    pub source: &'static Source,
    pub tokens: Vec<Token>,
    lines: LineIndex<'static>,
}

impl File {
    pub fn read(path: &Path) -> Option<Self> {
        let source = Source::read(path).ok()?;
        let text = source.text.trim_start_matches('\u{feff}');
        let mark = source.text.len() - text.len();
        let origin = |offset| {
            let offset = (offset + mark) as u32;
            Some(Origin { source, offset })
        };
        Some(Self {
            path: path.to_owned(),
            source,
            tokens: lex(text, Edition::Edition2018, origin).0,
            lines: LineIndex::new(&source.text),
        })
    }

    pub fn start(&self, index: usize) -> u32 {
        self.tokens[index].origin.map_or(0, |origin| origin.offset)
    }

    /// The number of tokens that start before a byte.
    fn count_before(&self, offset: usize) -> usize {
        let is_before = |origin: Origin| (origin.offset as usize) < offset;
        (self.tokens).partition_point(|token| token.origin.is_some_and(is_before))
    }

    /// The token that a byte is in or after.
    pub fn token_at(&self, offset: usize) -> Option<usize> {
        self.count_before(offset + 1).checked_sub(1)
    }

    /// The tokens that start in the line of a location, if that is in this file.
    pub fn line(&self, location: &Location) -> Range<usize> {
        let bytes = self.lines.line(location.line as usize);
        let bytes = bytes.filter(|_| location.file == self.path).unwrap_or(0..0);
        self.count_before(bytes.start)..self.count_before(bytes.end)
    }

    /// The token at `site`, or without a column each one that it may mean.
    pub fn tokens_at(&self, IrSite { location, name }: &IrSite) -> Vec<usize> {
        let line = self.line(location);
        if location.column == 0 || line.is_empty() {
            return line.filter(|&at| self.tokens[at].name() == name).collect();
        }
        let offset = self
            .lines
            .offset(location.line as usize, location.column as usize);
        Vec::from_iter(offset.and_then(|offset| self.token_at(offset)))
    }

    /// The opening bracket of each group around a token, from the innermost on.
    pub fn groups_around(&self, index: usize) -> impl Iterator<Item = usize> + use<'_> {
        let mut closed = 0_usize;
        (0..index).rev().filter(move |&at| {
            let is_around = self.tokens[at].opens() && closed == 0;
            closed += usize::from(self.tokens[at].closes());
            closed = closed.saturating_sub(self.tokens[at].opens().into());
            is_around
        })
    }

    /// Replaces the tokens in `range` with `text`. An empty range inserts it before a token.
    pub fn replace(&self, range: Range<usize>, text: impl Into<String>) -> Replacement {
        let (file, offset) = (self.source.path.clone(), self.start(range.start));
        let last = range.clone().next_back();
        Replacement {
            start: Place { file, offset },
            end: last.map_or(offset, |last| {
                self.start(last) + self.tokens[last].text.len() as u32
            }),
            text: text.into(),
        }
    }

    /// Replaces the token at `index` with `text`, in which `_` stands for that token.
    pub fn surround(&self, index: usize, text: &str) -> Replacement {
        self.replace(
            index..index + 1,
            text.replacen('_', self.tokens[index].text, 1),
        )
    }
}
