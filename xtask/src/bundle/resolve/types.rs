//! What a written type or bound means, with aliases and default arguments put in.

use super::item::Kind;
use super::lookup::Target;
use super::paths::{Path, Segment};
use super::{Index, ItemId, Namespace, Site};
use crate::bundle::syntax::{Node, SyntaxKind, Tokens};
use std::iter::successors;

const ALIAS_LIMIT: usize = 16;
/// The `Self` of `trait Pow<Exponent = Self>`, until it is known what the trait bounds.
const BOUNDED: &str = "Self of the bound";

/// A type, or a trait with its arguments.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Type {
    /// `Vec<u8>`, and forms such as `&T` and `(A, B)` under the names `&` and `()`.
    Named {
        name: &'static str,
        /// Set if the type is the program's.
        item: Option<ItemId>,
        arguments: Vec<Type>,
    },
    /// A generic parameter, or `Self`.
    Parameter(&'static str),
    /// An associated type of another.
    Projection(Box<Type>, &'static str),
    /// A type that could be anything, but is likely to be made of these.
    Unknown(Vec<Type>),
}

/// `Vec<u8>: From<&str>`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Bound {
    pub self_type: Type,
    pub trait_ref: Type,
}

impl Type {
    pub const ANY: Self = Self::Unknown(Vec::new());
    pub const SELF: Self = Self::Parameter("Self");

    /// A type that is not the program's.
    pub fn foreign(name: &'static str, arguments: Vec<Self>) -> Self {
        Self::Named {
            name,
            item: None,
            arguments,
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Named { name, .. } => name,
            _ => "",
        }
    }

    /// Whether the type has a name of its own, unlike `&T`, `(A, B)` or `fn()`.
    pub fn is_nominal(&self) -> bool {
        let is_word = self
            .name()
            .starts_with(|it: char| it.is_alphabetic() || it == '_');
        is_word && self.name() != "fn"
    }

    pub fn item(&self) -> Option<ItemId> {
        match self {
            Self::Named { item, .. } => *item,
            _ => None,
        }
    }

    pub fn arguments(&self) -> &[Self] {
        match self {
            Self::Named { arguments, .. } | Self::Unknown(arguments) => arguments,
            Self::Projection(base, _) => std::slice::from_ref(base),
            Self::Parameter(_) => &[],
        }
    }

    /// The type and all the types within it.
    pub fn parts(&self) -> Vec<&Self> {
        let (mut parts, mut next) = (vec![self], 0);
        while let Some(&part) = parts.get(next) {
            parts.extend(part.arguments());
            next += 1;
        }
        parts
    }

    /// Rebuilds the type from the inside out.
    pub fn map(&self, change: &mut impl FnMut(Self) -> Self) -> Self {
        let arguments: Vec<_> = self
            .arguments()
            .iter()
            .map(|part| part.map(change))
            .collect();
        change(match *self {
            Self::Named { name, item, .. } => Self::Named {
                name,
                item,
                arguments,
            },
            Self::Projection(_, name) => Self::Projection(Box::new(arguments[0].clone()), name),
            Self::Unknown(_) => Self::Unknown(arguments),
            Self::Parameter(name) => Self::Parameter(name),
        })
    }

    /// `Row<_>` for `Row<u8>`.
    pub fn with_any_arguments(&self) -> Self {
        Self::Named {
            name: self.name(),
            item: self.item(),
            arguments: vec![Self::ANY; self.arguments().len()],
        }
    }

    /// The type with these values for its parameters. Other parameters stay.
    pub fn with(&self, values: &[(&str, Self)]) -> Self {
        self.map(&mut |part| {
            let value = values
                .iter()
                .find(|(name, _)| matches!(part, Self::Parameter(own) if own == *name));
            value.map_or(part, |(_, value)| value.clone())
        })
    }
}

/// Reads the types that are written in one item.
#[derive(Clone)]
pub struct Types<'i, 'a> {
    index: &'i Index<'a>,
    site: Site,
    parameters: Vec<&'static str>,
    depth: usize,
}

impl<'a> Index<'a> {
    pub fn types_in(&self, id: ItemId) -> Types<'_, 'a> {
        let item = &self.items[id];
        let generic = item
            .container
            .map(|container| self.items[container].node)
            .into_iter()
            .chain([item.node]);
        Types {
            index: self,
            site: item.site,
            parameters: generic.flat_map(parameter_names).chain(["Self"]).collect(),
            depth: 0,
        }
    }

    /// Whether a function has type or constant parameters, its own or those of its impl or trait.
    pub fn is_generic(&self, function: ItemId) -> bool {
        let item = &self.items[function];
        let is_in_trait =
            (item.container).is_some_and(|it| matches!(self.items[it].kind, Kind::Trait));
        is_in_trait
            || self.types_in(function).parameters != ["Self"]
            || item.anonymous_parameters().next().is_some()
    }

    /// `self_type: Trait<..>`, for the program's trait `of`.
    pub fn bound_with_any_arguments(&self, self_type: Type, of: ItemId) -> Bound {
        let arguments = parameter_names(self.items[of].node).map(|_| Type::ANY);
        Bound::new(self_type, &self.type_of(of, arguments.collect()))
    }

