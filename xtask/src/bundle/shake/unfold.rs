//! Chooses, for each macro call that stands for items, between the call and its output.
//!
//! ```text
//! width!(u8 u16 u32 u64);    ->    impl Width for u32 { .. }
//! ```
//!
//! A call stays as written in three cases:
//! - All of its output is needed, and the call with its macro is hardly longer than the output.
//! - The call with its macro is much shorter than the part of the output that is needed.
//! - The output could mean something else as plain text.

use super::facts::Fact;
use super::prune;
use super::walk::Walk;
use crate::bundle::macros::{Variables, unwrap_fragments};
use crate::bundle::resolve::{Expansion, Index, Item, ItemId, Kind, Output};
use crate::bundle::syntax::{
    Edits, MacroCall, Node, SyntaxKind, Token, Tokens, TopEntryPoint, Tree,
};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// Fewer tokens than these are no reason to write a call out.
const SLIGHT: usize = 100;
/// Keeping a call whole also keeps what its unused parts mention, so it has to save this many tokens.
const WORTHWHILE: usize = 600;

/// Marks as whole the calls that have to stay, and returns whether there were any new ones.
pub fn keep_calls(walk: &mut Walk) -> bool {
    let index = &walk.evidence.index;
    let is_open = |id| walk.facts.is_live(id) && !walk.facts.contains(Fact::Whole(id));
    let (mut staying, mut by_macro) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (id, item) in index.items().filter(|&(id, _)| is_open(id)) {
        let Kind::Expanded(expansion) = &item.kind else {
            continue;
        };
        let is_whole = |call: ItemId| !has_fragments(&index.items[call]) && is_intact(walk, call);
        let outer = enclosing_call(walk, id);
        if !can_write_out(walk, id, expansion) {
            staying.push(id);
        } else if outer.is_none_or(|outer| is_whole(id) && !is_intact(walk, outer)) {
            by_macro
                .entry((is_whole(id), expansion.outputs[0].definition))
                .or_default()
                .push(id);
        }
    }
    staying.extend(
        (index.items().filter(|(_, item)| item.written_by.is_some()))
            .flat_map(|(id, _)| walk.kept_parts(id))
            .filter(|&source| index.references(source).needs_fragments)
            .filter_map(|source| enclosing_call(walk, source.item))
            .filter(|&call| is_open(call)),
    );
    // Fragments that another macro has passed on cannot be written down as arguments.
    for call in &mut staying {
        while let Some(outer) =
            enclosing_call(walk, *call).filter(|_| has_fragments(&index.items[*call]))
        {
            *call = outer;
        }
    }
    if staying.is_empty() {
        staying.extend(by_macro.into_iter().flat_map(|((is_whole, _), calls)| {
            let (as_written, written_out) = lengths(walk, &calls);
            let stays = match is_whole {
                true => as_written < written_out + SLIGHT,
                false => 2 * as_written + WORTHWHILE < written_out,
            };
            calls.into_iter().filter(move |_| stays)
        }));
    }
    staying.sort_unstable();
    staying
        .iter()
        .for_each(|&call| walk.facts.learn(Fact::Whole(call)));
    !staying.is_empty()
}

fn has_fragments(call: &Item) -> bool {
    call.node.tokens().iter().any(Token::is_invisible)
}

/// The innermost call that wrote an item.
pub fn enclosing_call(walk: &Walk, item: ItemId) -> Option<ItemId> {
    let mut around = walk.index.ancestors(item).skip(1);
    around.find(|&it| matches!(walk.index.items[it].kind, Kind::Expanded(_)))
}

/// Whether nothing of an item would be cut.
fn is_intact(walk: &Walk, id: ItemId) -> bool {
    let (index, item) = (&walk.evidence.index, &walk.evidence.index.items[id]);
    let is_kept = match &item.kind {
        Kind::Expanded(expansion) => expansion
            .outputs
            .iter()
            .all(|output| output.switched_off < SLIGHT),
        _ => walk.facts.is_live(id) && (item.body().is_none() || walk.facts.has_body(id)),
    };
    is_kept
        && index
            .children(id)
            .iter()
            .all(|&child| is_intact(walk, child))
}

