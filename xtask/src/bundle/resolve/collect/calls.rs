//! Macro calls that stand for items. They are expanded to see what they declare.

use super::{Collector, Position};
use crate::bundle::ids::CrateId;
use crate::bundle::macros::unwrap_fragments;
use crate::bundle::resolve::item::{Expansion, Item, Kind, Output};
use crate::bundle::resolve::macros::is_standard_macro;
use crate::bundle::resolve::paths::Path;
use crate::bundle::resolve::scopes::Binding;
use crate::bundle::resolve::{ItemId, Macros, Namespace};
use crate::bundle::syntax::{Node, Tokens, TopEntryPoint, Tree};
use std::rc::Rc;

impl<'a> Collector<'a> {
    /// Expands the calls that need imports to resolve, which may bring more imports and calls.
    pub(super) fn expand_waiting(&mut self, id: CrateId, first_item: ItemId) {
        loop {
            self.index.resolve_globs(first_item);
            let known = self.index.next_item();
            for (call, path, position) in std::mem::take(&mut self.waiting) {
                let found = self.index.resolve(position.site, &path, Namespace::Macro);
                let macros: Vec<_> = found.own_targets().collect();
                if macros.is_empty() {
                    self.waiting.push((call, path, position));
                    continue;
                }
                let last = self.expand(call, path, &macros, position);
                let late = last.iter().copied().take_while(|&made| made >= known);
                let late: Vec<_> = late.collect();
                self.index.crates[id].late_macros.extend(late);
            }
            if self.index.next_item() == known {
                break;
            }
        }
        for (call, _, position) in std::mem::take(&mut self.waiting) {
            let written = self.index.items[call].call();
            // `assert!` and its like declare nothing.
            let is_standard = written.is_some_and(|call| is_standard_macro(call.name.text));
            match position.is_in_block && is_standard {
                true => self.index.items[call].kind = Kind::Statement,
                false => self.declare_opaque(call),
            }
        }
    }

    pub(super) fn macro_call(&mut self, node: Node<'a>, position: Position) -> Macros {
        let call = self.add(Kind::Opaque, node, position);
        let written = self.index.items[call].call();
        let path = Path::new(written.map_or(&[][..], |call| call.path));
        let textual = self.index.resolve_textually(position.site, &path);
        if textual.is_empty() {
            self.waiting.push((call, path, position));
            return position.site.macros;
        }
        self.expand(call, path, &textual, position)
    }

    /// There are several `macros` when the judge's compiler is to choose among them.
    fn expand(
        &mut self,
        call: ItemId,
        path: Path,
        macros: &[ItemId],
        mut position: Position,
    ) -> Macros {
        let outputs = macros
            .iter()
            .map(|&definition| self.output(call, definition, position));
        let outputs: Option<Vec<_>> = outputs.collect();
        let Some(outputs) = outputs else {
            self.declare_opaque(call);
            return position.site.macros;
        };
        position.is_conditional |= outputs.len() > 1;
        for output in &outputs {
            let inside = Position {
                parent: call,
                written_by: Some(output.definition),
                depth: position.depth + 1,
                ..position
            };
            position.site.macros = self.list(output.root, inside);
        }
        self.index.items[call].kind = Kind::Expanded(Rc::new(Expansion { path, outputs }));
        position.site.macros
    }

    fn output(
        &mut self,
        call: ItemId,
        definition: ItemId,
        position: Position,
    ) -> Option<Output<'a>> {
        let arguments = self.index.items[call].call()?.arguments;
        let called = self.index.macro_at(definition)?;
        let (rule, tokens) = self.expander.expand(called, arguments, position.depth)?;
        let entry = match position.is_in_block {
            true => || TopEntryPoint::MacroStmts,
            false => || TopEntryPoint::MacroItems,
        };
        let krate = &self.index.crates[self.index.crate_of(call)];
        let written = unwrap_fragments(&tokens, false);
        let length = written.len();
        let tokens = krate.conditions.apply(written, entry, krate.role);
        let tree = Box::leak(Box::new(Tree::parse(tokens.leak(), entry())));
        tree.error.is_none().then(|| Output {
            definition,
            rule,
            root: tree.root(),
            switched_off: length.saturating_sub(tree.tokens.len()),
        })
    }

    /// Declares each word in a call that cannot be expanded, since the call may declare any of them.
    fn declare_opaque(&mut self, call: ItemId) {
        self.index.items[call].is_conditional = true;
        let Item { node, site, .. } = self.index.items[call];
        let tokens = node.tokens();
        let written = self.index.items[call].call();
        let is_statics = written.is_some_and(|call| call.is_standard("thread_local"));
        if is_statics {
            self.index.items[call].kind = Kind::Value;
        }
        for (at, token) in tokens
            .iter()
            .enumerate()
            .filter(|(_, token)| token.is_identifier())
        {
            let externs = &self.index.crates[self.index.crate_of(call)].externs;
            if !externs.contains_key(token.name()) && (!is_statics || tokens.before(at) == "static")
            {
                let binding = Binding {
                    item: call,
                    namespaces: &[Namespace::Type, Namespace::Value],
                    within: None,
                };
                self.index.bind(site.scope, token.name(), binding);
            }
        }
    }
}
