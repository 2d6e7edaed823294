//! The bounds that have to hold for an item to compile, or for a function to run on some types.
//!
//! ```text
//! impl Ord for Score { .. }              Score: Eq, Score: PartialOrd
//! #[derive(Clone)] struct Row(Cell);     Cell: Clone
//! fn sum<T: Add>(..), with T = Big       Big: Add<Big>
//! ```

use super::headers::{Values, trait_values, unify};
use super::item::Kind;
use super::types::{Bound, Type, parameter_names, written_types};
use super::{Index, ItemId, standard};
use crate::bundle::syntax::SyntaxKind::{PARAM_LIST, PATH_TYPE, RET_TYPE, TYPE_ALIAS, TYPE_ANCHOR};

/// A parameter within its own item. Only an impl for any type applies to it.
const GENERIC: Type = Type::Named {
    name: "?",
    item: None,
    arguments: Vec::new(),
};

impl Index<'_> {
    /// What an item asks, whatever its parameters are.
    pub fn item_obligations(&self, id: ItemId) -> Vec<Bound> {
        let (item, types) = (&self.items[id], self.types_in(id));
        let implemented = self.header_around(id).and_then(|header| header.bound());
        let mut bounds = types.bounds(item.node);
        match (&item.kind, &implemented) {
            (Kind::Impl | Kind::Derive(_), Some(own)) => bounds.extend(self.supertraits(own)),
            (Kind::Member, Some(own)) if item.node.kind() == TYPE_ALIAS => {
                bounds.extend(self.associated_type_obligations(id, own));
            }
            _ => {}
        }
        match (&item.kind, item.parent) {
            (Kind::Derive(name), Some(owner)) => {
                let fields = self.field_types(owner).into_iter();
                bounds.extend(fields.map(|field| Bound::standard(field, name.text)));
            }
            (Kind::Impl | Kind::Trait, _) => {}
            _ => bounds.extend(self.signature_obligations(id)),
        }
        // An alias checks no bounds, and computes with whatever it is given.
        let others = if matches!(item.kind, Kind::Alias) {
            Type::ANY
        } else {
            GENERIC
        };
        self.settled(&bounds, &self.own_self(id), &others)
    }

    /// `type Key = Edge;` has to meet the bounds of `type Key: Ord;` in the trait of `own`.
    fn associated_type_obligations(&self, id: ItemId, own: &Bound) -> Vec<Bound> {
        let (item, mut bounds) = (&self.items[id], Vec::new());
        for meaning in written_types(item.node).map(|it| self.types_in(id).read(it)) {
            if item.name() == "IntoIter" {
                bounds.push(Bound::standard(meaning.clone(), "Iterator"));
            }
            let Some(of) = own.trait_ref.item() else {
                continue;
            };
            let values = [trait_values(self, of, own), vec![("?", meaning)]].concat();
            for declaration in self.declarations(id) {
                let (types, node) = (self.types_in(declaration), self.items[declaration].node);
                let asked = types.bounds_on(Type::Parameter("?"), node);
                bounds.extend(asked.iter().map(|bound| bound.with(&values)));
            }
        }
        bounds
    }

    /// `fn f(heap: Heap<Edge>)` has to meet the bounds of `struct Heap<T: Ord>`.
    fn signature_obligations(&self, id: ItemId) -> Vec<Bound> {
        let (item, types) = (&self.items[id], self.types_in(id));
        let hidden = item.hidden_types();
        let mut bounds = Vec::from_iter(hidden.flat_map(|it| types.bounds_on(Type::ANY, it)));
        for node in item.signature_nodes() {
            match (node.kind(), &Vec::from_iter(written_types(node))[..]) {
                (PATH_TYPE, _) => bounds.extend(self.declared_bounds(&types.read(node))),
                (TYPE_ANCHOR, &[self_type, trait_ref]) => {
                    bounds.push(Bound::new(types.read(self_type), &types.read(trait_ref)));
                }
                _ => {}
            }
        }
        bounds
    }

    /// What the declaration of one of the program's types asks of its arguments.
    fn declared_bounds(&self, used: &Type) -> Vec<Bound> {
        let is_type = |&id: &ItemId| matches!(self.items[id].kind, Kind::Type(_));
        let Some(id) = used.item().filter(is_type) else {
            return Vec::new();
        };
        let node = self.items[id].node;
        let values = Values::from_iter(parameter_names(node).zip(used.arguments().to_vec()));
        Vec::from_iter(
            self.types_in(id)
                .bounds(node)
                .iter()
                .map(|it| it.with(&values)),
        )
    }

    /// What a function asks of the types that it runs on: the `values` of its impl's or trait's
    /// parameters, and its own `arguments`.
    pub fn call_obligations(&self, id: ItemId, values: &Values, arguments: &[Type]) -> Vec<Bound> {
        let (item, types) = (&self.items[id], self.types_in(id));
        let mut bounds = types.bounds(item.node);
        let unnamed = arguments.iter().skip(parameter_names(item.node).count());
        for (anonymous, argument) in item.anonymous_parameters().zip(unnamed) {
            bounds.extend(types.bounds_on(argument.clone(), anonymous));
        }
        bounds.extend(
            self.header_around(id)
                .into_iter()
                .flat_map(|it| it.bounds.clone()),
        );
        self.settled(
            &bounds,
            &self.call_values(id, values, arguments),
            &Type::ANY,
        )
    }

    /// The value of each parameter in such a call, `Self` included.
    pub fn call_values(&self, id: ItemId, values: &Values, arguments: &[Type]) -> Values {
        let own = parameter_names(self.items[id].node).zip(arguments.iter().cloned());
        let header = self.header_around(id);
        let self_type = header.map(|it| ("Self", self.settle(&it.self_type, values, &Type::ANY)));
        values.iter().cloned().chain(own).chain(self_type).collect()
    }

    /// The trait `of`, for each type that comes into a function or goes out of it.
    pub(super) fn bounds_on_signature(&self, function: ItemId, of: ItemId) -> Vec<Bound> {
        let parts = self.items[function].node.children();
        let parts = parts.filter(|part| matches!(part.kind(), PARAM_LIST | RET_TYPE));
        let written = parts
            .flat_map(|it| it.children().chain([it]))
            .flat_map(written_types);
        let own = self.own_self(function);
        let types =
            written.map(|it| self.settle(&self.types_in(function).read(it), &own, &GENERIC));
        let types = types.chain(own.iter().map(|(_, value)| value.clone()));
        types
            .map(|it| self.bound_with_any_arguments(it, of))
            .collect()
    }

    /// What `Self` is within an impl.
    fn own_self(&self, id: ItemId) -> Values {
        let header = self.header_around(id);
        Values::from_iter(header.map(|it| ("Self", self.settle(&it.self_type, &[], &GENERIC))))
    }

    /// What a trait asks of a type that implements it.
    pub fn supertraits(&self, bound: &Bound) -> Vec<Bound> {
        let Bound {
            self_type,
            trait_ref,
        } = bound;
        let Some(of) = trait_ref.item() else {
            let names = standard::find(trait_ref.name()).map_or(&[][..], |it| it.supertraits);
            let traits = names
                .iter()
                .map(|name| Type::foreign(name, trait_ref.arguments().to_vec()));
            return traits
                .map(|it| Bound::new(self_type.clone(), &it))
                .collect();
        };
        let (types, node) = (self.types_in(of), self.items[of].node);
        let values = trait_values(self, of, bound);
        let asked = [types.bounds_on(Type::SELF, node), types.bounds(node)].concat();
        asked.iter().map(|asked| asked.with(&values)).collect()
    }

    /// The `bounds` with these `values` for parameters, and `others` for the rest.
    pub fn settled(&self, bounds: &[Bound], values: &Values, others: &Type) -> Vec<Bound> {
        let settle = |bound: &Bound| bound.map(|part| self.settle(part, values, others));
        bounds.iter().map(settle).collect()
    }

    fn settle(&self, written: &Type, values: &[(&str, Type)], others: &Type) -> Type {
        written.with(values).map(&mut |part| match part {
            Type::Parameter(_) => others.clone(),
            Type::Projection(base, _) if *base == GENERIC => GENERIC,
            Type::Projection(base, name) => self.project(&base, name, 0),
            named => named,
        })
    }

    /// What the associated type `base::name` is.
    fn project(&self, base: &Type, name: &'static str, depth: usize) -> Type {
        // Arithmetic on types has impls by the hundred, and each leads on to more.
        const DEPTH_LIMIT: usize = 3;
        const CHOICE_LIMIT: usize = 4;
        let members = self.evaluated_members.get(name).into_iter().flatten();
        let members = members.filter(|_| depth < DEPTH_LIMIT && matches!(base, Type::Named { .. }));
        let fitting = members.filter_map(|&member| {
            let (header, mut values) = (self.header_around(member)?, vec![("Self", base.clone())]);
            let is_type = self.items[member].node.kind() == TYPE_ALIAS;
            (is_type && unify(&header.self_type, base, &mut values)).then_some((member, values))
        });
        let fitting = Vec::from_iter(fitting.take(CHOICE_LIMIT + 1));
        let mut meanings = Vec::new();
        for (member, values) in fitting.iter().filter(|_| fitting.len() <= CHOICE_LIMIT) {
            for meaning in written_types(self.items[*member].node) {
                let meaning = self.types_in(*member).read(meaning).with(values);
                meanings.push(meaning.map(&mut |part| match part {
                    Type::Parameter(_) => Type::ANY,
                    Type::Projection(base, name) => {
                        self.project(&base, name, depth + fitting.len())
                    }
                    named => named,
                }));
            }
        }
        meanings.dedup();
        // `Vec<T>` may have the type from a standard trait, and then it is mostly made of `T`.
        let is_of_own_trait = |(member, _): &(ItemId, _)| !self.declarations(*member).is_empty();
        if base.item().is_none() && (meanings.is_empty() || !fitting.iter().all(is_of_own_trait)) {
            meanings.extend(base.arguments().iter().cloned());
        } else if meanings.len() == 1 {
            return meanings.remove(0);
        }
        Type::Unknown(meanings)
    }
}
