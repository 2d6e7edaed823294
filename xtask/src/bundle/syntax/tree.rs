//! A syntax tree over a run of tokens, from rust-analyzer's parser.

use super::{Attribute, Edition, PrefixEntryPoint, SyntaxKind, T, Token, Tokens, TopEntryPoint};
use ra_ap_parser::{Input, Step};
use std::iter::successors;
use std::ops::Range;

pub struct Tree<'a> {
    pub tokens: &'a [Token],
    /// In source order, parents first.
    nodes: Vec<Span>,
    /// The first token at which the grammar was broken. The tree covers everything regardless.
    pub error: Option<(usize, String)>,
}

struct Span {
    kind: SyntaxKind,
    tokens: Range<u32>,
    parent: u32,
    /// The first node that is not inside this one.
    after: u32,
}

impl<'a> Tree<'a> {
    pub fn parse(tokens: &'a [Token], entry: TopEntryPoint) -> Self {
        let (input, owners) = feed(tokens);
        let mut tree = Self {
            tokens,
            nodes: Vec::with_capacity(tokens.len()),
            error: None,
        };
        let (mut open, mut eaten) = (Vec::<u32>::new(), 0);
        for step in entry.parse(&input).iter() {
            let next = owners.get(eaten).copied().unwrap_or(tokens.len() as u32);
            let exits = match step {
                Step::Enter { kind } => {
                    let parent = open.last().copied().unwrap_or(0);
                    open.push(tree.nodes.len() as u32);
                    let (tokens, after) = (next..next, 0);
                    tree.nodes.push(Span {
                        kind,
                        tokens,
                        parent,
                        after,
                    });
                    0
                }
                Step::Exit => 1,
                Step::Token { n_input_tokens, .. } => {
                    eaten += usize::from(n_input_tokens);
                    0
                }
                // The `0.1` of `pair.0.1` is one token that ends two field accesses.
                Step::FloatSplit { ends_in_dot } => {
                    eaten += 1;
                    2 - usize::from(ends_in_dot)
                }
                Step::Error { msg } => {
                    tree.error.get_or_insert((next as usize, msg.to_owned()));
                    0
                }
            };
            let after = tree.nodes.len() as u32;
            for index in open.drain(open.len() - exits..) {
                let span = &mut tree.nodes[index as usize];
                let end = eaten.checked_sub(1).map_or(0, |last| owners[last] + 1);
                (span.tokens.end, span.after) = (end.max(span.tokens.start), after);
            }
        }
        tree
    }

    pub fn accepts(tokens: &'a [Token], entry: TopEntryPoint) -> bool {
        let tree = Self::parse(tokens, entry);
        tree.error.is_none() && tree.nodes().all(|node| node.kind() != SyntaxKind::ERROR)
    }

    pub fn root(&self) -> Node<'_> {
        Node {
            tree: self,
            index: 0,
        }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.nodes.len() as u32).map(|index| Node { tree: self, index })
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree<'a>,
    index: u32,
}

