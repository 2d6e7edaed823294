//! Reads one piece of code, with the output of every macro that it calls.

use super::Walk;
use crate::bundle::resolve::{Call, ItemId, Mentions, Vantage, Within};
use crate::bundle::shake::facts::{Code, Fact};
use crate::bundle::shake::standard;
use crate::bundle::syntax::{Node, SyntaxKind, Token, Tokens};
use rustc_hash::FxHashSet;

/// The code that a mention stands in.
#[derive(Clone, Copy)]
pub struct Context {
    pub item: ItemId,
    pub code: Code,
    pub vantage: Vantage,
    pub self_type: Option<ItemId>,
    pub has_aliases: bool,
    pub is_body: bool,
}

/// Macros do not hide items from each other, so all the pieces share one block of imports.
pub struct Reading<'a> {
    pub context: Context,
    pub pieces: Vec<Mentions<'a>>,
    /// The calls that have not been looked at, and whether each stands in a macro's bare rules.
    pending: Vec<(Call<'a>, bool)>,
    /// The macros all of whose rules have been read, by their first token.
    pub read_whole: FxHashSet<*const Token>,
    /// How many more tokens of output may be read.
    pub budget: usize,
    /// Whether it may be other code on the judge.
    pub varies: bool,
    operators: Vec<&'static str>,
}

impl<'a> Reading<'a> {
    pub fn add(&mut self, tokens: &'a [Token], within: Within, is_rule: bool) {
        self.push(Mentions::scan(tokens, None, within), tokens, is_rule);
    }

    fn push(&mut self, mut piece: Mentions<'a>, tokens: &[Token], is_rule: bool) {
        self.pending
            .extend(piece.calls.drain(..).map(|call| (call, is_rule)));
        if self.context.is_body {
            self.operators.extend(standard::operator_calls(tokens));
        }
        self.pieces.push(piece);
    }
}

impl<'a> Walk<'a> {
    pub(super) fn context(&self, item: ItemId, code: Code, is_body: bool) -> Context {
        let container = self.index.items[item].container;
        let header = container.and_then(|container| self.survey.headers.get(container));
        Context {
            item,
            code,
            vantage: self.index.items[item].vantage,
            self_type: header
                .and_then(|header| header.subject.item())
                .or(container.filter(|_| header.is_none())),
            has_aliases: false,
            is_body,
        }
    }

    /// `tokens` are the body of `item`, or else all the rest of it.
    pub fn read(&mut self, item: ItemId, code: Code, tokens: &'a [Token], is_body: bool) {
        const TOKEN_BUDGET: usize = 2_000_000;
        let mut reading = Reading {
            context: self.context(item, code, is_body),
            pieces: Vec::new(),
            pending: Vec::new(),
            read_whole: FxHashSet::default(),
            budget: TOKEN_BUDGET,
            varies: false,
            operators: Vec::new(),
        };
        let own = self.index.items[item].node.name().map(|name| name.id);
        let mut first = Mentions::scan(tokens, own.filter(|_| !is_body), Within::default());
        // Its own conditions decide whether it exists, not what it does.
        let conditions = tokens
            .attributes_from(0)
            .filter(|attribute| attribute.name() == "cfg");
        let conditions: Vec<_> = conditions
            .map(|attribute| attribute.arguments().as_ptr())
            .collect();
        first
            .predicates
            .retain(|predicate| !conditions.contains(&predicate.as_ptr()));
        reading.push(first, tokens, false);
        self.expand_calls(&mut reading);

        let Reading {
            mut context,
            pieces,
            varies,
            operators,
            ..
        } = reading;
        context
            .self_type
            .take_if(|_| is_body && pieces.iter().any(|piece| piece.has_impl));
        context.has_aliases = is_body && pieces.iter().any(|piece| piece.declares_alias);
        operators
            .into_iter()
            .for_each(|method| self.facts.learn(Fact::Named(method, code)));
        let modules: Vec<_> = pieces.iter().flat_map(|piece| &piece.modules).collect();
        for piece in &pieces {
            for (path, within) in &piece.paths {
                let is_declared = modules.contains(&&path.segments[0].name);
                self.path(context, path, within.brace.filter(|_| !is_declared));
            }
            piece
                .members
                .iter()
                .for_each(|name| self.member(context, name));
            for name in &piece.defined {
                self.facts.learn(Fact::Defined(name));
            }
            piece
                .objects
                .iter()
                .for_each(|path| self.trait_object(context, path));
            piece
                .qualifiers
                .iter()
                .for_each(|(subject, by)| self.qualifier(context, subject, by));
        }
        if code != Code::Unseen
            && (varies || pieces.iter().any(|piece| self.may_vary(context, piece)))
        {
            self.doubt(context);
        }
    }

