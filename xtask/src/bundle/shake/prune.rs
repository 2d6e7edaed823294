//! Cuts the items that were not reached out of each crate's tokens.

use super::arms::Unused;
use super::inference::Facts;
use super::rules::Fact;
use crate::bundle::ids::Id;
use crate::bundle::names::{Index, ItemId, Kind};
use crate::bundle::record::{CrateId, SOLVER};
use crate::bundle::syntax::{Edits, Node, SyntaxKind, Token, TokenId, Tokens, made};
use rustc_hash::FxHashSet;

/// What is left of each crate; `None` if nothing is.
pub fn prune(index: &Index, facts: &Facts, unused: &Unused) -> Vec<Option<Vec<Token>>> {
    let mut edits: Vec<Edits> = index.crates.iter().map(|_| Edits::default()).collect();
    unused
        .0
        .iter()
        .for_each(|(krate, range)| edits[*krate].remove(range.clone()));
    let (mut uses, mut live_leaves) = (Vec::new(), FxHashSet::default());
    for (id, item) in index.items() {
        if let (Kind::Import(import), true) = (&item.kind, facts.is_live(id)) {
            live_leaves.insert(import.end);
        }
        if let Some([first, last]) = item.template {
            if !facts.holds(Fact::Template(first)) {
                edits[first.krate].remove(first.index as usize..last.index as usize + 1);
            }
            continue;
        } else if item.is_pinned || !item.parent.is_some_and(|parent| facts.is_live(parent)) {
            continue;
        }
        match &item.kind {
            Kind::Export(_) | Kind::LocalImport(_) => {}
            Kind::Import(_) if item.node.kind() == SyntaxKind::USE => {
                uses.push((index.crate_of(id), item.node))
            }
            _ if !facts.is_live(id) => edits[index.crate_of(id)].remove(item.node.range()),
            _ => {}
        }
    }
    uses.dedup_by_key(|(krate, node)| (*krate, node.range()));
    for (krate, node) in uses {
        match krate == SOLVER
            && !node
                .tokens()
                .iter()
                .any(|token| live_leaves.contains(&token.id))
        {
            // The solver keeps even the comments above it.
            true => edits[krate].replace(node.range(), Vec::new()),
            false => prune_imports(node, &live_leaves, &mut edits[krate]),
        }
    }
    let crates = CrateId::enumerate(edits);
    crates
        .map(|(root, edits)| {
            facts
                .is_live(ItemId::root(root))
                .then(|| edits.apply(index.tokens(root)))
        })
        .collect()
}

fn prune_imports(node: Node, live_leaves: &FxHashSet<TokenId>, edits: &mut Edits) {
    let is_live = |node: &Node| {
        node.tokens()
            .iter()
            .any(|token| live_leaves.contains(&token.id))
    };
    if !is_live(&node) {
        return edits.remove(node.range_with_comma());
    }
    let branches = node.children().filter(|child| {
        matches!(
            child.kind(),
            SyntaxKind::USE_TREE | SyntaxKind::USE_TREE_LIST
        )
    });
    let kept: Vec<_> = node.children().filter(is_live).collect();
    if let (SyntaxKind::USE_TREE_LIST, Some(last)) = (node.kind(), kept.last()) {
        // `a::{b}` reads better as `a::b`, and `{b, c, }` as `{b, c}`.
        let is_single = kept.len() == 1 && !matches!(last.tokens().text_at(0), "self" | "::");
        let close = node.range().end - 1;
        if is_single {
            edits.remove(node.range().start..last.range().start);
            edits.remove(last.range().end..close + 1);
        } else if node.children().last().is_some_and(|end| !is_live(&end)) {
            edits.replace(last.range().end..close + 1, made("}"));
        }
    }
    branches.for_each(|branch| prune_imports(branch, live_leaves, edits));
}
