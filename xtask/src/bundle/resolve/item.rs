//! One item of the program, and the parts of its text.

use super::paths::{Import, Path};
use super::{ItemId, ScopeId, Site};
use crate::bundle::syntax::{
    Attribute, MacroCall, MacroDefinition, Node, SyntaxKind, Token, Tokens,
};
use std::rc::Rc;

#[derive(Clone)]
pub struct Item<'a> {
    pub kind: Kind<'a>,
    pub node: Node<'a>,
    /// The module, impl, trait or macro call that contains the item.
    pub parent: Option<ItemId>,
    pub site: Site,
    /// The impl or trait that the item is a member of.
    pub container: Option<ItemId>,
    /// The macro whose output the item is part of.
    pub written_by: Option<ItemId>,
    /// Whether only the judge's compiler can tell that the item exists.
    pub is_conditional: bool,
}

#[derive(Clone)]
pub enum Kind<'a> {
    Module(ScopeId),
    /// One leaf of a `use`, or an `extern crate`.
    Import(Rc<Import>),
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
    /// How many tokens a `cfg` took out of the output.
    pub switched_off: usize,
}

impl<'a> Item<'a> {
    pub fn name(&self) -> &'static str {
        self.node.name().map_or("", |name| name.name())
    }

    /// The name by which a path finds the item, be it an import.
    pub fn bound_name(&self) -> &'static str {
        self.import()
            .map_or_else(|| self.name(), |import| import.name)
    }

    pub fn definition(&self) -> Option<MacroDefinition<'a>> {
        self.node.tokens().macro_definitions().next()
    }

    /// The macro call, if the item is one.
    pub fn call(&self) -> Option<MacroCall<'a>> {
        self.node.tokens().without_attributes().macro_calls().next()
    }

    /// The item's own `#[cfg]` attributes.
    pub fn conditions(&self) -> impl Iterator<Item = Attribute<'a>> + use<'a> {
        self.attributes().filter(|it| it.name() == "cfg")
    }

    /// The outer attributes, then the inner ones of a module.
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

    /// All the tokens but the body of a function, an impl or a trait.
    pub fn head(&self) -> &'a [Token] {
        let body = self
            .body()
            .or_else(|| self.node.child(SyntaxKind::ASSOC_ITEM_LIST));
        let tokens = self.node.tokens();
        &tokens[..tokens.len() - body.map_or(0, |body| body.tokens().len())]
    }

    /// Every node within the item, but for a function's block.
    pub fn signature_nodes(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let parts = self.node.children();
        (parts.filter(|part| part.kind() != SyntaxKind::BLOCK_EXPR)).flat_map(Node::subtree)
    }

    /// The `impl Trait` types among a function's parameters.
    pub fn anonymous_parameters(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        impl_traits(self.node.child(SyntaxKind::PARAM_LIST))
    }

    /// The `impl Trait` types that a function returns.
    pub fn hidden_types(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        impl_traits(self.node.child(SyntaxKind::RET_TYPE))
    }

    pub fn is_const_fn(&self) -> bool {
        self.node.has_qualifier("const")
    }

    pub fn import(&self) -> Option<&Import> {
        match &self.kind {
            Kind::Import(import) => Some(import),
            _ => None,
        }
    }

    /// The names within a module or an enum.
    pub fn inner_scope(&self) -> Option<ScopeId> {
        match self.kind {
            Kind::Module(scope) | Kind::Type(Some(scope)) => Some(scope),
            _ => None,
        }
    }
}

fn impl_traits(part: Option<Node>) -> impl Iterator<Item = Node> {
    let nodes = part.into_iter().flat_map(Node::descendants);
    nodes.filter(|node| node.kind() == SyntaxKind::IMPL_TRAIT_TYPE)
}
