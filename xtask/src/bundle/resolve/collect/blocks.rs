//! `const _: () = { .. };`, in which macros and derives like to put their impls.

use super::{Collector, Position};
use crate::bundle::resolve::Macros;
use crate::bundle::resolve::item::Kind;
use crate::bundle::syntax::{Node, SyntaxKind};
use std::iter::successors;

impl<'a> Collector<'a> {
    /// `node` is such a constant, or a statement within one that is a block.
    pub(super) fn block(&mut self, node: Node<'a>, position: Position) {
        let parent = self.add(Kind::Block, node, position);
        let statements = core(node).filter(|core| core.kind() == SyntaxKind::STMT_LIST);
        if let Some(statements) = statements {
            let site = self.index.enter_block(position.site);
            self.list(
                statements,
                Position {
                    parent,
                    site,
                    is_in_block: true,
                    ..position
                },
            );
        }
    }

    pub(super) fn statement(&mut self, node: Node<'a>, position: Position) -> Macros {
        match core(node).map(Node::kind) {
            Some(SyntaxKind::MACRO_CALL) => return self.macro_call(node, position),
            Some(SyntaxKind::STMT_LIST) => self.block(node, position),
            _ => _ = self.add(Kind::Statement, node, position),
        }
        position.site.macros
    }
}

/// The macro call or the list of statements that a statement or a constant's value amounts to.
fn core(node: Node) -> Option<Node> {
    use SyntaxKind::*;
    let is_wrapper =
        |node: &Node| matches!(node.kind(), BLOCK_EXPR | CONST | EXPR_STMT | MACRO_EXPR);
    successors(Some(node), |node| node.children().last()).find(|node| !is_wrapper(node))
}
