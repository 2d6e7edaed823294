//! What foreign code may do with the program's types that it is handed.
//!
//! ```text
//! core::cmp::min::<kit::Total>      every method of `Total`'s kept impls of foreign traits may run
//! <BinaryHeap<kit::Edge>>::new      besides, `impl Ord for Edge` stays, as some releases ask for it
//! ```

use super::{Callbacks, Caller, Task};
use crate::bundle::evidence::split;
use crate::bundle::load::Role;
use crate::bundle::resolve::{Bound, ItemId, Kind, Type, Values, standard, unify, written_types};
use crate::bundle::syntax::SyntaxKind::TYPE_ALIAS;
use std::collections::BTreeSet;

/// What the standard collections ask of their keys. Which of their methods ask differs by release:
/// `BinaryHeap::new` needs `Ord` in Rust 1.89, and does not in 1.95.
const KEYED: [[&str; 2]; 5] = [
    ["BTreeMap", "Ord"],
    ["BTreeSet", "Ord"],
    ["BinaryHeap", "Ord"],
    ["HashMap", "Hash"],
    ["HashSet", "Hash"],
];

pub fn asked_of_keys(collection: &str) -> Option<&'static str> {
    let entry = KEYED.iter().find(|[name, _]| *name == collection);
    entry.map(|[_, asked]| *asked)
}

impl Callbacks<'_> {
    /// Assumes that these instances may call anything that they were handed, as their names list it.
    pub(super) fn hand_over(&mut self, symbols: impl Iterator<Item = &'static str>) {
        let (evidence, mut arguments) = (self.evidence, BTreeSet::new());
        for symbol in symbols {
            arguments.extend(self.symbols.own_arguments(symbol));
            if KEYED.iter().any(|[name, _]| symbol.contains(name)) {
                let owner = self.symbols.read(symbol).map(|it| it.owner.types());
                owner.iter().for_each(|it| self.ask_of_keys(it));
            }
        }
        for path in arguments {
            let handed = self.symbols.read_type(path);
            self.expose_parts(&handed, Caller::Instantiated);
            if handed.item().is_some() || evidence.instances.has_symbol(path) {
                continue;
            }
            // The argument is a function or a closure that this release never calls, or a type inside a function.
            let segments = split(path, "::");
            for (at, name) in segments.iter().enumerate() {
                for &id in self.named(name).iter() {
                    match at + 1 == segments.len() {
                        true => self.when(id, Task::call(id)),
                        false => self.when(id, Task::Enter(id)),
                    }
                }
            }
        }
    }

    pub(super) fn hands_types_to_provided(&self) -> bool {
        let provided = self
            .evidence
            .index
            .crates
            .iter()
            .filter(|it| it.role == Role::Provided);
        let names = Vec::from_iter(provided.map(|it| format!("{}::", it.name)));
        let symbols = self.evidence.instances.foreign.iter();
        let symbols = symbols.filter(|symbol| names.iter().any(|name| symbol.contains(name)));
        let mut arguments = symbols.flat_map(|symbol| self.symbols.own_arguments(symbol));
        arguments.any(|it| self.symbols.read_type(it).item().is_some())
    }

    pub(super) fn ask_of_keys(&mut self, used: &Type) {
        for part in used.parts().into_iter().filter(|it| it.item().is_none()) {
            let bound = asked_of_keys(part.name()).zip(part.arguments().first());
            let bound = bound.map(|(asked, key)| Bound::standard(key.clone(), asked));
            self.found.bounds.extend(bound);
        }
    }

    pub(super) fn expose_parts(&mut self, handed: &Type, caller: Caller) {
        for part in handed.parts() {
            if let Some(item) = part.item() {
                self.when(item, Task::Expose(part.clone(), caller));
            }
        }
    }

    pub(super) fn expose(&mut self, exposed: &Type, caller: Caller) {
        let index = self.evidence.index;
        // A provided crate, unlike the standard library, may have operators among its bounds.
        let has_provided = self.hands_to_provided
            || caller == Caller::Uninstantiated
                && index.crates.iter().any(|it| it.role == Role::Provided);
        let impls = exposed.item().and_then(|it| self.foreign_impls.get(&it));
        for id in impls.cloned().unwrap_or_default() {
            let header = index.header(id).filter(|header| {
                has_provided || may_be_called(header.foreign_trait().unwrap_or_default(), caller)
            });
            let types = header.into_iter().flat_map(|header| header.types());
            for own in types.filter(|own| own.item() == exposed.item()) {
                let mut values = Values::new();
                if unify(own, exposed, &mut values) {
                    self.when(id, Task::Offer(id, values));
                }
            }
        }
    }

    pub(super) fn offer(&mut self, id: ItemId, values: &Values) {
        let (index, item) = (self.evidence.index, &self.evidence.index.items[id]);
        // A derive only hands its work on to the fields.
        if let (Kind::Derive(_), Some(owner)) = (&item.kind, item.parent) {
            for field in index.field_types(owner) {
                self.expose_parts(&filled(&field, values), Caller::Instantiated);
            }
            return;
        }
        for member in index.members(id) {
            let node = index.items[member].node;
            if node.kind() == TYPE_ALIAS {
                for meaning in written_types(node) {
                    self.expose_parts(
                        &filled(&index.types_in(member).read(meaning), values),
                        Caller::Instantiated,
                    );
                }
            } else if index.items[member].body().is_some() {
                self.when(id, Task::Call(member, values.clone(), Vec::new()));
            }
        }
    }
}

/// Whether the standard library may call an impl of this trait where no instance shows it. Its
/// generic code has no operator among its bounds, and every release has to make the same conversions.
fn may_be_called(name: &str, caller: Caller) -> bool {
    match name {
        "From" | "TryFrom" => caller == Caller::Uninstantiated,
        _ => standard::operator_method(name).is_none(),
    }
}

/// `written` with these values for its parameters, and any type for the others.
fn filled(written: &Type, values: &Values) -> Type {
    written.with(values).map(&mut |part| match part {
        Type::Parameter(_) | Type::Projection(..) => Type::ANY,
        known => known,
    })
}