    /// A branch that a constant rules out has to compile, and yet leaves no instances. Those of other
    /// code may have the same names, so here they explain nothing.
    pub(super) fn note_constant_branches(&mut self, body: Node) {
        let is_constant = |token: &Token| {
            token.text == "false"
                || token.text.len() > 1
                    && token.is_identifier()
                    && !token.text.contains(char::is_lowercase)
        };
        let is_decided = |condition: Node| {
            let operands = condition
                .descendants()
                .chain([condition])
                .filter(|operand| {
                    let outer = operand
                        .parent()
                        .filter(|outer| outer.kind() == SyntaxKind::BIN_EXPR);
                    let operator = outer.and_then(|outer| {
                        Some(
                            outer
                                .tokens()
                                .get(outer.children().next()?.tokens().len())?
                                .text,
                        )
                    });
                    matches!(operand.kind(), SyntaxKind::PATH_EXPR | SyntaxKind::LITERAL)
                        && (matches!(operator, Some("&" | "|"))
                            || operand.parent().is_some_and(|outer| {
                                matches!(
                                    outer.kind(),
                                    SyntaxKind::IF_EXPR | SyntaxKind::PREFIX_EXPR
                                )
                            }))
                });
            operands
                .filter_map(|operand| operand.tokens().last())
                .any(is_constant)
        };
        let branches = body.descendants().filter(|node| {
            node.kind() == SyntaxKind::IF_EXPR && node.children().next().is_some_and(is_decided)
        });
        for tokens in branches.map(Node::tokens) {
            let mentions = Mentions::scan(tokens, None, Within::default());
            let qualified = mentions
                .paths
                .iter()
                .filter(|(path, _)| path.segments.len() > 1)
                .map(|(path, _)| path.last().name);
            let looped = tokens.has("for").then_some("next");
            for name in mentions
                .members
                .iter()
                .copied()
                .chain(qualified)
                .chain(looped)
            {
                self.facts.learn(Fact::Unexplained(name));
            }
        }
    }

    fn expand_calls(&mut self, reading: &mut Reading<'a>) {
        // A call that means none of the program's macros may do so once others have been expanded.
        let mut unresolved = Vec::new();
        let mut known = 0;
        loop {
            let fresh = std::mem::replace(&mut known, reading.pieces.len());
            let fresh = &reading.pieces[fresh..];
            if fresh
                .iter()
                .any(|piece| !piece.imports.is_empty() || !piece.macros.is_empty())
            {
                let imports: Vec<_> = fresh
                    .iter()
                    .flat_map(|piece| piece.imports.clone())
                    .collect();
                let modules: Vec<_> = reading
                    .pieces
                    .iter()
                    .flat_map(|piece| piece.modules.clone())
                    .collect();
                self.local_imports(&mut reading.context, &imports, &modules);
                reading.pending.append(&mut unresolved);
            }
            if reading.pending.is_empty() && unresolved.is_empty() {
                return;
            } else if reading.pending.is_empty() {
                for (call, is_rule) in std::mem::take(&mut unresolved) {
                    self.foreign_call(reading, &call, is_rule);
                }
                continue;
            }
            for (call, is_rule) in std::mem::take(&mut reading.pending) {
                if !self.own_call(reading, &call, is_rule) {
                    unresolved.push((call, is_rule));
                }
            }
        }
    }
}
