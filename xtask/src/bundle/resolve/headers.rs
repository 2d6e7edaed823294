//! What the first line of an impl, or a derive, says about when it applies.

use super::item::Kind;
use super::types::{Bound, Type, Types, parameter_names, written_types};
use super::{ByName, Index, ItemId};
use crate::bundle::syntax::{Node, SyntaxKind};
use rustc_hash::FxHashMap;

/// `impl<bounds> trait_ref for self_type`.
pub struct Header {
    pub self_type: Type,
    /// `None` for an inherent impl.
    pub trait_ref: Option<Type>,
    pub bounds: Vec<Bound>,
}

/// The values of generic parameters.
pub type Values = Vec<(&'static str, Type)>;

#[derive(Default)]
pub struct Headers {
    by_item: FxHashMap<ItemId, Header>,
    /// The impls of each trait.
    by_trait: ByName,
}

impl Headers {
    pub fn new(index: &Index) -> Self {
        let mut headers = Self::default();
        for (id, item) in index.items() {
            let header = match (&item.kind, item.parent) {
                (Kind::Impl, _) => Header::new(&index.types_in(id), item.node),
                (Kind::Derive(name), Some(owner)) => Header::derived(index, owner, name.text),
                _ => continue,
            };
            if let Some(trait_ref) = &header.trait_ref {
                headers
                    .by_trait
                    .entry(trait_ref.name())
                    .or_default()
                    .push(id);
            }
            headers.by_item.insert(id, header);
        }
        headers
    }
}

impl Index<'_> {
    /// The header of an impl or a derive.
    pub fn header(&self, id: ItemId) -> Option<&Header> {
        self.headers.by_item.get(&id)
    }

    /// The same, also for a member of an impl.
    pub fn header_around(&self, id: ItemId) -> Option<&Header> {
        self.header(self.items[id].container.unwrap_or(id))
    }

    /// The header of an impl within the body of `host`.
    pub fn inner_header(&self, host: ItemId, inner: Node) -> Header {
        Header::new(&self.types_in(host).inside(inner), inner)
    }

    pub fn headers(&self) -> impl Iterator<Item = (ItemId, &Header)> {
        (self.headers.by_item.iter()).map(|(&id, header)| (id, header))
    }

    /// The impls of the traits of this name.
    pub fn impls_of(&self, name: &str) -> impl Iterator<Item = (ItemId, &Header)> {
        let impls = self.headers.by_trait.get(name).into_iter().flatten();
        impls.map(|&id| (id, &self.headers.by_item[&id]))
    }

    /// The impls by which `bound` may hold, with what their parameters then are.
    pub fn impls_for(&self, bound: &Bound) -> Vec<(ItemId, Values)> {
        let impls = self.impls_of(bound.trait_ref.name());
        let fit = |header: &Header| header.fit(&bound.self_type, Some(&bound.trait_ref));
        self.most_specific(
            impls.filter_map(|(id, it)| Some((id, fit(it)?))).collect(),
            bound,
        )
    }

    /// No two impls overlap. So of the impls, or members of them, that seem to fit a bound which is
    /// fully known, only the most specific can.
    pub fn most_specific(
        &self,
        mut fitting: Vec<(ItemId, Values)>,
        bound: &Bound,
    ) -> Vec<(ItemId, Values)> {
        let is_exact = |part: &Type| !matches!(part, Type::Unknown(_));
        let specificity = |&(id, _): &(ItemId, Values)| {
            let header = self
                .header_around(id)
                .filter(|it| it.types().all(is_exact))?;
            Some(
                header
                    .types()
                    .filter(|it| matches!(it, Type::Named { .. }))
                    .count(),
            )
        };
        if bound.parts().all(is_exact) {
            let most = fitting.iter().filter_map(specificity).max();
            fitting.retain(|one| specificity(one).is_none_or(|own| Some(own) == most));
        }
        fitting
    }

    /// The members of the program's trait that a member of an impl may implement.
    pub fn declarations(&self, id: ItemId) -> Vec<ItemId> {
        let item = &self.items[id];
        let own_trait = item.container.and_then(|it| self.header(it)?.own_trait());
        let mut members = own_trait.map_or(Vec::new(), |of| self.members(of));
        members.retain(|&it| {
            matches!(item.kind, Kind::Opaque) || self.items[it].name() == item.name()
        });
        members
    }

    /// What `Self` means in a member: its trait, or the program's type that its impl is for.
    pub(super) fn self_type(&self, member: ItemId) -> Option<ItemId> {
        let container = self.items[member].container?;
        (self.header(container)).map_or(Some(container), |it| it.self_type.item())
    }

    /// The types of the fields of a struct, an enum or a union.
    pub fn field_types(&self, owner: ItemId) -> Vec<Type> {
        use SyntaxKind::{RECORD_FIELD, TUPLE_FIELD};
        let nodes = self.items[owner].node.descendants();
        let fields = nodes.filter(|node| matches!(node.kind(), RECORD_FIELD | TUPLE_FIELD));
        let types = self.types_in(owner);
        Vec::from_iter(fields.flat_map(written_types).map(|it| types.read(it)))
    }

    /// The types that an item hands to the code which uses it: its fields, its result or its meaning.
    pub fn handed_types(&self, id: ItemId) -> Vec<Type> {
        let node = self.items[id].node;
        let written = node
            .child(SyntaxKind::RET_TYPE)
            .into_iter()
            .chain([node])
            .flat_map(written_types);
        let fields = matches!(self.items[id].kind, Kind::Type(_)).then(|| self.field_types(id));
        (written.map(|it| self.types_in(id).read(it)))
            .chain(fields.unwrap_or_default())
            .collect()
    }
}

