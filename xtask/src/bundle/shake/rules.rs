//! The items that stay although no path names them: impls, their members, and linker roots.

use super::index::{Index, Item, ItemId, Kind, Namespace};
use super::lookup::Target;
use super::mentions::{Mentions, Path};
use crate::bundle::syntax::{Node, SyntaxKind, Token, TokenId, Tokens};
use rustc_hash::{FxHashMap, FxHashSet};

/// Something that reaching code establishes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fact {
    Live(ItemId),
    /// A member of this name is mentioned in some way.
    Named(&'static str),
    /// It is called as `.name()`.
    Method(&'static str),
    /// It is reached by a path whose owner is not known.
    Associated(&'static str),
    /// It is reached by a path through this type.
    Inherent(ItemId, &'static str),
    /// The item that starts at this token of a macro's rules stays in them.
    Template(TokenId),
}

/// The item stays once all the facts hold.
pub struct Rule {
    pub facts: Vec<Fact>,
    pub item: ItemId,
}

/// What the first line of an impl says.
#[derive(Default)]
pub struct Header {
    /// The program's types and traits without which it cannot apply.
    needs: Vec<Fact>,
    pub self_type: Option<ItemId>,
    /// `Foreign` also when it is not clear which of the program's traits is meant.
    pub implements: Option<Target>,
    pub is_for_foreign_trait: bool,
}

const LINKER_ATTRIBUTES: &[&str] = &[
    "export_name",
    "global_allocator",
    "link_section",
    "no_mangle",
    "used",
];

pub fn headers(index: &Index) -> FxHashMap<ItemId, Header> {
    let impls = index
        .items
        .iter()
        .enumerate()
        .filter(|(_, item)| matches!(item.kind, Kind::Impl));
    impls
        .map(|(id, item)| (id, Header::new(index, item, item.node)))
        .collect()
}

/// The traits that may have members beyond those in the index.
pub fn is_open(index: &Index, members: &[ItemId]) -> bool {
    members
        .iter()
        .any(|&member| matches!(index.items[member].kind, Kind::Opaque(_)))
}

pub fn rules(
    index: &Index,
    headers: &FxHashMap<ItemId, Header>,
    members: &FxHashMap<ItemId, Vec<ItemId>>,
) -> Vec<Rule> {
    let macros = index
        .items
        .iter()
        .filter_map(|item| matches!(item.kind, Kind::Macro(_)).then(|| item.definition())?);
    let implementing = macros.filter(|definition| implements_for_argument(definition.body));
    let implementing: FxHashSet<_> = implementing
        .map(|definition| definition.name.text)
        .collect();
    let mut rules = Vec::new();
    for (id, item) in index.items.iter().enumerate() {
        if acts_on_linker(item) {
            rules.push(Rule {
                facts: Vec::new(),
                item: id,
            });
        }
        // By the orphan rule, nothing else in a crate matters until something of it is used.
        let krate = [Fact::Live(index.crate_of(id))];
        let mut stays_if = |facts: &[&[Fact]]| {
            rules.push(Rule {
                facts: [&krate, &facts.concat()[..]].concat(),
                item: id,
            })
        };
        if let (true, Some(parent)) = (item.is_pinned, item.parent) {
            stays_if(&[&[Fact::Live(parent)]]);
        }
        if let (Some([first, _]), Some(parent)) = (item.template, item.parent) {
            stays_if(&[&[Fact::Live(parent), Fact::Template(first)]]);
        }
        match item.kind {
            Kind::Impl if headers[&id].implements.is_some() => stays_if(&[&headers[&id].needs]),
            Kind::Opaque(None) => stays_if(&[]),
            Kind::Member(container) | Kind::Opaque(Some(container)) => {
                let (name, parent) = (item.name(), [Fact::Live(container)]);
                let is_optional = matches!(item.node.kind(), SyntaxKind::FN | SyntaxKind::CONST);
                let header = headers.get(&container);
                match header.map(|header| (header.implements, header.self_type, &header.needs[..]))
                {
                    Some((None, _, needs)) if !is_optional => stays_if(&[needs]),
                    Some((None, None, needs)) => stays_if(&[needs, &[Fact::Named(name)]]),
                    Some((None, Some(owner), needs)) => {
                        stays_if(&[needs, &[Fact::Associated(name)]]);
                        stays_if(&[needs, &[Fact::Inherent(owner, name)]]);
                        let parameters = item.node.child(SyntaxKind::PARAM_LIST);
                        if parameters
                            .is_some_and(|list| list.child(SyntaxKind::SELF_PARAM).is_some())
                        {
                            stays_if(&[needs, &[Fact::Method(name)]]);
                        }
                    }
                    // Code outside the bundle may call any member of its own traits.
                    Some((Some(Target::Foreign), ..)) => stays_if(&[&parent]),
                    Some((Some(Target::Item(of)), ..))
                        if members.get(&of).is_none_or(|all| is_open(index, all)) =>
                    {
                        stays_if(&[&parent]);
                    }
                    _ if is_optional => stays_if(&[&parent, &[Fact::Named(name)]]),
                    _ => stays_if(&[&parent]),
                }
            }
            _ => {}
        }
        if matches!(item.kind, Kind::Value | Kind::Member(_) | Kind::Anonymous) {
            inner_rules(index, item)
                .iter()
                .for_each(|facts| stays_if(&[facts]));
            let mut statements = item.node.tokens().macro_calls();
            if statements.any(|call| implementing.contains(call.name.text)) {
                stays_if(&[]);
            }
        }
    }
    rules
}

/// Whether a macro writes an impl for a type that it does not declare itself.
fn implements_for_argument(rules: &[Token]) -> bool {
    let is_header = |header: &[Token]| {
        header.has("impl") && (header.has_run(&["for", "$"]) || header.has_run(&["impl", "$"]))
    };
    !rules.has("struct")
        && !rules.has("enum")
        && rules
            .split(|token| matches!(token.text, "{" | "}" | ";"))
            .any(is_header)
}

fn acts_on_linker(item: &Item) -> bool {
    let mut words = item
        .node
        .tokens()
        .attributes()
        .flat_map(|attribute| attribute.meta);
    matches!(item.kind, Kind::Value | Kind::Member(_) | Kind::Anonymous)
        && words.any(|word| LINKER_ATTRIBUTES.contains(&word.text))
}

/// What a function or constant holds that acts beyond its body.
fn inner_rules(index: &Index, item: &Item) -> Vec<Vec<Fact>> {
    use SyntaxKind::{ENUM, IMPL, STRUCT, TRAIT, UNION};
    let tokens = item.node.tokens();
    let declared = item
        .node
        .descendants()
        .filter(|node| matches!(node.kind(), STRUCT | ENUM | UNION | TRAIT));
    let is_local = |header: Node| {
        let mut words = header.tokens().iter().take_while(|token| token.text != "{");
        words.any(|word| {
            declared
                .clone()
                .any(|node| node.name().is_some_and(|name| name.text == word.text))
        })
    };
    let impls = item
        .node
        .descendants()
        .filter(|&node| node.kind() == IMPL && !is_local(node));
    let mut rules: Vec<_> = impls
        .map(|node| Header::new(index, item, node).needs)
        .collect();
    if matches!(item.kind, Kind::Anonymous) && !tokens.has("impl") {
        // An assertion stays while its subjects do. Any other macro may hide an impl.
        let mut mentions = Mentions::default();
        mentions.scan(tokens, None);
        let only_asserts = mentions
            .calls
            .iter()
            .all(|(call, _)| call.last().name.starts_with("assert"));
        let paths = mentions.paths.iter().filter(|_| only_asserts);
        let subjects = paths.flat_map(|(path, _)| {
            [Namespace::Type, Namespace::Value]
                .map(|namespace| index.resolve(item.site, path, namespace).targets)
        });
        rules.push(
            subjects
                .flatten()
                .filter_map(Target::item)
                .map(Fact::Live)
                .collect(),
        );
    }
    rules
}

impl Header {
    /// `node` is `item`'s own, or an impl in its body.
    fn new(index: &Index, item: &Item, node: Node) -> Self {
        let mut header = Self::default();
        let mut types: Vec<_> = node
            .children()
            .filter(|child| is_type(child.kind()))
            .collect();
        let mut walk = |written| {
            Needs {
                index,
                item,
                generic: node,
                is_parameter: false,
                depth: 0,
            }
            .walk(written, &mut header.needs)
        };
        let self_type = types.pop().and_then(&mut walk);
        header.implements = types
            .last()
            .map(|&written| walk(written).map_or(Target::Foreign, Target::Item));
        header.is_for_foreign_trait = types.last().is_some_and(|&written| {
            let found = index.resolve(item.site, &leading_path(written), Namespace::Type);
            found
                .targets
                .iter()
                .all(|&target| target == Target::Foreign)
        });
        header.self_type =
            self_type.filter(|&owner| matches!(index.items[owner].kind, Kind::Type(_)));
        header
    }
}

#[derive(Clone, Copy)]
struct Needs<'a> {
    index: &'a Index<'a>,
    item: &'a Item<'a>,
    /// The impl or alias whose parameters are in scope.
    generic: Node<'a>,
    is_parameter: bool,
    depth: usize,
}

impl Needs<'_> {
    /// Adds the types and traits that `written` is certainly made of, and returns the outermost.
    fn walk(self, written: Node, needs: &mut Vec<Fact>) -> Option<ItemId> {
        const ALIAS_LIMIT: usize = 16;
        let mut descend = |node: Node| {
            node.children()
                .for_each(|child| _ = self.walk(child, needs))
        };
        match written.kind() {
            SyntaxKind::PATH_TYPE => {}
            SyntaxKind::MACRO_TYPE | SyntaxKind::CONST_ARG => return None,
            _ => {
                descend(written);
                return None;
            }
        }
        let tokens = written.tokens();
        let path = leading_path(written);
        let parameters = self
            .generic
            .child(SyntaxKind::GENERIC_PARAM_LIST)
            .into_iter()
            .flat_map(Node::children);
        let is_projection = written
            .child(SyntaxKind::PATH)?
            .child(SyntaxKind::PATH)
            .is_some_and(|owner| owner.tokens().has("<"));
        if path.segments.is_empty()
            || is_projection
            || parameters
                .filter_map(Node::name)
                .any(|name| tokens.is(0, name.text))
        {
            return None;
        }
        match self
            .index
            .resolve(self.item.site, &path, Namespace::Type)
            .targets[..]
        {
            [] if path.segments.len() == 1 => descend(written),
            [Target::Foreign] => descend(written),
            [Target::Item(id)] => match &self.index.items[id] {
                Item {
                    kind: Kind::Type(_) | Kind::Trait,
                    ..
                } => {
                    // The parameters of the program's own type or trait may be markers that are
                    // only ever inferred, from this very impl.
                    let node = self.index.items[id].node;
                    let is_marker = node.kind() != SyntaxKind::TRAIT
                        && !node.descendants().any(|part| {
                            matches!(
                                part.kind(),
                                SyntaxKind::VARIANT
                                    | SyntaxKind::RECORD_FIELD
                                    | SyntaxKind::TUPLE_FIELD
                            )
                        });
                    if !(self.is_parameter && is_marker) {
                        needs.push(Fact::Live(id));
                    }
                    let inside = Needs {
                        is_parameter: true,
                        ..self
                    };
                    written
                        .children()
                        .for_each(|child| _ = inside.walk(child, needs));
                    return Some(id);
                }
                item @ Item {
                    kind: Kind::Alias,
                    node,
                    ..
                } if self.depth < ALIAS_LIMIT => {
                    let meaning = node.children().find(|child| is_type(child.kind()))?;
                    return Needs {
                        item,
                        generic: *node,
                        depth: self.depth + 1,
                        ..self
                    }
                    .walk(meaning, needs);
                }
                _ => {}
            },
            _ => {}
        }
        None
    }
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
