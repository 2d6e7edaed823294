//! Builds the [`Index`] from the crates' syntax trees.

mod blocks;
mod calls;

use super::item::{Item, Kind};
use super::scopes::{Binding, CrateNames, MacroCrate, Provider};
use super::{Index, ItemId, Macros, Namespace, ScopeId, Site};
use crate::bundle::ids::{CrateId, Id, SOLVER};

use super::paths::{Import, Path, imports};
use super::standard::BUILT_IN_DERIVES;
use crate::bundle::load::{Crate, Role};
use crate::bundle::macros::{Expander, Macro};
use crate::bundle::syntax::{Module, Node, SyntaxKind, Token, TokenId, Tokens, Tree};
use std::rc::Rc;

pub fn index<'a>(crates: &'a [Crate], trees: &'a [Tree]) -> Index<'a> {
    let mut collector = Collector {
        index: Index::default(),
        crates,
        waiting: Vec::new(),
        expander: Expander::default(),
    };
    for (id, tree) in CrateId::enumerate(trees) {
        collector.declare_crate(id, tree);
    }
    collector.collect_crate(SOLVER, &mut vec![false; crates.len()]);
    collector.index
}

struct Collector<'a> {
    index: Index<'a>,
    crates: &'a [Crate<'a>],
    /// Macro calls that resolve only once the crate's imports are known.
    waiting: Vec<(ItemId, Path, Position)>,
    expander: Expander,
}

/// Where the next item stands.
#[derive(Clone, Copy)]
struct Position {
    parent: ItemId,
    /// The impl or trait that the items are members of.
    container: Option<ItemId>,
    site: Site,
    /// Whether the items are statements of a `const _`.
    is_in_block: bool,
    /// Whether a `cfg` within the module applies, and whether one on a module around does.
    is_conditional: bool,
    is_in_conditional: bool,
    written_by: Option<ItemId>,
    /// The number of macro calls around.
    depth: usize,
}

impl<'a> Collector<'a> {
    fn declare_crate(&mut self, id: CrateId, tree: &'a Tree) {
        let provider = |dependency: CrateId| match &self.crates[dependency] {
            krate if krate.role == Role::Provided => {
                Provider::Foreign(krate.unit.record.name.clone().leak())
            }
            _ => Provider::Crate(dependency),
        };
        let dependencies = self.crates[id].unit.dependencies.iter();
        let externs =
            dependencies.map(|(name, &dependency)| (&*name.clone().leak(), provider(dependency)));
        let built_in = ["std", "core"].map(|name| (name, Provider::Foreign(name)));
        self.index.crates.push(CrateNames {
            name: self.crates[id].unit.record.name.clone().leak(),
            role: self.crates[id].role,
            unit: self.crates[id].unit,
            conditions: &self.crates[id].conditions,
            externs: built_in.into_iter().chain(externs).collect(),
            macro_crates: Vec::new(),
            macros: Macros::EMPTY,
            late_macros: Vec::new(),
        });
        let node = tree.root().children().next().unwrap_or(tree.root());
        self.index
            .add_scope(id, None, Some(ItemId::root(id)), closing_brace(node));
        self.index.add_item(Item {
            kind: Kind::Module(ScopeId::root(id)),
            node,
            parent: None,
            site: Site {
                scope: ScopeId::root(id),
                macros: Macros::EMPTY,
            },
            container: None,
            written_by: None,
            is_conditional: false,
        });
    }

    /// Dependencies come first, so that their macros are ready.
    fn collect_crate(&mut self, id: CrateId, is_done: &mut [bool]) {
        if std::mem::replace(&mut is_done[id], true) {
            return;
        }
        for &dependency in self.crates[id].unit.dependencies.values() {
            self.collect_crate(dependency, is_done);
        }
        let (root, first_item) = (
            self.index.items[ItemId::root(id)].clone(),
            self.index.next_item(),
        );
        let position = Position {
            parent: ItemId::root(id),
            container: None,
            site: root.site,
            is_in_block: false,
            is_conditional: false,
            is_in_conditional: false,
            written_by: None,
            depth: 0,
        };
        self.expander = Expander::default();
        self.index.crates[id].macros = self.body(root.node, position);
        self.expand_waiting(id, first_item);
        self.index.resolved_imports.get_mut().clear();
    }

    /// Collects the items in a node's braces, and returns the macros in scope after them.
    fn body(&mut self, node: Node<'a>, position: Position) -> Macros {
        use SyntaxKind::{ASSOC_ITEM_LIST, EXTERN_ITEM_LIST, ITEM_LIST};
        match node
            .children()
            .find(|list| matches!(list.kind(), ITEM_LIST | ASSOC_ITEM_LIST | EXTERN_ITEM_LIST))
        {
            Some(list) => self.list(list, position),
            None => position.site.macros,
        }
    }

