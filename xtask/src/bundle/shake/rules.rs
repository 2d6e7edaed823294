//! The items that stay although no path names them: impls, their members, and linker roots.

use super::headers::Header;
use crate::bundle::names::{Index, Item, ItemId, Kind, Mentions, Namespace, Target};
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

const LINKER_ATTRIBUTES: &[&str] = &[
    "export_name",
    "global_allocator",
    "link_section",
    "no_mangle",
    "used",
];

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
    for (id, item) in index.items() {
        if acts_on_linker(item) {
            rules.push(Rule {
                facts: Vec::new(),
                item: id,
            });
        }
        // By the orphan rule, nothing else in a crate matters until something of it is used.
        let krate = [Fact::Live(ItemId::root(index.crate_of(id)))];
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
            Kind::Impl if headers[&id].implements.is_some() => stays_if(&[&needs(&headers[&id])]),
            Kind::Opaque(None) => stays_if(&[]),
            Kind::Member(container) | Kind::Opaque(Some(container)) => {
                let (name, parent) = (item.name(), [Fact::Live(container)]);
                let is_optional = matches!(item.node.kind(), SyntaxKind::FN | SyntaxKind::CONST);
                let header = headers.get(&container);
                match header.map(|header| (header.implements, header.self_type, needs(header))) {
                    Some((None, _, ref needs)) if !is_optional => stays_if(&[needs]),
                    Some((None, None, ref needs)) => stays_if(&[needs, &[Fact::Named(name)]]),
                    Some((None, Some(owner), ref needs)) => {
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

fn needs(header: &Header) -> Vec<Fact> {
    header.needs.iter().copied().map(Fact::Live).collect()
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
        .map(|node| needs(&Header::new(index, item, node)))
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
                .map(|namespace| index.resolve(item.vantage, path, namespace).targets)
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
