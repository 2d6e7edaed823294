//! The program's items and scopes.

use super::lookup::Resolution;
use super::paths::{Import, Path};
use crate::bundle::ids::{Id, id};
use crate::bundle::load::{Conditions, Role};
use crate::bundle::record::CrateId;
use crate::bundle::syntax::macro_rules::Rules;
use crate::bundle::syntax::{
    Attribute, Edition, MacroCall, MacroDefinition, Node, SyntaxKind, Token, TokenId, Tokens,
};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::iter::successors;
use std::rc::Rc;

id!(ItemId);
id!(ScopeId);

impl ItemId {
    /// A crate's root module. The roots come first, in the crates' order.
    pub fn root(krate: CrateId) -> Self {
        Self::new(krate.position())
    }
}

impl ScopeId {
    pub fn root(krate: CrateId) -> Self {
        Self::new(krate.position())
    }
}

#[derive(Clone, Default)]
pub struct Index<'a> {
    pub items: Vec<Item<'a>>,
    pub scopes: Vec<Scope>,
    pub crates: Vec<CrateNames<'a>>,
    children: Vec<Vec<ItemId>>,
    pub(super) rules: FxHashMap<ItemId, Rc<Rules<'a>>>,
    /// What each explicit import resolves to in each namespace; `None` while that is worked out.
    pub resolved_imports: RefCell<FxHashMap<ItemId, Option<Rc<[Resolution; 3]>>>>,
    pub resolved_globs: FxHashMap<ItemId, Resolution>,
    /// An `extern crate` that competes for a name, under a condition that the judge decides.
    pub undecided: Cell<Option<Token>>,
}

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

#[derive(Clone)]
pub struct CrateNames<'a> {
    pub name: &'static str,
    pub role: Role,
    pub edition: Edition,
    pub conditions: &'a Conditions<'a>,
    pub externs: FxHashMap<&'static str, Provider>,

    pub macro_crates: Vec<MacroCrate>,
    /// The last macro in textual scope at the end of its root.
    pub last_macro: Option<ItemId>,
    /// Macros made by expansions that had to wait for imports, and so missed their place in
    /// the textual order.
    pub late_macros: Vec<ItemId>,
}

/// A `#[macro_use] extern crate`.
#[derive(Clone)]
pub struct MacroCrate {
    pub provider: Provider,
    /// The macros that it takes, if not all.
    pub listed: Vec<&'static str>,
    /// Its first token, if only the judge's compiler can tell that it applies.
    pub undecided: Option<Token>,
}

#[derive(Clone)]
pub struct Item<'a> {
    pub kind: Kind<'a>,
    pub node: Node<'a>,
    /// The module, impl, trait or macro call that holds it.
    pub parent: Option<ItemId>,
    pub vantage: Vantage,
    /// The impl or trait that it is a member of.
    pub container: Option<ItemId>,
    /// The macro whose output it is part of.
    pub written_by: Option<ItemId>,
    /// Whether only the judge's compiler can tell that it exists.
    pub is_conditional: bool,
}

#[derive(Clone)]
pub enum Kind<'a> {
    Module(ScopeId),
    /// One leaf of a `use`, or an `extern crate`.
    Import(Rc<Import>),
    /// An import inside a function or a macro's rules.
    LocalImport(Rc<Import>),
    /// A struct, a union, or an enum with the scope of its variants.
    Type(Option<ScopeId>),
    Alias,
    Trait,
    Impl,
    /// A function, constant or type of an impl or a trait.
    Member,
    /// One of the built-in traits in a `#[derive]` of its parent.
    Derive(&'a Token),
    /// A function, constant or static.
    Value,
    /// `const _`, or a block within one.
    Block,
    /// What stands in such a block and declares nothing.
    Statement,
    ExternBlock,
    /// `macro_rules!`, with the item that names it at the crate's root if it is exported.
    Macro(Option<ItemId>),
    Export(ItemId),
    /// A macro call whose output has been collected as its children.
    Expanded(Rc<Expansion<'a>>),
    /// A macro call that could not be expanded.
    Opaque,
}

pub struct Expansion<'a> {
    pub path: Path,
    /// There are several if the judge's compiler is to choose among macros.
    pub outputs: Vec<Output<'a>>,
}

pub struct Output<'a> {
    pub definition: ItemId,
    pub rule: usize,
    pub root: Node<'a>,
    /// How many tokens a `cfg` took out of it.
    pub switched_off: usize,
}

/// A place to resolve names from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Vantage {
    pub scope: ScopeId,
    /// The nearest macro in textual scope, whose own vantage leads to the one before.
    pub last_macro: Option<ItemId>,
}

#[derive(Clone)]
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
    /// The module that it is visible within; `None` for `pub`.
    pub within: Option<ScopeId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namespace {
    Type,
    Value,
    Macro,
}

impl Namespace {
    pub const ALL: [Self; 3] = [Self::Type, Self::Value, Self::Macro];
}

