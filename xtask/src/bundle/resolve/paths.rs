//! Paths and imports, as they are written.

use super::Namespace;
use crate::bundle::syntax::{T, Token, TokenId, Tokens};

#[derive(Clone, Copy)]
pub struct Segment {
    pub name: &'static str,
    pub id: TokenId,
}

#[derive(Clone, Default)]
pub struct Path {
    /// Whether the path starts with `::`.
    pub is_global: bool,
    pub segments: Vec<Segment>,
}

/// One leaf of a `use` tree.
#[derive(Clone)]
pub struct Import {
    pub path: Path,
    /// The name that the leaf binds, `_` or `*`.
    pub name: &'static str,
    pub namespaces: &'static [Namespace],
    /// The leaf's last token.
    pub end: TokenId,
}

impl Segment {
    pub fn of(token: &Token) -> Self {
        Self {
            name: token.name(),
            id: token.id,
        }
    }
}

impl Path {
    pub fn new(tokens: &[Token]) -> Self {
        let segments = tokens.iter().filter(|token| token.is_path_segment());
        Self {
            is_global: tokens.is(0, "::"),
            segments: segments.map(Segment::of).collect(),
        }
    }

    /// The path that `tokens` start with, which may be empty.
    pub fn leading(tokens: &[Token]) -> Self {
        Self::new(
            tokens
                .split(|token| !is_of_path(token))
                .next()
                .unwrap_or_default(),
        )
    }

    pub fn bare(name: &'static str) -> Self {
        Self {
            is_global: false,
            segments: vec![Segment {
                name,
                id: TokenId::NONE,
            }],
        }
    }

    pub fn last(&self) -> Segment {
        self.segments[self.segments.len() - 1]
    }

    /// The path as the module `depth` levels further out would write it.
    pub(super) fn lifted(mut self, depth: usize) -> Self {
        let supers = self
            .segments
            .iter()
            .take(depth)
            .take_while(|segment| segment.name == "super")
            .count();
        if supers > 0 {
            self.segments.drain(..supers - 1);
            self.segments[0].name = "self";
        }
        self
    }
}

fn is_of_path(token: &Token) -> bool {
    token.is_path_segment() || token.kind == T![::]
}

/// The leaves of a `use` tree.
pub fn imports(tree: &[Token]) -> Vec<Import> {
    let mut leaves = Vec::new();
    add_imports(tree, Path::default(), &mut leaves);
    leaves
}

fn add_imports(tree: &[Token], mut path: Path, leaves: &mut Vec<Import>) {
    let written = Path::leading(tree);
    let length = tree.iter().take_while(|token| is_of_path(token)).count();
    path.is_global |= written.is_global && path.segments.is_empty();
    path.segments.extend(written.segments);
    let is_self = path.segments.len() > 1 && path.last().name == "self";
    path.segments
        .truncate(path.segments.len() - usize::from(is_self));
    let name = match &tree[length..] {
        [open, list @ .., _] if open.kind == T!['{'] => {
            let branches = list.comma_separated().into_iter();
            return branches.for_each(|branch| add_imports(branch, path.clone(), leaves));
        }
        _ if path.segments.is_empty() => return,
        [] => path.last().name,
        [keyword, rename] if keyword.kind == T![as] => rename.name(),
        // A macro variable could be any name of the module.
        _ => "*",
    };
    let namespaces = if is_self || name == "*" {
        &[Namespace::Type][..]
    } else {
        &Namespace::ALL
    };
    leaves.push(Import {
        path,
        name,
        namespaces,
        end: tree[tree.len() - 1].id,
    });
}

impl Import {
    /// What `extern crate krate as name` amounts to.
    pub(super) fn of_crate(krate: &Token, name: &'static str) -> Self {
        let is_self = krate.text == "self";
        let head = Segment {
            name: if is_self { "crate" } else { krate.name() },
            id: krate.id,
        };
        Self {
            path: Path {
                is_global: !is_self,
                segments: vec![head],
            },
            name,
            namespaces: &[Namespace::Type],
            end: krate.id,
        }
    }
}