    /// One of the program's types or traits.
    pub fn type_of(&self, item: ItemId, arguments: Vec<Type>) -> Type {
        self.types_in(item).declared(item, arguments)
    }
}

/// An item's type and constant parameters.
fn parameters(item: Node) -> impl Iterator<Item = Node> {
    let list = item.child(SyntaxKind::GENERIC_PARAM_LIST).into_iter();
    list.flat_map(Node::children)
        .filter(|parameter| parameter.name().is_some())
}

pub fn parameter_names(item: Node) -> impl Iterator<Item = &'static str> {
    parameters(item)
        .filter_map(Node::name)
        .map(|name| name.name())
}

/// The types among a node's children.
pub fn written_types(node: Node) -> impl Iterator<Item = Node> {
    use SyntaxKind::*;
    node.children().filter(|child| {
        matches!(
            child.kind(),
            ARRAY_TYPE
                | DYN_TRAIT_TYPE
                | FN_PTR_TYPE
                | FOR_TYPE
                | IMPL_TRAIT_TYPE
                | INFER_TYPE
                | MACRO_TYPE
                | NEVER_TYPE
                | PAREN_TYPE
                | PATH_TYPE
                | PTR_TYPE
                | REF_TYPE
                | SLICE_TYPE
                | TUPLE_TYPE
        )
    })
}

impl Types<'_, '_> {
    /// Also within `node`, an item that is nested in this one.
    pub fn inside(mut self, node: Node) -> Self {
        self.parameters.extend(parameter_names(node));
        self
    }

    /// The type that starts with `path`, whatever its arguments are.
    pub fn starting_with(&self, path: &Path) -> Type {
        match path.segments.first() {
            None => Type::ANY,
            Some(head) if self.parameters.contains(&head.name) => Type::Parameter(head.name),
            Some(_) => self.named(path, Vec::new()),
        }
    }

    pub fn read(&self, written: Node) -> Type {
        use SyntaxKind::*;
        let inner = || written_types(written).map(|part| self.read(part));
        let name = match written.kind() {
            PATH_TYPE => {
                return written
                    .child(PATH)
                    .map_or(Type::ANY, |path| self.path(path));
            }
            PAREN_TYPE | FOR_TYPE | TYPE_ARG => return inner().next().unwrap_or(Type::ANY),
            DYN_TRAIT_TYPE => return self.traits(written).next().unwrap_or(Type::ANY),
            CONST_ARG => return Type::constant(written.tokens().spelling().concat().leak()),
            ARRAY_TYPE => {
                let length = written.child(CONST_ARG).map(|length| self.read(length));
                return Type::foreign("[;]", inner().chain(length).collect());
            }
            REF_TYPE => {
                let referent = written_types(written)
                    .next()
                    .map_or(0, |referent| referent.tokens().len());
                let sigil = &written.tokens()[..written.tokens().len() - referent];
                if sigil.has("mut") { "&mut" } else { "&" }
            }
            PTR_TYPE => "*",
            TUPLE_TYPE => "()",
            SLICE_TYPE => "[]",
            FN_PTR_TYPE => "fn",
            NEVER_TYPE => "!",
            _ => return Type::ANY,
        };
        Type::foreign(name, inner().collect())
    }

    /// What `node` asks of its parameters and in its `where` clause.
    pub fn bounds(&self, node: Node) -> Vec<Bound> {
        let mut bounds = Vec::new();
        for (parameter, name) in parameters(node).zip(parameter_names(node)) {
            bounds.extend(self.bounds_on(Type::Parameter(name), parameter));
        }
        for predicate in node
            .child(SyntaxKind::WHERE_CLAUSE)
            .into_iter()
            .flat_map(Node::children)
        {
            for self_type in written_types(predicate) {
                bounds.extend(self.bounds_on(self.read(self_type), predicate));
            }
        }
        bounds
    }

    /// The bounds that `node` lists, as a trait, an associated type or an `impl Trait` does.
    pub fn bounds_on(&self, self_type: Type, node: Node) -> Vec<Bound> {
        let traits = self.traits(node);
        traits
            .map(|trait_ref| Bound::new(self_type.clone(), &trait_ref))
            .collect()
    }

    fn traits(&self, node: Node) -> impl Iterator<Item = Type> {
        let bounds = node
            .child(SyntaxKind::TYPE_BOUND_LIST)
            .into_iter()
            .flat_map(Node::children);
        bounds
            .flat_map(written_types)
            .map(|written| self.read(written))
    }