impl<'a> Node<'a> {
    fn span(self) -> &'a Span {
        &self.tree.nodes[self.index as usize]
    }

    fn at(self, index: u32) -> Self {
        Self { index, ..self }
    }

    pub fn kind(self) -> SyntaxKind {
        self.span().kind
    }

    /// Indices into the tree's tokens.
    pub fn range(self) -> Range<usize> {
        self.span().tokens.start as usize..self.span().tokens.end as usize
    }

    pub fn tokens(self) -> &'a [Token] {
        &self.tree.tokens[self.range()]
    }

    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| self.at(self.span().parent))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let inside = move |index| (index < self.span().after).then(|| self.at(index));
        successors(inside(self.index + 1), move |child| {
            inside(child.span().after)
        })
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> + Clone {
        (self.index + 1..self.span().after).map(move |index| self.at(index))
    }

    /// The node, then its descendants.
    pub fn subtree(self) -> impl Iterator<Item = Self> {
        [self].into_iter().chain(self.descendants())
    }

    /// The node, then each one around it.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |node| node.parent())
    }

    /// Whether the node is a function with this word before its `fn`.
    pub fn has_qualifier(self, word: &str) -> bool {
        let mut qualifiers = self.tokens().iter().take_while(|token| token.text != "fn");
        self.kind() == SyntaxKind::FN && qualifiers.any(|token| token.text == word)
    }

    pub fn is_in_broken_tree(self) -> bool {
        self.tree.error.is_some()
    }

    /// The operator of `a + b` or of `-a`.
    pub fn operator(self) -> Option<String> {
        let last = self.children().last()?.range().start;
        let first = match self.kind() {
            SyntaxKind::BIN_EXPR => {
                self.children()
                    .find(|it| it.kind() != SyntaxKind::ATTR)?
                    .range()
                    .end
            }
            SyntaxKind::PREFIX_EXPR => last.checked_sub(1)?,
            _ => return None,
        };
        let marks = self.tree.tokens.get(first..last)?.iter();
        Some(
            marks
                .filter(|it| !it.is_invisible())
                .map(|it| it.text)
                .collect(),
        )
    }

    pub fn child(self, kind: SyntaxKind) -> Option<Self> {
        self.children().find(|child| child.kind() == kind)
    }

    /// The token that this node declares.
    pub fn name(self) -> Option<&'a Token> {
        self.child(SyntaxKind::NAME)?.tokens().first()
    }

    /// The node's outer attributes, then the inner ones of its body.
    pub fn attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        let body = self.child(SyntaxKind::ITEM_LIST).into_iter();
        self.children()
            .chain(body.flat_map(Self::children))
            .filter(|child| child.kind() == SyntaxKind::ATTR)
            .filter_map(|child| child.tree.tokens.attribute_at(child.range().start))
    }

    /// The node's range with the comma that follows, for taking it out of a list.
    pub fn range_with_comma(self) -> Range<usize> {
        let Range { start, end } = self.range();
        start..end + usize::from(self.tree.tokens.is(end, ","))
    }
}

/// How many of the leading tokens form one `entry`, as in a macro's `$name:entry`.
pub fn prefix_length(tokens: &[Token], entry: &PrefixEntryPoint) -> Option<usize> {
    const LOOKAHEAD: usize = 4;
    // Parsing a growing window keeps a long list of fragments from costing quadratic time.
    let mut window = 32;
    loop {
        let (input, owners) = feed(&tokens[..window.min(tokens.len())]);
        let (mut eaten, mut failed) = (0, false);
        for step in entry.parse(&input).iter() {
            match step {
                Step::Token { n_input_tokens, .. } => eaten += usize::from(n_input_tokens),
                Step::FloatSplit { .. } => eaten += 1,
                Step::Error { .. } => failed = true,
                Step::Enter { .. } | Step::Exit => {}
            }
        }
        if window >= tokens.len() || eaten + LOOKAHEAD < owners.len() {
            let length = eaten.checked_sub(1).map_or(0, |last| owners[last] + 1);
            return (!failed).then_some(length as usize);
        }
        window *= 4;
    }
}

/// The parser's input, and for each of its entries the index of the token behind it.
fn feed(tokens: &[Token]) -> (Input, Vec<u32>) {
    // The lexer has already told keywords from names, by each crate's own edition.
    const EDITION: Edition = Edition::Edition2021;
    let mut input = Input::with_capacity(tokens.len());
    let mut owners = Vec::with_capacity(tokens.len());
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            _ if token.is_invisible() => continue,
            SyntaxKind::IDENT => {
                let keyword = SyntaxKind::from_contextual_keyword(token.text, EDITION);
                input.push_ident(keyword.unwrap_or(SyntaxKind::IDENT), EDITION);
            }
            T![::] => {
                input.push(T![:], EDITION);
                input.was_joint();
                input.push(T![:], EDITION);
                owners.push(index as u32);
            }
            kind => {
                input.push(kind, EDITION);
                let is_joint = match kind {
                    SyntaxKind::FLOAT_NUMBER => !token.text.ends_with('.'),
                    _ => (tokens.get(index + 1))
                        .is_some_and(|next| next.lead.is_empty() && !next.is_identifier()),
                };
                if is_joint {
                    input.was_joint();
                }
            }
        }
        owners.push(index as u32);
    }
    (input, owners)
}
