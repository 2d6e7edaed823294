//! Which of the program's functions a path in MIR may mean.
//!
//! ```text
//! <T as Key>::key      with T = Edge: the `key` of `impl Key for Edge`, or else the trait's default
//! Total::<T>::inner    the method of each inherent impl that fits `Total<Edge>`
//! helper::<T>          each kept function or constant of that name
//! ```

use super::{Callbacks, Caller, Task};
use crate::bundle::evidence::{Instantiation, Owner};
use crate::bundle::resolve::{Bound, ItemId, Kind, Type, Values, parameter_names, trait_values};

impl Callbacks<'_> {
    /// The value of each parameter that is known in an instance, `Self` included.
    pub(super) fn parameters(&self, instance: &Instantiation) -> Values {
        (self.evidence.index).call_values(instance.function, &instance.values, &instance.arguments)
    }

    /// Adds the parameters that could be any type. Those of the items inside `id` hide its own.
    pub(super) fn with_unknown_parameters(&self, id: ItemId, known: &Values) -> Values {
        let (index, item) = (self.evidence.index, &self.evidence.index.items[id]);
        let inner = item.node.descendants();
        let outer = item.container.map(|container| index.items[container].node);
        let own = outer
            .into_iter()
            .chain([item.node])
            .flat_map(parameter_names);
        let unknown = |name| (name, Type::ANY);
        (inner.flat_map(parameter_names).map(unknown))
            .chain(known.iter().cloned())
            .chain(own.chain(["Self"]).map(unknown))
            .collect()
    }

    /// Notes what a body may call by `path`, given the `values` of its parameters. Returns the
    /// path's last name.
    pub(super) fn mention(&mut self, path: &'static str, values: &Values) -> Option<&'static str> {
        let (name, symbol) = self.symbols.read_mir_path(path, values)?;
        let (namesakes, arguments) = (self.named(name), &symbol.arguments);
        let owner = symbol.owner.types();
        let is_own = match symbol.owner {
            Owner::Impl(bound) => self.call_through_trait(bound, &namesakes, arguments),
            _ => self.call_directly(&owner, &namesakes, arguments),
        };
        for handed in arguments.iter().chain([&owner]).filter(|_| !is_own) {
            self.expose_parts(handed, Caller::Uninstantiated);
            self.ask_of_keys(handed);
        }
        Some(name)
    }

    /// A body that names `dyn Trait` may put any of its types behind it, for other code to call.
    pub(super) fn make_object(
        &mut self,
        object: &'static str,
        paths: &[&'static str],
        values: &Values,
    ) {
        let trait_ref = self.symbols.read_mir_type(object, values);
        let Some(of) = trait_ref.item() else {
            for path in paths {
                let coerced = self.symbols.read_mir_type(path, values);
                self.expose_parts(&coerced, Caller::Instantiated);
                (self.found.bounds).extend(coerced.item().map(|_| Bound::new(coerced, &trait_ref)));
            }
            return;
        };
        for member in self.evidence.index.members(of) {
            let namesakes = self.named(self.evidence.index.items[member].name());
            self.call_through_trait(Bound::new(Type::ANY, &trait_ref), &namesakes, &[]);
        }
    }

    pub(super) fn named(&self, name: &str) -> Vec<ItemId> {
        self.code.get(name).cloned().unwrap_or_default()
    }

    /// Returns whether the function is surely the program's. A free one may have a foreign namesake.
    fn call_directly(
        &mut self,
        self_type: &Type,
        namesakes: &[ItemId],
        arguments: &[Type],
    ) -> bool {
        let (evidence, mut is_own) = (self.evidence, false);
        for &id in namesakes {
            let call = |values| Task::Call(id, values, arguments.to_vec());
            let Some(container) = evidence.index.items[id].container else {
                self.when(id, call(Values::new()));
                continue;
            };
            let header = evidence.index.header(container);
            let header = header.filter(|_| matches!(self_type, Type::Named { .. }));
            if let Some((header, values)) =
                header.and_then(|it| Some((it, it.fit(self_type, None)?)))
            {
                self.when(header.own_type().unwrap_or(container), call(values));
                is_own = true;
            }
        }
        is_own
    }

    /// Returns whether the method is surely the program's.
    fn call_through_trait(
        &mut self,
        mut bound: Bound,
        namesakes: &[ItemId],
        arguments: &[Type],
    ) -> bool {
        let index = self.evidence.index;
        // A `dyn Trait` stands for any type that has the trait.
        if (bound.self_type.item()).is_some_and(|it| matches!(index.items[it].kind, Kind::Trait)) {
            bound.self_type = Type::ANY;
        }
        let fitting = index.impls_for(&bound);
        let in_container = |container| {
            let mut members = namesakes.iter().copied();
            members.find(|&member| index.items[member].container == Some(container))
        };
        let declared = bound
            .trait_ref
            .item()
            .and_then(|of| Some((of, in_container(of)?)));
        let is_own = bound.trait_ref.item().is_some()
            || bound.self_type.item().is_some()
                && fitting.iter().any(|&(id, _)| in_container(id).is_some());
        for (id, values) in fitting {
            let call = match (in_container(id), declared) {
                (Some(member), _) => Task::Call(member, values, arguments.to_vec()),
                (None, Some((of, default))) => {
                    Task::Call(default, trait_values(index, of, &bound), arguments.to_vec())
                }
                // The impl is a derive, or leaves the method to the foreign trait's default.
                (None, None) if bound.trait_ref.item().is_none() => Task::Offer(id, values),
                (None, None) => continue,
            };
            self.when(id, call);
        }
        if matches!(bound.self_type, Type::Named { .. }) {
            self.found.bounds.push(bound);
        }
        is_own
    }
}