    fn list(&mut self, list: Node<'a>, mut position: Position) -> Macros {
        for node in list.children() {
            let is_conditional = position.is_conditional
                || (node.tokens().attributes_from(0).chain(node.attributes()))
                    .any(|attribute| attribute.name().starts_with("cfg"));
            position.site.macros = self.item(
                node,
                Position {
                    is_conditional,
                    ..position
                },
            );
        }
        position.site.macros
    }

    fn item(&mut self, node: Node<'a>, position: Position) -> Macros {
        use Namespace::{Type, Value};
        use SyntaxKind::*;
        match (node.kind(), position.container) {
            (MODULE, _) => return self.module(node, position),
            (MACRO_RULES, _) => return self.macro_rules(node, position),
            (MACRO_CALL, _) => return self.macro_call(node, position),
            (FN | CONST | TYPE_ALIAS, Some(_)) => _ = self.add(Kind::Member, node, position),
            (CONST, _) if node.name().is_none() => self.block(node, position),
            (FN | CONST | STATIC, _) => _ = self.declare(Kind::Value, node, position, &[Value]),
            (TYPE_ALIAS, _) => _ = self.declare(Kind::Alias, node, position, &[Type]),
            (STRUCT | UNION, _) => {
                let is_record = node.child(RECORD_FIELD_LIST).is_some();
                let item = self.declare(
                    Kind::Type(None),
                    node,
                    position,
                    if is_record { &[Type] } else { &[Type, Value] },
                );
                self.derives(item, position);
            }
            (ENUM, _) => self.enumeration(node, position),
            (TRAIT, _) => self.members(Kind::Trait, node, position),
            (IMPL, _) => self.members(Kind::Impl, node, position),
            (EXTERN_BLOCK, _) => self.members(Kind::ExternBlock, node, position),
            (USE, _) => {
                let tree = node.child(USE_TREE).map_or(&[][..], Node::tokens);
                for import in imports(tree) {
                    self.import(import, node, position);
                }
            }
            (EXTERN_CRATE, _) => self.extern_crate(node, position),
            (ATTR, _) => {}
            _ if position.is_in_block && position.container.is_none() => {
                return self.statement(node, position);
            }
            _ => {}
        }
        position.site.macros
    }

    /// A trait, an impl or an `extern` block, and the items within it.
    fn members(&mut self, kind: Kind<'a>, node: Node<'a>, mut position: Position) {
        let is_container = !matches!(kind, Kind::ExternBlock);
        position.parent = match kind {
            Kind::Trait => self.declare(kind, node, position, &[Namespace::Type]),
            _ => self.add(kind, node, position),
        };
        position.container = is_container.then_some(position.parent);
        position.is_in_block = false;
        self.body(node, position);
    }

    fn add(&mut self, kind: Kind<'a>, node: Node<'a>, position: Position) -> ItemId {
        self.index.add_item(Item {
            kind,
            node,
            parent: Some(position.parent),
            site: position.site,
            container: position.container,
            written_by: position.written_by,
            is_conditional: position.is_conditional,
        })
    }

    fn declare(
        &mut self,
        kind: Kind<'a>,
        node: Node<'a>,
        position: Position,
        namespaces: &'static [Namespace],
    ) -> ItemId {
        let item = self.add(kind, node, position);
        self.bind(item, self.index.items[item].name(), namespaces);
        item
    }

    fn bind(&mut self, item: ItemId, name: &'static str, namespaces: &'static [Namespace]) {
        let Item { node, site, .. } = self.index.items[item];
        let within = self.visibility(node, site.scope);
        self.index.bind(
            site.scope,
            name,
            Binding {
                item,
                namespaces,
                within,
            },
        );
    }

    fn visibility(&self, node: Node, scope: ScopeId) -> Option<ScopeId> {
        let written = node
            .child(SyntaxKind::VISIBILITY)
            .map_or(&[][..], Node::tokens);
        let module = self.index.module_of(scope);
        match (written.len(), written.text_at(2)) {
            (1, _) => None,
            (0, _) | (_, "self") => Some(module),
            (_, "super") => self.index.parent_module(module).or(Some(module)),
            _ => Some(ScopeId::root(self.index.scopes[scope].krate)),
        }
    }

    fn inner_scope(&mut self, owner: ItemId) -> ScopeId {
        let Item { node, site, .. } = self.index.items[owner];
        self.index.add_scope(
            self.index.crate_of(owner),
            Some(site.scope),
            Some(owner),
            closing_brace(node),
        )
    }

    fn module(&mut self, node: Node<'a>, position: Position) -> Macros {
        let parent = self.declare(
            Kind::Module(ScopeId::new(self.index.scopes.len())),
            node,
            position,
            &[Namespace::Type],
        );
        let site = Site {
            scope: self.inner_scope(parent),
            ..position.site
        };
        // Within the module its own condition holds, though its macros outlast it.
        let is_in_conditional = position.is_in_conditional || position.is_conditional;
        let macros = self.body(
            node,
            Position {
                parent,
                site,
                is_conditional: false,
                is_in_block: false,
                is_in_conditional,
                ..position
            },
        );
        let keeps_macros = Module::whole(node.tokens()).is_some_and(|module| module.keeps_macros());
        if keeps_macros {
            macros
        } else {
            position.site.macros
        }
    }