impl Header {
    fn new(types: &Types, node: Node) -> Self {
        let mut written: Vec<_> = written_types(node)
            .map(|written| types.read(written))
            .collect();
        let self_type = written.pop().unwrap_or(Type::ANY);
        let own = [("Self", self_type.clone())];
        let bounds = types.bounds(node).into_iter();
        Self {
            trait_ref: written
                .pop()
                .map(|trait_ref| Bound::new(self_type.clone(), &trait_ref.with(&own)).trait_ref),
            bounds: bounds.map(|bound| bound.with(&own)).collect(),
            self_type,
        }
    }

    fn derived(index: &Index, owner: ItemId, name: &'static str) -> Self {
        let parameters: Vec<_> = parameter_names(index.items[owner].node)
            .map(Type::Parameter)
            .collect();
        let bound = |self_type: &Type| Bound::standard(self_type.clone(), name);
        let self_type = index.type_of(owner, parameters.clone());
        Self {
            trait_ref: Some(bound(&self_type).trait_ref),
            bounds: parameters.iter().map(bound).collect(),
            self_type,
        }
    }

    /// The trait, if it is the program's.
    pub fn own_trait(&self) -> Option<ItemId> {
        self.trait_ref.as_ref()?.item()
    }

    /// The name of the trait, if it is a standard one or that of a provided crate.
    pub fn foreign_trait(&self) -> Option<&'static str> {
        let implemented = self.trait_ref.as_ref()?;
        implemented.item().is_none().then(|| implemented.name())
    }

    /// Every type in the header.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        let operands = self.trait_ref.iter().flat_map(Type::arguments);
        [&self.self_type]
            .into_iter()
            .chain(operands)
            .flat_map(Type::parts)
    }

    /// The program's types and trait without which the impl cannot apply. A type's arguments are
    /// not among them: `Graph::new()` may infer its `Edge` from nothing but `impl Graph<Edge>`.
    pub fn anchors(&self) -> impl Iterator<Item = ItemId> {
        let operands = self
            .trait_ref
            .iter()
            .filter(|trait_ref| trait_ref.item().is_none())
            .flat_map(Type::arguments);
        let types = [&self.self_type].into_iter().chain(operands);
        types.filter_map(outermost).chain(self.own_trait())
    }

    /// The program's type that the impl is for, be it behind a pointer.
    pub fn own_type(&self) -> Option<ItemId> {
        outermost(&self.self_type)
    }

    /// The bound that the impl makes true.
    pub fn bound(&self) -> Option<Bound> {
        Some(Bound::new(self.self_type.clone(), self.trait_ref.as_ref()?))
    }

    /// What the parameters have to be for this to be an impl of `trait_ref` for `self_type`.
    pub fn fit(&self, self_type: &Type, trait_ref: Option<&Type>) -> Option<Values> {
        let mut values = Values::new();
        let fits = unify(&self.self_type, self_type, &mut values)
            && match (&self.trait_ref, trait_ref) {
                (Some(own), Some(trait_ref)) => unify(own, trait_ref, &mut values),
                (own, trait_ref) => own.is_none() && trait_ref.is_none(),
            };
        fits.then_some(values)
    }
}

/// What `Self` and the parameters of the trait `of` are in `bound`.
pub fn trait_values(index: &Index, of: ItemId, bound: &Bound) -> Values {
    let parameters =
        parameter_names(index.items[of].node).zip(bound.trait_ref.arguments().iter().cloned());
    parameters
        .chain([("Self", bound.self_type.clone())])
        .collect()
}

/// The program's type that `written` is, or points to.
fn outermost(written: &Type) -> Option<ItemId> {
    match written.name() {
        "&" | "&mut" | "*" | "Box" if written.item().is_none() => {
            outermost(written.arguments().first()?)
        }
        _ => written.item(),
    }
}

/// Whether `pattern` can be `actual`. Types are told apart by their bare names.
pub fn unify(pattern: &Type, actual: &Type, values: &mut Values) -> bool {
    match (pattern, actual) {
        (Type::Parameter(name), _) => {
            let earlier = values.iter().find(|(known, _)| known == name);
            let agrees =
                earlier.is_none_or(|(_, earlier)| unify(earlier, actual, &mut Values::new()));
            values.push((name, actual.clone()));
            agrees
        }
        (
            Type::Named {
                name, arguments, ..
            },
            Type::Named { .. },
        ) => {
            *name == actual.name()
                && (*name != "()" || arguments.len() == actual.arguments().len())
                && arguments
                    .iter()
                    .zip(actual.arguments())
                    .all(|(own, other)| unify(own, other, values))
        }
        _ => true,
    }
}
