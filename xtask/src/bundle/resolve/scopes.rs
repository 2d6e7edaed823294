//! The index's crates, scopes and items, and the plain questions about them.

use super::item::{Item, Kind};
use super::{ByName, Index, ItemId, Macros, Namespace, ScopeId, Site};
use crate::bundle::ids::{CrateId, Id};
use crate::bundle::load::{Conditions, Role};
use crate::bundle::macros::Macro;
use crate::bundle::record::Unit;
use crate::bundle::syntax::{SyntaxKind, Token, TokenId};
use rustc_hash::FxHashMap;
use std::iter::successors;

/// What stands behind a name that a module sees without importing it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Provider {
    Crate(CrateId),
    /// A crate that the judge's compiler has, by its real name.
    Foreign(&'static str),
    /// An exported macro, by the token that names it in its definition.
    Macro(TokenId),
    /// What a crate imported under this name, as seen through `#[macro_use]`.
    Reexport(CrateId, &'static str),
    /// The standard `module_path!`, whose value would change.
    ModulePath,
}

pub struct CrateNames<'a> {
    pub name: &'static str,
    pub unit: &'a Unit,
    pub role: Role,
    pub conditions: &'a Conditions<'a>,
    pub externs: FxHashMap<&'static str, Provider>,

    pub macro_crates: Vec<MacroCrate>,
    /// The macros in textual scope at the end of the crate's root.
    pub macros: Macros,
    /// Macros made by expansions that had to wait for imports, and so missed their place in
    /// the textual order.
    pub late_macros: Vec<ItemId>,
}

/// A `#[macro_use] extern crate`.
pub struct MacroCrate {
    pub provider: Provider,
    /// The macros that the attribute lists, if not all.
    pub listed: Vec<&'static str>,
    /// The crate's name, if only the judge's compiler can tell that the declaration applies.
    pub undecided: Option<Token>,
}

pub struct Scope {
    pub krate: CrateId,
    pub parent: Option<ScopeId>,
    /// `None` for a block, which also sees its parent's names.
    pub owner: Option<ItemId>,
    pub closing_brace: TokenId,
    pub names: FxHashMap<&'static str, Vec<Binding>>,
    pub globs: Vec<Binding>,
    /// The bindings that may be traits, which matter even when nothing names them.
    pub maybe_traits: Vec<Binding>,
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub item: ItemId,
    pub namespaces: &'static [Namespace],
    /// The module that the name is visible within; `None` for `pub`.
    pub within: Option<ScopeId>,
}

impl<'a> Index<'a> {
    pub fn items(&self) -> impl Iterator<Item = (ItemId, &Item<'a>)> {
        ItemId::enumerate(&self.items)
    }

    /// The id that the next item will get.
    pub fn next_item(&self) -> ItemId {
        ItemId::new(self.items.len())
    }

    /// The ids from `first` on.
    pub fn items_from(&self, first: ItemId) -> impl Iterator<Item = ItemId> + use<> {
        ItemId::up_to(self.items.len()).skip(first.position())
    }

    pub fn add_item(&mut self, item: Item<'a>) -> ItemId {
        let id = self.next_item();
        item.parent
            .into_iter()
            .for_each(|parent| self.children[parent].push(id));
        self.children.push(Vec::new());
        self.items.push(item);
        id
    }

    /// The item, then each one around it.
    pub fn ancestors(&self, item: ItemId) -> impl Iterator<Item = ItemId> {
        successors(Some(item), |&item| self.items[item].parent)
    }

    /// The items directly within another, in the order of their tokens.
    pub fn children(&self, parent: ItemId) -> &[ItemId] {
        &self.children[parent]
    }

    /// The members of an impl or a trait, wherever macros wrote them.
    pub fn members(&self, container: ItemId) -> Vec<ItemId> {
        let children = self.children(container).iter();
        let members = children.flat_map(|&child| match self.items[child].kind {
            Kind::Expanded(_) => self.members(child),
            _ => vec![child],
        });
        members.collect()
    }

    /// The items of one sort, by name.
    pub fn by_name(&self, is_wanted: impl Fn(&Item) -> bool) -> ByName {
        let mut named = FxHashMap::<_, Vec<_>>::default();
        for (id, item) in self.items().filter(|(_, item)| is_wanted(item)) {
            named.entry(item.bound_name()).or_default().push(id);
        }
        named
    }

    pub fn macro_at(&self, definition: ItemId) -> Option<&'a Macro<'a>> {
        self.macros.get(&definition).copied()
    }

    /// The name of the module in which an item stands, or of its crate.
    pub fn module_name(&self, item: ItemId) -> &'static str {
        let module = &self.scopes[self.module_of(self.items[item].site.scope)];
        match (module.parent, module.owner) {
            (Some(_), Some(owner)) => self.items[owner].name(),
            _ => self.crates[module.krate].name,
        }
    }

    pub fn add_scope(
        &mut self,
        krate: CrateId,
        parent: Option<ScopeId>,
        owner: Option<ItemId>,
        closing_brace: TokenId,
    ) -> ScopeId {
        self.scopes.push(Scope {
            krate,
            parent,
            owner,
            closing_brace,
            names: FxHashMap::default(),
            globs: Vec::new(),
            maybe_traits: Vec::new(),
        });
        ScopeId::new(self.scopes.len() - 1)
    }

    /// Opens a block within the scope of `site`.
    pub fn enter_block(&mut self, site: Site) -> Site {
        let outer = &self.scopes[site.scope];
        let scope = self.add_scope(outer.krate, Some(site.scope), None, outer.closing_brace);
        Site { scope, ..site }
    }

    pub fn bind(&mut self, scope: ScopeId, name: &'static str, binding: Binding) {
        let scope = &mut self.scopes[scope];
        match (&self.items[binding.item].kind, name) {
            (_, "*") => return scope.globs.push(binding),
            _ if self.items[binding.item].node.kind() == SyntaxKind::EXTERN_CRATE => {}
            (Kind::Trait | Kind::Import(_), _) => scope.maybe_traits.push(binding),
            _ => {}
        }
        if name != "_" {
            scope.names.entry(name).or_default().push(binding);
        }
    }

    /// All of a crate's tokens.
    pub fn tokens(&self, krate: CrateId) -> &'a [Token] {
        self.items[ItemId::root(krate)].node.tokens()
    }

    pub fn crate_of(&self, item: ItemId) -> CrateId {
        self.scopes[self.items[item].site.scope].krate
    }

    /// The scope itself, then each one around it.
    pub fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// The module that a scope is, or is a block of.
    pub fn module_of(&self, scope: ScopeId) -> ScopeId {
        let module = self
            .enclosing(scope)
            .find(|&scope| self.scopes[scope].owner.is_some());
        module.unwrap_or(scope)
    }

    pub fn parent_module(&self, module: ScopeId) -> Option<ScopeId> {
        Some(self.module_of(self.scopes[module].parent?))
    }

    /// The blocks that a scope is or lies in, up to its module.
    pub fn blocks(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        self.enclosing(scope)
            .take_while(|&scope| self.scopes[scope].owner.is_none())
    }
}
