//! Joins each module's imports into one tree.
//!
//! ```text
//! use std::fmt::Debug; use std::io::Read;   ->   use std::{fmt::Debug,io::Read};
//! ```

use crate::bundle::syntax::{
    Edits, Node, SyntaxKind, T, Token, Tokens, TopEntryPoint, Tree, synthetic,
};

pub fn merge(tokens: &[Token]) -> Vec<Token> {
    let (tree, mut edits) = (
        Tree::parse(tokens, TopEntryPoint::MacroItems),
        Edits::default(),
    );
    for module in tree
        .nodes()
        .filter(|node| node.kind() == SyntaxKind::ITEM_LIST)
    {
        let imports = module.children().filter_map(Import::movable);
        for group in grouped(imports, |import| Some(import.visibility.spelling())) {
            let paths: Vec<_> = group
                .iter()
                .flat_map(|import| &import.paths)
                .map(Vec::as_slice)
                .collect();
            edits.replace(group[0].tree.range(), joined(&paths));
            group
                .iter()
                .skip(1)
                .for_each(|import| edits.remove(import.item.range()));
        }
    }
    edits.apply(tokens)
}

struct Import<'a> {
    item: Node<'a>,
    visibility: &'a [Token],
    tree: Node<'a>,
    /// A path for each name that the import binds, without braces.
    paths: Vec<Vec<Token>>,
}

impl<'a> Import<'a> {
    fn movable(item: Node<'a>) -> Option<Self> {
        let tree = item.child(SyntaxKind::USE_TREE)?;
        let paths = paths(&[], tree.tokens());
        // A bare name may be a macro's, which is in scope only below its definition.
        let is_movable =
            item.attributes().next().is_none() && paths.iter().all(|path| path.has("::"));
        is_movable.then(|| Self {
            item,
            visibility: item.child(SyntaxKind::VISIBILITY).map_or(&[], Node::tokens),
            tree,
            paths,
        })
    }
}

fn paths(prefix: &[Token], tree: &[Token]) -> Vec<Vec<Token>> {
    let Some(open) = tree.iter().position(|token| token.kind == T!['{']) else {
        return vec![[prefix, tree].concat()];
    };
    let prefix = [prefix, &tree[..open]].concat();
    let branches = tree[tree.inside(open)].comma_separated();
    branches
        .iter()
        .flat_map(|branch| paths(&prefix, branch))
        .collect()
}

/// One tree with all of `paths`.
fn joined(paths: &[&[Token]]) -> Vec<Token> {
    // A path's first segment with the `::` after it, if more follows.
    let head = |path: &[Token]| Some((1..path.len()).find(|&at| path.is(at, "::"))? + 1);
    let groups = grouped(paths.iter().copied(), |path| {
        Some(path[..head(path)?].spelling())
    });
    let branches = groups.iter().map(|group| match head(group[0]) {
        Some(length) => {
            let tails: Vec<_> = group.iter().map(|path| &path[length..]).collect();
            [&group[0][..length], &joined(&tails)].concat()
        }
        None => group[0].to_vec(),
    });
    let branches: Vec<_> = branches.collect();
    match &branches[..] {
        [only] if !only.is(0, "self") || only.is(1, "::") => only.clone(),
        _ => [
            synthetic("{"),
            branches.join(&synthetic(",")[0]),
            synthetic("}"),
        ]
        .concat(),
    }
}

/// The entries that share a key, in the order of their first ones. One without a key stays alone.
fn grouped<T, K: PartialEq>(
    entries: impl Iterator<Item = T>,
    key: impl Fn(&T) -> Option<K>,
) -> Vec<Vec<T>> {
    let (mut keys, mut groups) = (Vec::new(), Vec::<Vec<T>>::new());
    for entry in entries {
        let own = key(&entry);
        match own
            .as_ref()
            .and_then(|_| keys.iter().position(|known| *known == own))
        {
            Some(position) => groups[position].push(entry),
            None => {
                keys.push(own);
                groups.push(vec![entry]);
            }
        }
    }
    groups
}