impl<'a> Item<'a> {
    pub fn name(&self) -> &'static str {
        self.node.name().map_or("", |name| name.name())
    }

    pub fn definition(&self) -> Option<MacroDefinition<'a>> {
        self.node.tokens().macro_definitions().next()
    }

    /// The macro call that it is.
    pub fn call(&self) -> Option<MacroCall<'a>> {
        let tokens = self.node.tokens();
        let start = tokens
            .attributes_from(0)
            .last()
            .map_or(0, |last| last.range.end);
        tokens[start..].macro_calls().next()
    }

    /// Its outer attributes, then the inner ones of a module.
    pub fn attributes(&self) -> impl Iterator<Item = Attribute<'a>> + use<'a> {
        let outer = self
            .node
            .tokens()
            .attributes_from(0)
            .filter(|attribute| !attribute.is_inner);
        outer.chain(
            self.node
                .attributes()
                .filter(|attribute| attribute.is_inner),
        )
    }

    pub fn is_function(&self) -> bool {
        self.node.kind() == SyntaxKind::FN && matches!(self.kind, Kind::Value | Kind::Member)
    }

    /// The block of a function.
    pub fn body(&self) -> Option<Node<'a>> {
        self.is_function()
            .then(|| self.node.child(SyntaxKind::BLOCK_EXPR))?
    }

    /// All its tokens but the body of a function, an impl or a trait.
    pub fn head(&self) -> &'a [Token] {
        let body = self
            .body()
            .or_else(|| self.node.child(SyntaxKind::ASSOC_ITEM_LIST));
        let tokens = self.node.tokens();
        &tokens[..tokens.len() - body.map_or(0, |body| body.tokens().len())]
    }

    /// Whether it is a function with this word before its `fn`.
    pub fn has_qualifier(&self, word: &str) -> bool {
        let mut qualifiers = self
            .node
            .tokens()
            .iter()
            .take_while(|token| token.text != "fn");
        self.is_function() && qualifiers.any(|token| token.text == word)
    }

    pub fn is_const_fn(&self) -> bool {
        self.has_qualifier("const")
    }

    /// What it imports, in a module or in a block.
    pub fn import(&self) -> Option<&Import> {
        match &self.kind {
            Kind::Import(import) | Kind::LocalImport(import) => Some(import),
            _ => None,
        }
    }

    /// The names that it holds, for a module or an enum.
    pub fn inner_scope(&self) -> Option<ScopeId> {
        match self.kind {
            Kind::Module(scope) | Kind::Type(Some(scope)) => Some(scope),
            _ => None,
        }
    }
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

    /// In the order of their tokens.
    pub fn children(&self, parent: ItemId) -> &[ItemId] {
        &self.children[parent]
    }

    /// Those of an impl or a trait, wherever macros wrote them.
    pub fn members(&self, container: ItemId) -> Vec<ItemId> {
        let children = self.children(container).iter();
        let members = children.flat_map(|&child| match self.items[child].kind {
            Kind::Expanded(_) => self.members(child),
            _ => vec![child],
        });
        members.collect()
    }

    pub fn members_named(&self, container: ItemId, name: &str) -> Vec<ItemId> {
        let mut members = self.members(container);
        members.retain(|&member| self.items[member].name() == name);
        members
    }

    /// The items of one sort, by name.
    pub fn by_name(
        &self,
        is_wanted: impl Fn(&Item) -> bool,
    ) -> FxHashMap<&'static str, Vec<ItemId>> {
        let mut named = FxHashMap::<_, Vec<_>>::default();
        for (id, item) in self.items().filter(|(_, item)| is_wanted(item)) {
            named.entry(item.name()).or_default().push(id);
        }
        named
    }

    pub fn rules(&self, definition: ItemId) -> Option<Rc<Rules<'a>>> {
        self.rules.get(&definition).cloned()
    }

    /// That of the module in which an item stands, or of its crate.
    pub fn module_name(&self, item: ItemId) -> &'static str {
        let module = &self.scopes[self.module_of(self.items[item].vantage.scope)];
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

    /// Opens a block within the scope of `vantage`.
    pub fn enter_block(&mut self, vantage: Vantage) -> Vantage {
        let outer = &self.scopes[vantage.scope];
        let scope = self.add_scope(outer.krate, Some(vantage.scope), None, outer.closing_brace);
        Vantage { scope, ..vantage }
    }

    /// Adds an import that the code of `host` makes in its block.
    pub fn add_local_import(&mut self, host: ItemId, block: Vantage, import: &Import) {
        let item = self.add_item(Item {
            kind: Kind::LocalImport(Rc::new(import.clone())),
            vantage: block,
            parent: None,
            is_conditional: true,
            ..self.items[host]
        });
        let binding = Binding {
            item,
            namespaces: import.namespaces,
            within: None,
        };
        self.bind(block.scope, import.name, binding);
    }

    pub fn bind(&mut self, scope: ScopeId, name: &'static str, binding: Binding) {
        let scope = &mut self.scopes[scope];
        match (&self.items[binding.item].kind, name) {
            (_, "*") => return scope.globs.push(binding),
            _ if self.items[binding.item].node.kind() == SyntaxKind::EXTERN_CRATE => {}
            (Kind::Trait | Kind::Import(_) | Kind::LocalImport(_), _) => {
                scope.maybe_traits.push(binding)
            }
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
        self.scopes[self.items[item].vantage.scope].krate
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

    /// The macros in textual scope, nearest first.
    pub fn textual_macros(&self, last: Option<ItemId>) -> impl Iterator<Item = ItemId> {
        successors(last, |&item| self.items[item].vantage.last_macro)
    }
}