    fn path(&self, written: Node) -> Type {
        use SyntaxKind::*;
        let Some(last) = written.child(PATH_SEGMENT) else {
            return Type::ANY;
        };
        if let Some(anchor) = last.child(TYPE_ANCHOR) {
            return written_types(anchor)
                .next()
                .map_or(Type::ANY, |base| self.read(base));
        }
        let names = successors(Some(written), |path| path.child(PATH))
            .map(|path| path.child(PATH_SEGMENT)?.child(NAME_REF)?.tokens().first());
        let mut segments: Vec<_> = names.map(|name| name.map(Segment::of)).collect();
        segments.reverse();
        let name = segments
            .last()
            .copied()
            .flatten()
            .map_or("", |last| last.name);
        if segments[0].is_none_or(|head| self.parameters.contains(&head.name)) {
            return match written.child(PATH) {
                Some(base) => Type::Projection(Box::new(self.path(base)), name),
                None => Type::Parameter(name),
            };
        }
        let arguments = last
            .child(GENERIC_ARG_LIST)
            .into_iter()
            .flat_map(Node::children);
        let arguments =
            arguments.filter(|argument| matches!(argument.kind(), TYPE_ARG | CONST_ARG));
        let path = Path {
            is_global: written.tokens().is(0, "::"),
            segments: segments.into_iter().flatten().collect(),
        };
        self.named(
            &path,
            arguments.map(|argument| self.read(argument)).collect(),
        )
    }

    fn named(&self, path: &Path, arguments: Vec<Type>) -> Type {
        let mut found = self.index.resolve(self.site, path, Namespace::Type);
        if found
            .targets
            .iter()
            .all(|&target| target == Target::Foreign)
        {
            let value = || {
                self.index
                    .resolve(self.site, path, Namespace::Value)
                    .targets
            };
            if arguments.is_empty() && value().iter().any(|target| target.item().is_some()) {
                return Type::ANY;
            }
            return Type::foreign(
                self.index.original_name(path.last().name, &found),
                arguments,
            );
        }
        // A call that could not be expanded may declare any word, but not one that is declared beside it.
        let is_guess = |target: &Target| {
            target
                .item()
                .is_some_and(|item| matches!(self.index.items[item].kind, Kind::Opaque))
        };
        if !found.targets.iter().all(is_guess) {
            found.targets.retain(|target| !is_guess(target));
        }
        // The judge's compiler may have several to choose from.
        let meanings = found.targets.iter().map(|target| match target.item() {
            Some(item) => self.declared(item, arguments.clone()),
            None => Type::ANY,
        });
        let mut meanings: Vec<_> = meanings.collect();
        meanings.dedup_by_key(|meaning| meaning.name());
        match meanings.len() {
            1 => meanings.remove(0),
            _ => Type::Unknown(meanings),
        }
    }

    fn declared(&self, id: ItemId, mut arguments: Vec<Type>) -> Type {
        let item = &self.index.items[id];
        if self.depth > ALIAS_LIMIT
            || !matches!(item.kind, Kind::Type(_) | Kind::Trait | Kind::Alias)
        {
            return Type::ANY;
        }
        let there = || Types {
            depth: self.depth + 1,
            ..self.index.types_in(id)
        };
        let values = |arguments: &[Type]| {
            Vec::from_iter(parameter_names(item.node).zip(arguments.iter().cloned()))
        };
        for omitted in parameters(item.node).skip(arguments.len()) {
            let default = written_types(omitted)
                .next()
                .filter(|_| omitted.kind() == SyntaxKind::TYPE_PARAM);
            let known = [values(&arguments), vec![("Self", Type::Parameter(BOUNDED))]].concat();
            arguments.push(default.map_or(Type::ANY, |default| there().read(default).with(&known)));
        }
        match (&item.kind, written_types(item.node).next()) {
            (Kind::Alias, Some(meaning)) => there().read(meaning).with(&values(&arguments)),
            _ => Type::Named {
                name: item.name(),
                item: Some(id),
                arguments,
            },
        }
    }
}

impl Type {
    /// A constant argument. Only a plain number is told from others.
    pub fn constant(text: &'static str) -> Self {
        let is_plain = text.bytes().all(|byte| byte.is_ascii_digit());
        if is_plain {
            Self::foreign(text, Vec::new())
        } else {
            Self::ANY
        }
    }
}

impl Bound {
    /// The operand of `Add` and its like is the `self_type`, unless another is given.
    pub fn new(self_type: Type, trait_ref: &Type) -> Self {
        let trait_ref = match trait_ref {
            Type::Named {
                name,
                item: None,
                arguments,
            } if arguments.is_empty() => Type::foreign(name, vec![self_type.clone()]),
            _ => trait_ref.with(&[(BOUNDED, self_type.clone())]),
        };
        Self {
            self_type,
            trait_ref,
        }
    }

    /// `self_type: Name`, for a trait from outside the program.
    pub fn standard(self_type: Type, name: &'static str) -> Self {
        Self::new(self_type, &Type::foreign(name, Vec::new()))
    }

    pub fn with(&self, values: &[(&str, Type)]) -> Self {
        self.map(|part| part.with(values))
    }

    pub fn parts(&self) -> impl Iterator<Item = &Type> {
        self.self_type
            .parts()
            .into_iter()
            .chain(self.trait_ref.parts())
    }

    pub fn map(&self, change: impl Fn(&Type) -> Type) -> Self {
        Self {
            self_type: change(&self.self_type),
            trait_ref: change(&self.trait_ref),
        }
    }
}
