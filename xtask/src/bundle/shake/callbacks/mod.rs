//! Keeps the code that the standard library could call back in another release.
//!
//! ```text
//! impl Ord for Total { fn cmp(..) { .. } }    Rust 1.95's `min` calls `lt`, so `cmp` has no instance.
//! best.min(Total(x))                          Rust 1.85's calls `cmp`, so its body has to stay.
//! ```
//!
//! The instances say what the code in the file calls. They do not say what the judge's standard
//! library, or its build of a provided crate, will call. So a type that is handed to such code is
//! *exposed*: each of its kept impls of a foreign trait keeps every method, with its body. What those
//! bodies call in turn is read from their [`Mir`], or else found by name.

mod calls;

use super::facts::{Code, Fact, Facts};
use crate::bundle::evidence::{Evidence, Instantiation, Mir, Symbols, function_name, paths, split};
use crate::bundle::load::Role;
use crate::bundle::resolve::{
    Bound, Choice, Form, Header, ItemId, Kind, Type, Values, standard, unify, written_types,
};
use crate::bundle::syntax::SyntaxKind::{CONST, STATIC, TYPE_ALIAS};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// After so many instances a function is taken for any types, which ends polymorphic recursion.
const INSTANCE_LIMIT: usize = 32;

pub struct Callbacks<'a> {
    evidence: &'a Evidence<'a>,
    symbols: Symbols<'a, 'a>,
    mir: Mir,
    /// By name, all that has MIR: functions, constants and statics.
    code: FxHashMap<&'static str, Vec<ItemId>>,
    /// The impls of foreign traits, by the program's types that they are for.
    foreign_impls: FxHashMap<ItemId, Vec<ItemId>>,
    /// Each task waits until an item is kept.
    waiting: Vec<(ItemId, Task)>,
    seen: FxHashSet<(ItemId, Task)>,
    instance_counts: FxHashMap<ItemId, usize>,
    found: Found,
}

/// What the walk has to add.
#[derive(Default)]
pub struct Found {
    /// The functions that count as running.
    pub instances: Vec<Instantiation>,
    /// The bounds that have to hold.
    pub bounds: Vec<Bound>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Task {
    /// Foreign code has a value of this type.
    Expose(Type),
    /// Foreign code may call this impl, with these values for its parameters.
    Offer(ItemId, Values),
    /// This function may run, with these values for its impl's parameters, and these for its own.
    Call(ItemId, Values, Vec<Type>),
    /// The closures and impls inside this function may run.
    Enter(ItemId),
    /// The arms that a constant rules out in this item may run.
    FollowArms(ItemId),
}

impl<'a> Callbacks<'a> {
    pub fn new(evidence: &'a Evidence<'a>) -> Self {
        let mut callbacks = Self {
            evidence,
            symbols: Symbols::new(evidence.index),
            mir: Mir::default(),
            code: evidence.index.by_name(|item| {
                item.body().is_some() || matches!(item.node.kind(), CONST | STATIC)
            }),
            foreign_impls: FxHashMap::default(),
            waiting: Vec::new(),
            seen: FxHashSet::default(),
            instance_counts: FxHashMap::default(),
            found: Found::default(),
        };
        let has_provided = evidence
            .index
            .crates
            .iter()
            .any(|it| it.role == Role::Provided);
        for (id, header) in evidence.index.headers() {
            let Some(name) = header.foreign_trait() else {
                continue;
            };
            let is_offered = has_provided || !standard::is_called_alike(name);
            for anchor in header.anchors().filter(|_| is_offered) {
                callbacks.foreign_impls.entry(anchor).or_default().push(id);
            }
            // Overflow checks add paths of unwinding, and so drops, that no build here has.
            if name == "Drop" {
                callbacks.when(id, Task::Offer(id, Values::new()));
            }
        }
        // The compiler writes `drop_in_place` itself, and it calls nothing but `Drop`.
        let foreign = evidence.instances.foreign.iter().copied();
        callbacks.hand_over(foreign.filter(|symbol| function_name(symbol) != "drop_in_place"));
        callbacks
    }

    /// Follows what has become possible with the items kept so far. Returns `None` once nothing has.
    pub fn advance(&mut self, facts: &mut Facts) -> Option<Found> {
        let is_due = |(item, _): &mut (ItemId, Task)| facts.is_live(*item);
        let due: Vec<_> = self.waiting.extract_if(.., is_due).collect();
        due.first()?;
        for (_, task) in due {
            match task {
                Task::Expose(exposed) => self.expose(&exposed),
                Task::Offer(id, values) => self.offer(id, &values),
                Task::Call(id, values, arguments) => self.call(id, values, arguments, facts),
                Task::FollowArms(id) => self.follow_arms(id, facts),
                Task::Enter(id) => self.follow(id, &Values::new(), true, facts),
            }
        }
        Some(std::mem::take(&mut self.found))
    }

    fn when(&mut self, kept: ItemId, task: Task) {
        if self.seen.insert((kept, task.clone())) {
            self.waiting.push((kept, task));
        }
    }

    /// Follows every arm of the branches in which another machine's constants may choose otherwise.
    /// Returns whether that is possible: rustc takes an arm out of the MIR too, where it can
    /// evaluate the constant without knowing the generic arguments.
    ///
    /// `if T::NEEDS_DROP { .. }` keeps both arms, and `if WIDE { .. }` only one.
    pub fn follow_all_arms(&mut self, id: ItemId, choices: &[&Choice]) -> bool {
        let bodies = self.mir.bodies(self.evidence.index, id);
        let is_intact = |choice: &&Choice| match choice.form {
            Form::Embedded => false,
            Form::Tested if choice.inputs.names.is_empty() => false,
            form => (choice.inputs.names.iter())
                .all(|name| bodies.iter().any(|it| it.uses(name, form == Form::Tested))),
        };
        let has_all_arms = !bodies.is_empty() && choices.iter().all(is_intact);
        if has_all_arms {
            self.when(id, Task::FollowArms(id));
        }
        has_all_arms
    }

