//! Macro calls that stand for items. They are expanded to see what they declare, though the
//! bundle keeps them as they were written.

use super::{Collector, Position};
use crate::bundle::load::Role;
use crate::bundle::names::index::{Binding, Item, ItemId, Kind, Namespace};
use crate::bundle::names::lookup::Target;
use crate::bundle::names::paths::Path;
use crate::bundle::record::CrateId;
use crate::bundle::syntax::macro_rules::{Rules, unwrap_fragments};
use crate::bundle::syntax::{Node, SyntaxKind, TokenId, Tokens, TopEntryPoint, Tree};

/// Past these a call counts as opaque, and so stays with all that it mentions.
const DEPTH_LIMIT: usize = 1_024;
pub const TOKEN_BUDGET: usize = 20_000_000;

impl<'a> Collector<'a> {
    /// Expands the calls that need imports to resolve, which may bring more imports and calls.
    pub(super) fn expand_waiting(&mut self, id: CrateId, first_item: ItemId) {
        loop {
            self.index.resolve_globs(first_item);
            let known = self.index.next_item();
            for (call, path, position) in std::mem::take(&mut self.waiting) {
                let macros = self
                    .index
                    .resolve(position.vantage, &path, Namespace::Macro)
                    .targets;
                if macros.iter().all(|&target| target == Target::Foreign) {
                    self.waiting.push((call, path, position));
                    continue;
                }
                let last = self.expand(call, path, &macros, position);
                let late = self
                    .index
                    .textual_macros(last)
                    .take_while(|&made| made >= known);
                let late: Vec<_> = late.collect();
                self.index.crates[id].late_macros.extend(late);
            }
            if self.index.next_item() == known {
                break;
            }
        }
        for (call, ..) in std::mem::take(&mut self.waiting) {
            self.declare_opaque(call);
        }
    }

    pub(super) fn macro_call(&mut self, node: Node<'a>, position: Position) -> Option<ItemId> {
        let call = self.add(Kind::Opaque(position.container), node, position);
        let path = Path::new(node.child(SyntaxKind::PATH).map_or(&[][..], Node::tokens));
        let textual = self.index.resolve_textually(position.vantage, &path);
        if textual.is_empty() {
            self.waiting.push((call, path, position));
            return position.vantage.last_macro;
        }
        let macros: Vec<_> = textual.into_iter().map(Target::Item).collect();
        self.expand(call, path, &macros, position)
    }

    /// There are several `macros` when the judge's compiler is to choose among them.
    fn expand(
        &mut self,
        call: ItemId,
        path: Path,
        macros: &[Target],
        mut position: Position,
    ) -> Option<ItemId> {
        let outputs = macros.iter().filter_map(|target| target.item());
        let outputs: Option<Vec<_>> = outputs
            .map(|definition| Some((definition, self.output(call, definition)?)))
            .collect();
        let Some(outputs) = outputs.filter(|_| position.depth < DEPTH_LIMIT) else {
            self.declare_opaque(call);
            return position.vantage.last_macro;
        };
        self.index.items[call].kind = Kind::Expanded(path);
        position.is_conditional |= outputs.len() > 1;
        for (definition, output) in outputs {
            let inside = Position {
                parent: call,
                is_pinned: true,
                expansion: Some((call, definition)),
                depth: position.depth + 1,
                ..position
            };
            position.vantage.last_macro = self.list(output, inside);
        }
        position.vantage.last_macro
    }

    fn output(&mut self, call: ItemId, definition: ItemId) -> Option<Node<'a>> {
        let written = self.index.items[definition].definition()?;
        let edition = self.crates[self.index.crate_of(definition)].unit.edition();
        let rules = self
            .rules
            .entry(definition)
            .or_insert_with(|| Rules::new(&written, edition));
        let arguments = self.index.items[call]
            .node
            .child(SyntaxKind::TOKEN_TREE)?
            .tokens();
        let tokens = rules.expand(arguments.get(1..arguments.len() - 1)?)?;
        self.budget = self.budget.checked_sub(tokens.len())?;
        let conditions = &self.crates[self.index.crate_of(call)].conditions;
        let tokens = conditions.apply(
            unwrap_fragments(&tokens, false),
            || TopEntryPoint::MacroItems,
            Role::Solver,
        );
        let tree = Box::leak(Box::new(Tree::parse(
            tokens.leak(),
            TopEntryPoint::MacroItems,
        )));
        tree.error.is_none().then(|| tree.root())
    }

    /// Where in its macro's rules `node` is written, if it could be cut from there.
    pub(super) fn template(
        &self,
        node: Node,
        call: ItemId,
        definition: ItemId,
    ) -> Option<[TokenId; 2]> {
        let ends = [node.tokens().first()?.id, node.tokens().last()?.id];
        let (call, item) = (&self.index.items[call], &self.index.items[definition]);
        // An exported macro may be copied, and one that a macro makes is not in the crate's text.
        let is_own_text = matches!(item.kind, Kind::Macro(None)) && !item.is_pinned;
        if !is_own_text || call.node.tokens().iter().any(|token| token.id == ends[0]) {
            return None;
        }
        item.definition()?.rules().find_map(|(_, body)| {
            let [first, last] =
                ends.map(|id| body.binary_search_by_key(&id, |token| token.id).ok());
            let range = first?..last? + 1;
            let is_whole = matches!(body.before(range.start), "" | "{" | "}" | ";")
                && body[range.start..]
                    .trees()
                    .any(|tree| range.start + tree.end == range.end);
            (is_whole && body.can_spare(range)).then_some(ends)
        })
    }

    /// Any word among its arguments may be a name that it declares.
    fn declare_opaque(&mut self, call: ItemId) {
        self.index.items[call].is_conditional = true;
        let Item { node, vantage, .. } = self.index.items[call];
        let tokens = node.tokens();
        let is_statics = tokens
            .macro_calls()
            .next()
            .is_some_and(|call| call.is_standard("thread_local"));
        if is_statics {
            self.index.items[call].kind = Kind::Value;
        }
        for (at, token) in tokens
            .iter()
            .enumerate()
            .filter(|(_, token)| token.is_identifier())
        {
            let is_crate = self.index.crates[self.index.crate_of(call)]
                .externs
                .contains_key(token.name());
            if !is_crate && (!is_statics || tokens.before(at) == "static") {
                let namespaces = &[Namespace::Type, Namespace::Value];
                self.index.bind(
                    vantage.scope,
                    token.name(),
                    Binding {
                        item: call,
                        namespaces,
                        within: None,
                    },
                );
            }
        }
    }
}