    fn enumeration(&mut self, node: Node<'a>, position: Position) {
        let item = self.declare(
            Kind::Type(Some(ScopeId::new(self.index.scopes.len()))),
            node,
            position,
            &[Namespace::Type],
        );
        let scope = self.inner_scope(item);
        self.derives(item, position);
        let variants = node
            .child(SyntaxKind::VARIANT_LIST)
            .into_iter()
            .flat_map(Node::children);
        for name in variants.filter_map(Node::name) {
            let namespaces = &[Namespace::Type, Namespace::Value];
            self.index.bind(
                scope,
                name.name(),
                Binding {
                    item,
                    namespaces,
                    within: None,
                },
            );
        }
    }

    fn derives(&mut self, owner: ItemId, position: Position) {
        let attributes = self.index.items[owner].node.children();
        for node in attributes.filter(|child| child.kind() == SyntaxKind::ATTR) {
            let derive = node
                .tokens()
                .attribute_at(0)
                .filter(|attribute| attribute.name() == "derive");
            let traits = derive.map_or(Vec::new(), |derive| derive.arguments().comma_separated());
            if traits
                .iter()
                .all(|path| BUILT_IN_DERIVES.contains(&path.text_at(0)))
            {
                for path in traits {
                    self.add(
                        Kind::Derive(&path[0]),
                        node,
                        Position {
                            parent: owner,
                            ..position
                        },
                    );
                }
            }
        }
    }

    fn import(&mut self, import: Import, node: Node<'a>, position: Position) {
        let (name, namespaces) = (import.name, import.namespaces);
        let item = self.add(Kind::Import(Rc::new(import)), node, position);
        self.bind(item, name, namespaces);
    }

    fn extern_crate(&mut self, node: Node<'a>, position: Position) {
        let Some(real) = node
            .child(SyntaxKind::NAME_REF)
            .map(|name| &name.tokens()[0])
        else {
            return;
        };
        let rename = node
            .child(SyntaxKind::RENAME)
            .and_then(|rename| rename.tokens().last());
        let (name, krate) = (
            rename.unwrap_or(real).name(),
            self.index.scopes[position.site.scope].krate,
        );
        let names = &mut self.index.crates[krate];
        let provider = match real.name() {
            "self" => Provider::Crate(krate),
            // All that `alloc` offers is in `std` under the same paths.
            "alloc" => Provider::Foreign("std"),
            real => names
                .externs
                .get(real)
                .copied()
                .unwrap_or(Provider::Foreign(real)),
        };
        let undecided = position.is_conditional.then_some(*real);
        if position.site.scope == ScopeId::root(krate)
            && names
                .externs
                .insert(name, provider)
                .is_some_and(|other| other != provider)
        {
            self.index
                .undecided
                .set(self.index.undecided.get().or(undecided));
        }
        if let Some(attribute) = node
            .attributes()
            .find(|attribute| attribute.meta.has("macro_use"))
        {
            let listed = if attribute.name() == "macro_use" {
                attribute.arguments().spelling()
            } else {
                Vec::new()
            };
            self.index.crates[krate].macro_crates.push(MacroCrate {
                provider,
                listed,
                undecided,
            });
        }
        self.import(Import::of_crate(real, name), node, position);
    }

    fn macro_rules(&mut self, node: Node<'a>, mut position: Position) -> Macros {
        position.is_conditional |= position.is_in_conditional;
        let is_exported = node
            .attributes()
            .any(|attribute| attribute.meta.exports_macro());
        let export = is_exported.then_some(ItemId::new(self.index.items.len() + 1));
        let item = self.add(Kind::Macro(export), node, position);
        if let Some(definition) = self.index.items[item].definition() {
            let edition = self.index.crates[self.index.crate_of(item)].unit.edition();
            let parsed = Box::leak(Box::new(Macro::new(definition, edition)));
            self.index.macros.insert(item, parsed);
        }
        if is_exported {
            let root = self.index.crate_of(item);
            let export = self.add(
                Kind::Export(item),
                node,
                Position {
                    parent: ItemId::root(root),
                    ..position
                },
            );
            let binding = Binding {
                item: export,
                namespaces: &[Namespace::Macro],
                within: None,
            };
            self.index
                .bind(ScopeId::root(root), self.index.items[item].name(), binding);
        }
        let name = self.index.items[item].name();
        position
            .site
            .macros
            .with(name, item, position.is_conditional)
    }
}

fn closing_brace(node: Node) -> TokenId {
    node.tokens()
        .last()
        .map_or(TokenId::NONE, |token: &Token| token.id)
}