    fn follow_arms(&mut self, id: ItemId, facts: &mut Facts) {
        let (instances, item) = (&self.evidence.instances, &self.evidence.index.items[id]);
        if item.is_const_fn() || !item.is_function() {
            self.follow(id, &Values::new(), false, facts);
        }
        for instance in instances.of(id) {
            self.follow(id, &self.parameters(instance), false, facts);
        }
        self.hand_over(instances.of(id).map(|instance| instance.symbol));
    }

    /// Assumes that these instances may call anything that they were handed, as their names list it.
    fn hand_over(&mut self, symbols: impl Iterator<Item = &'static str>) {
        let evidence = self.evidence;
        let mut arguments = BTreeSet::new();
        for symbol in symbols {
            let may_be_key = symbol.contains(standard::COLLECTIONS);
            let own = self.symbols.own_arguments(symbol).into_iter();
            arguments.extend(own.map(|path| (path, may_be_key)));
        }
        for (path, may_be_key) in arguments {
            let handed = self.symbols.read_type(path);
            self.expose_parts(&handed);
            for name in standard::ASKED_OF_KEYS.iter().filter(|_| may_be_key) {
                self.found
                    .bounds
                    .push(Bound::standard(handed.clone(), name));
            }
            if handed.item().is_some() || evidence.instances.has_symbol(path) {
                continue;
            }
            // The argument is a function or a closure that this release never calls, or a type inside a function.
            let segments = split(path, "::");
            for (at, name) in segments.iter().enumerate() {
                for &id in evidence.index.functions.get(name).into_iter().flatten() {
                    match at + 1 == segments.len() {
                        true => self.when(id, Task::Call(id, Values::new(), Vec::new())),
                        false => self.when(id, Task::Enter(id)),
                    }
                }
            }
        }
    }

    fn expose_parts(&mut self, handed: &Type) {
        for part in handed.parts() {
            if let Some(item) = part.item() {
                self.when(item, Task::Expose(part.clone()));
            }
        }
    }

    fn expose(&mut self, exposed: &Type) {
        let impls = exposed.item().and_then(|it| self.foreign_impls.get(&it));
        for id in impls.cloned().unwrap_or_default() {
            let types = self
                .evidence
                .index
                .header(id)
                .into_iter()
                .flat_map(Header::types);
            for own in types.filter(|own| own.item() == exposed.item()) {
                let mut values = Values::new();
                if unify(own, exposed, &mut values) {
                    self.when(id, Task::Offer(id, values));
                }
            }
        }
    }

    fn offer(&mut self, id: ItemId, values: &Values) {
        let (index, item) = (self.evidence.index, &self.evidence.index.items[id]);
        // A derive only hands its work on to the fields.
        if let (Kind::Derive(_), Some(owner)) = (&item.kind, item.parent) {
            for field in index.field_types(owner) {
                self.expose_parts(&filled(&field, values));
            }
            return;
        }
        for member in index.members(id) {
            let node = index.items[member].node;
            if node.kind() == TYPE_ALIAS {
                for meaning in written_types(node) {
                    self.expose_parts(&filled(&index.types_in(member).read(meaning), values));
                }
            } else if index.items[member].body().is_some() {
                self.when(id, Task::Call(member, values.clone(), Vec::new()));
            }
        }
    }

    fn call(&mut self, id: ItemId, values: Values, arguments: Vec<Type>, facts: &mut Facts) {
        if self.evidence.instances.covers(id, &values, &arguments) {
            return;
        }
        let count = self.instance_counts.entry(id).or_default();
        *count += 1;
        let (values, arguments) = match (*count).cmp(&INSTANCE_LIMIT) {
            std::cmp::Ordering::Less => (values, arguments),
            std::cmp::Ordering::Equal => (Values::new(), Vec::new()),
            std::cmp::Ordering::Greater => return,
        };
        let instance = Instantiation {
            function: id,
            symbol: "",
            values,
            arguments,
        };
        self.follow(id, &self.parameters(&instance), false, facts);
        if self.evidence.index.items[id].is_function() {
            self.found.instances.push(instance);
        }
    }

    /// Reads an item's MIR, or only that of the closures and impls in it.
    fn follow(&mut self, id: ItemId, values: &Values, is_nested_only: bool, facts: &mut Facts) {
        let bodies = self.mir.bodies(self.evidence.index, id);
        let is_function = self.evidence.index.items[id].is_function();
        if is_function && (bodies.is_empty() || self.evidence.coverage.is_unbuilt(id)) {
            return facts.learn(Fact::Body(id, Code::Unchecked));
        }
        let values = self.with_unknown_parameters(id, values);
        for body in bodies.iter().filter(|it| it.is_nested || !is_nested_only) {
            let paths: BTreeSet<_> = body.text.lines().flat_map(paths).collect();
            let objects = paths.iter().filter(|path| path.starts_with("dyn "));
            for object in objects {
                self.make_object(object, &paths, &values);
            }
            paths.iter().for_each(|path| self.mention(path, &values));
        }
    }
}

/// `written` with these values for its parameters, and any type for the others.
fn filled(written: &Type, values: &Values) -> Type {
    written.with(values).map(&mut |part| match part {
        Type::Parameter(_) | Type::Projection(..) => Type::ANY,
        known => known,
    })
}
