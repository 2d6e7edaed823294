//! What the first line of an impl, or a derive, says about when it applies.

use super::facts::Fact;
use crate::bundle::resolve::{
    Bound, Index, ItemId, Kind, Type, Types, parameter_names, written_types,
};
use crate::bundle::syntax::Node;
use rustc_hash::FxHashMap;

pub struct Header {
    pub subject: Type,
    pub implements: Option<Type>,
    pub bounds: Vec<Bound>,
}

/// The values that a header's parameters take.
pub type Values = Vec<(&'static str, Type)>;

#[derive(Default)]
pub struct Headers {
    by_item: FxHashMap<ItemId, Header>,
    /// The impls of each trait, by its name.
    by_trait: FxHashMap<&'static str, Vec<ItemId>>,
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
            if let Some(implemented) = &header.implements {
                headers
                    .by_trait
                    .entry(implemented.name())
                    .or_default()
                    .push(id);
            }
            headers.by_item.insert(id, header);
        }
        headers
    }

    pub fn get(&self, item: ItemId) -> Option<&Header> {
        self.by_item.get(&item)
    }

    pub fn iter(&self) -> impl Iterator<Item = (ItemId, &Header)> {
        self.by_item.iter().map(|(&id, header)| (id, header))
    }

    /// The impls of the traits of this name.
    pub fn of_trait(&self, name: &str) -> impl Iterator<Item = (ItemId, &Header)> {
        let impls = self.by_trait.get(name).into_iter().flatten();
        impls.map(|&id| (id, &self.by_item[&id]))
    }
}

impl Header {
    pub fn new(types: &Types, node: Node) -> Self {
        let mut written: Vec<_> = written_types(node)
            .map(|written| types.read(written))
            .collect();
        let subject = written.pop().unwrap_or(Type::ANY);
        let own = [("Self", subject.clone())];
        let bounds = types.bounds(node).into_iter();
        Self {
            implements: written
                .pop()
                .map(|by| Bound::new(subject.clone(), &by.with(&own)).by),
            bounds: bounds
                .map(|bound| bound.map(|part| part.with(&own)))
                .collect(),
            subject,
        }
    }

    fn derived(index: &Index, owner: ItemId, name: &'static str) -> Self {
        let parameters: Vec<_> = parameter_names(index.items[owner].node)
            .map(Type::Parameter)
            .collect();
        let bound = |subject: &Type| Bound::new(subject.clone(), &Type::foreign(name, Vec::new()));
        let subject = index.type_of(owner, parameters.clone());
        Self {
            implements: Some(bound(&subject).by),
            bounds: parameters.iter().map(bound).collect(),
            subject,
        }
    }

    /// The program's trait that it implements.
    pub fn own_trait(&self) -> Option<ItemId> {
        self.implements.as_ref()?.item()
    }

    /// The name of the standard or provided trait that it implements.
    pub fn foreign_trait(&self) -> Option<&'static str> {
        let implemented = self.implements.as_ref()?;
        implemented.item().is_none().then(|| implemented.name())
    }

    /// Every type in it.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        let operands = self.implements.iter().flat_map(Type::arguments);
        [&self.subject]
            .into_iter()
            .chain(operands)
            .flat_map(Type::parts)
    }

    /// The program's types and trait without which it cannot apply. A type's arguments are not
    /// among them: `Graph::new()` may infer its `Edge` from nothing but `impl Graph<Edge>`.
    pub fn anchors(&self) -> impl Iterator<Item = ItemId> {
        let operands = self
            .implements
            .iter()
            .filter(|by| by.item().is_none())
            .flat_map(Type::arguments);
        let types = [&self.subject].into_iter().chain(operands);
        types.filter_map(outermost).chain(self.own_trait())
    }

    /// The program's type that it is for.
    pub fn self_type(&self) -> Option<ItemId> {
        outermost(&self.subject)
    }

    /// That all its types, and its trait, are in use.
    pub fn in_use(&self) -> impl Iterator<Item = Fact> {
        self.types()
            .filter_map(use_of)
            .chain(self.own_trait().map(Fact::live))
    }

    /// What its parameters have to be for it to be an impl of `by` for `subject`.
    pub fn fit(&self, subject: &Type, by: Option<&Type>) -> Option<Values> {
        let mut values = Values::new();
        let fits = unify(&self.subject, subject, &mut values)
            && match (&self.implements, by) {
                (Some(own), Some(by)) => unify(own, by, &mut values),
                (own, by) => own.is_none() && by.is_none(),
            };
        fits.then_some(values)
    }
}

/// Of the impls that seem to fit a type that is fully known, only the most specific can, as no two overlap.
pub fn narrow<'h>(
    fitting: &mut Vec<(ItemId, Values)>,
    actual: &Bound,
    header: impl Fn(ItemId) -> Option<&'h Header>,
) {
    let is_exact = |part: &Type| !matches!(part, Type::Unknown(_));
    let specificity = |&(id, _): &(ItemId, Values)| {
        let header = header(id).filter(|header| header.types().all(is_exact))?;
        Some(
            header
                .types()
                .filter(|part| matches!(part, Type::Named { .. }))
                .count(),
        )
    };
    if actual
        .subject
        .parts()
        .into_iter()
        .chain(actual.by.parts())
        .all(is_exact)
    {
        let most = fitting.iter().filter_map(specificity).max();
        fitting.retain(|one| specificity(one).is_none_or(|own| Some(own) == most));
    }
}

/// What `Self` and the parameters of the trait `of` are in `bound`.
pub fn trait_values(index: &Index, of: ItemId, bound: &Bound) -> Values {
    let parameters =
        parameter_names(index.items[of].node).zip(bound.by.arguments().iter().cloned());
    parameters
        .chain([("Self", bound.subject.clone())])
        .collect()
}

/// The fact that a type is in use, unless it is a form such as `&T`.
pub fn use_of(part: &Type) -> Option<Fact> {
    let is_nominal = part
        .name()
        .starts_with(|first: char| first.is_alphabetic() || first == '_')
        && part.name() != "fn";
    part.item()
        .map(Fact::live)
        .or(is_nominal.then(|| Fact::Foreign(part.name())))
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