/// Whether what is left of a call's output means the same as plain text.
fn can_write_out(walk: &Walk, id: ItemId, expansion: &Expansion) -> bool {
    let (Some(call), [output]) = (walk.index.items[id].call(), &expansion.outputs[..]) else {
        return false;
    };
    // `stringify!` spells a fragment in its own way.
    let is_respelt = |inner: MacroCall| {
        inner.name.text == "stringify"
            && inner.arguments.iter().any(Token::is_invisible)
            && unwrap_fragments(inner.arguments, true).len() > 1
    };
    !output.root.tokens().macro_calls().any(is_respelt) && !needs_hygiene(walk, id, &call, output)
}

/// Whether a variable of the macro could meet one of the caller's, once both are plain text.
fn needs_hygiene(walk: &Walk, id: ItemId, call: &MacroCall, output: &Output) -> bool {
    let is_variable = |token: &&Token| {
        !token.text.starts_with(char::is_uppercase)
            && (token.is_identifier() || token.kind == SyntaxKind::LIFETIME_IDENT)
    };
    let passed = FxHashSet::from_iter(call.arguments.iter().map(|token| token.id));
    // A macro that calls itself may declare one variable twice over.
    let declares_passed = |[keyword, name]: &[Token; 2]| {
        matches!(keyword.text, "let" | "mut" | "|" | "for")
            && is_variable(&name)
            && passed.contains(&name.id)
    };
    if rule(walk.index, output)
        .1
        .array_windows()
        .any(declares_passed)
    {
        return true;
    }
    let names = FxHashSet::from_iter(call.arguments.iter().filter(is_variable).map(Token::name));
    let may_meet = |token: &Token| match token.kind {
        SyntaxKind::STRING => token.text.contains('{'),
        _ => is_variable(&token) && !passed.contains(&token.id) && names.contains(token.name()),
    };
    if !output.root.tokens().iter().any(may_meet) {
        return false;
    }
    let tokens = prune::output(walk, id);
    let tree = Tree::parse(&tokens, TopEntryPoint::MacroStmts);
    // A variable does not reach beyond its function.
    let is_code = |node: &Node| {
        matches!(
            node.kind(),
            SyntaxKind::FN | SyntaxKind::CONST | SyntaxKind::STATIC
        )
    };
    tree.nodes()
        .filter(is_code)
        .map(Node::tokens)
        .any(|tokens| {
            let (mut variables, mut renamings) = (Variables::new(String::new()), Edits::default());
            let is_private = |at: usize| !passed.contains(&tokens[at].id);
            variables.separate(tokens, is_private, &[], &mut renamings);
            !renamings.is_empty()
        })
}

/// How many tokens some calls of one macro take with the rules that they need, and written out.
fn lengths(walk: &Walk, calls: &[ItemId]) -> (usize, usize) {
    let index = &walk.evidence.index;
    let written_out = calls
        .iter()
        .map(|&call| prune::output(walk, call).len())
        .sum();
    let mut as_written = calls
        .iter()
        .map(|&call| index.items[call].node.tokens().len())
        .sum();
    let (mut counted, mut pending) = (FxHashSet::default(), calls.to_vec());
    while let Some(item) = pending.pop() {
        pending.extend(index.children(item));
        let Kind::Expanded(expansion) = &index.items[item].kind else {
            continue;
        };
        for output in expansion
            .outputs
            .iter()
            .filter(|output| counted.insert((output.definition, output.rule)))
        {
            let (matcher, transcriber) = rule(index, output);
            as_written += matcher.len() + transcriber.len();
        }
    }
    (as_written, written_out)
}

/// The matcher and the transcriber that an output came from.
fn rule<'a>(index: &Index<'a>, output: &Output) -> (&'a [Token], &'a [Token]) {
    let definition = index.items[output.definition].definition();
    definition
        .and_then(|written| written.rules().nth(output.rule))
        .unwrap_or_default()
}
