//! What the first line of an impl says about when it can apply.

use crate::bundle::names::{Index, Item, ItemId, Kind, Namespace, Path, Target};
use crate::bundle::syntax::{Node, SyntaxKind, Tokens};
use rustc_hash::FxHashMap;

const ALIAS_LIMIT: usize = 16;

pub struct Header {
    /// The program's types and traits without which it cannot apply. A type's parameters are not
    /// among them: `Graph::new()` may infer its `Edge` from nothing but `impl Graph<Edge>`.
    pub needs: Vec<ItemId>,
    pub self_type: Option<ItemId>,
    /// `Foreign` also when it is not clear which of the program's traits is meant.
    pub implements: Option<Target>,
    pub is_for_foreign_trait: bool,
}

pub fn headers(index: &Index) -> FxHashMap<ItemId, Header> {
    let impls = index
        .items()
        .filter(|(_, item)| matches!(item.kind, Kind::Impl));
    impls
        .map(|(id, item)| (id, Header::new(index, item, item.node)))
        .collect()
}

impl Header {
    /// `node` is `item`'s own, or an impl in its body.
    pub fn new(index: &Index, item: &Item, node: Node) -> Self {
        let context = Context {
            index,
            item,
            generic: node,
            depth: 0,
        };
        let mut types: Vec<_> = node
            .children()
            .filter(|child| is_type(child.kind()))
            .collect();
        let self_type = types.pop().and_then(|written| context.outermost(written));
        let written_trait = types.pop();
        let implements = written_trait.map(|written| context.outermost(written));
        let foreign_trait = written_trait.filter(|&written| {
            let found = index.resolve(item.vantage, &leading_path(written), Namespace::Type);
            found
                .targets
                .iter()
                .all(|&target| target == Target::Foreign)
        });
        // The `Big` of `Add<Big>` or `From<Big>` is a value that other code has to make.
        let operands = foreign_trait.into_iter().flat_map(arguments);
        let operands = operands.filter_map(|operand| context.outermost(operand));
        Self {
            needs: operands
                .chain(self_type)
                .chain(implements.flatten())
                .collect(),
            self_type: self_type.filter(|&owner| matches!(index.items[owner].kind, Kind::Type(_))),
            implements: implements.map(|of| of.map_or(Target::Foreign, Target::Item)),
            is_for_foreign_trait: foreign_trait.is_some(),
        }
    }
}

/// Where a type is written.
#[derive(Clone, Copy)]
struct Context<'a> {
    index: &'a Index<'a>,
    item: &'a Item<'a>,
    /// The impl or alias whose parameters are in scope.
    generic: Node<'a>,
    depth: usize,
}

impl Context<'_> {
    /// The program's type or trait that `written` certainly is, or points to.
    fn outermost(self, written: Node) -> Option<ItemId> {
        use SyntaxKind::*;
        match written.kind() {
            PATH_TYPE => {}
            DYN_TRAIT_TYPE | PAREN_TYPE | PTR_TYPE | REF_TYPE | TYPE_ARG | TYPE_BOUND
            | TYPE_BOUND_LIST => {
                return written.children().find_map(|child| self.outermost(child));
            }
            _ => return None,
        }
        let parameters = self
            .generic
            .child(GENERIC_PARAM_LIST)
            .into_iter()
            .flat_map(Node::children);
        let is_parameter = parameters
            .filter_map(Node::name)
            .any(|name| written.tokens().is(0, name.text));
        let is_projection = written
            .child(PATH)?
            .child(PATH)
            .is_some_and(|owner| owner.tokens().has("<"));
        if is_parameter || is_projection {
            return None;
        }
        let found = self
            .index
            .resolve(self.item.vantage, &leading_path(written), Namespace::Type);
        let id = match found.targets[..] {
            [Target::Item(id)] => id,
            [] | [Target::Foreign] if written.tokens().is(0, "Box") => {
                return arguments(written).find_map(|inside| self.outermost(inside));
            }
            _ => return None,
        };
        let item = &self.index.items[id];
        match item.kind {
            Kind::Type(_) | Kind::Trait => Some(id),
            Kind::Alias if self.depth < ALIAS_LIMIT => {
                let meaning = item.node.children().find(|child| is_type(child.kind()))?;
                let (generic, depth) = (item.node, self.depth + 1);
                Context {
                    item,
                    generic,
                    depth,
                    ..self
                }
                .outermost(meaning)
            }
            _ => None,
        }
    }
}

fn arguments(written: Node) -> impl Iterator<Item = Node> {
    let mut lists = written
        .descendants()
        .filter(|node| node.kind() == SyntaxKind::GENERIC_ARG_LIST);
    lists.next().into_iter().flat_map(Node::children)
}

/// The path of a type, up to its generic arguments.
fn leading_path(written: Node) -> Path {
    let tokens = written.tokens();
    let length = tokens
        .iter()
        .take_while(|token| token.is_path_segment() || token.text == "::")
        .count();
    Path::new(&tokens[..length])
}

fn is_type(kind: SyntaxKind) -> bool {
    use SyntaxKind::*;
    matches!(
        kind,
        ARRAY_TYPE
            | DYN_TRAIT_TYPE
            | FN_PTR_TYPE
            | FOR_TYPE
            | IMPL_TRAIT_TYPE
            | MACRO_TYPE
            | NEVER_TYPE
            | PAREN_TYPE
            | PATH_TYPE
            | PTR_TYPE
            | REF_TYPE
            | SLICE_TYPE
            | TUPLE_TYPE
    )
}
