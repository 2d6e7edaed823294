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
mod exposure;

use super::facts::{Code, Fact, Facts};
use crate::bundle::evidence::{
    Evidence, Instantiation, Mir, Symbols, by_exported_name, function_name,
};
use crate::bundle::resolve::{
    Bound, ConstantChoice, Form, Header, Item, ItemId, ItemPart, Kind, Namespace, Part, Resolution,
    Type, Values,
};
use crate::bundle::syntax::SyntaxKind::{CONST, IMPL, STATIC};
use crate::bundle::syntax::Tokens;
use exposure::asked_of_keys;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Ordering;

/// After so many tasks for one item, it is taken with any types. That ends the search where types
/// grow without bound, as with `type Item = Next<Next<N>>`.
const TASK_LIMIT: usize = 32;

pub struct Callbacks<'a> {
    evidence: &'a Evidence<'a>,
    symbols: Symbols<'a, 'a>,
    mir: Mir,
    /// By name, all that has MIR: functions, constants and statics.
    code: FxHashMap<&'static str, Vec<ItemId>>,
    /// The impls of foreign traits, by the program's types that they are for.
    foreign_impls: FxHashMap<ItemId, Vec<ItemId>>,
    /// Each task waits until an item is kept, and has the function whose body gave rise to it.
    waiting: Vec<(ItemId, Task, Option<ItemId>)>,
    /// The function whose body gives rise to the tasks that are added now.
    caller: Option<ItemId>,
    seen: FxHashSet<(ItemId, Task)>,
    /// The last name of each path of MIR that has been followed.
    mentioned: FxHashMap<(&'static str, Values), Option<&'static str>>,
    /// Whether some instance hands a type of the program to a crate that the judge provides.
    hands_to_provided: bool,
    followed: FxHashSet<(ItemId, Values, bool)>,
    /// How many tasks there have been that differ only in their types.
    counts: FxHashMap<(ItemId, Task), usize>,
    found: Found,
}

/// What the walk has to add.
#[derive(Default)]
pub struct Found {
    /// The functions that count as running, each with its caller unless that is foreign code.
    pub instances: Vec<(Instantiation, Option<ItemId>)>,
    /// The bounds that have to hold.
    pub bounds: Vec<Bound>,
}

/// The foreign code that a type is handed to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Caller {
    /// The code has an instance, which shows the conversions that it makes in any release.
    Instantiated,
    /// Only MIR shows that the code may run.
    Uninstantiated,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Task {
    /// Foreign code has a value of this type.
    Expose(Type, Caller),
    /// This method of a trait's impl may run, once the impl is kept.
    Override(ItemId),
    /// The collections in this item's type may ask something of their keys.
    AskOfKeys(ItemId),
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
            code: by_exported_name(evidence.index, Namespace::Value, has_mir),
            foreign_impls: FxHashMap::default(),
            waiting: Vec::new(),
            caller: None,
            seen: FxHashSet::default(),
            mentioned: FxHashMap::default(),
            hands_to_provided: false,
            followed: FxHashSet::default(),
            counts: FxHashMap::default(),
            found: Found::default(),
        };
        callbacks.hands_to_provided = callbacks.hands_types_to_provided();
        for (id, header) in evidence.index.headers() {
            for anchor in header
                .anchors()
                .filter(|_| header.foreign_trait().is_some())
            {
                callbacks.foreign_impls.entry(anchor).or_default().push(id);
            }
        }
        for (id, item) in evidence.index.items() {
            callbacks.add_roots(id, item);
        }
        // The compiler writes `drop_in_place` itself, and it calls nothing but `Drop`.
        let foreign = evidence.instances.foreign.iter().copied();
        callbacks.hand_over(foreign.filter(|symbol| function_name(symbol) != "drop_in_place"));
        callbacks
    }

    /// Notes what another release may call in an item, whatever the instances say.
    fn add_roots(&mut self, id: ItemId, item: &Item) {
        let (index, header) = (self.evidence.index, self.evidence.index.header_around(id));
        // Overflow checks add paths of unwinding, and so drops, that no build here has.
        if item.is_function() && header.and_then(Header::foreign_trait) == Some("Drop") {
            self.when(item.container.unwrap_or(id), Task::call(id));
        }
        // `impl Roots for u64 { fn isqrt(self) }` runs in a release that has no `u64::isqrt` yet.
        // Without the override, the trait's default would silently run there.
        let is_for_foreign = item.is_function() && header.is_some_and(|it| it.own_type().is_none());
        if is_for_foreign && !self.evidence.instances.is_only_own_name(item.name()) {
            for declaration in index.declarations(id) {
                let has_default = index.items[declaration].body().is_some();
                if has_default {
                    self.when(declaration, Task::Override(id));
                }
            }
        }
        // `fn make() -> Total { impl Ord for Total { .. } .. }`
        let body = item.body().filter(|body| body.tokens().has("impl"));
        if body.is_some_and(|body| body.descendants().any(|node| node.kind() == IMPL)) {
            self.when(id, Task::Enter(id));
        }
        // `static HEAP: BinaryHeap<Edge> = BinaryHeap::new();` leaves no instance.
        if matches!(item.kind, Kind::Value | Kind::Member | Kind::Type(_))
            && item
                .head()
                .iter()
                .any(|word| asked_of_keys(word.text).is_some())
        {
            self.when(id, Task::AskOfKeys(id));
        }
    }

    /// Follows what has become possible with the items kept so far. Returns `None` once nothing has.
    pub fn advance(&mut self, facts: &mut Facts) -> Option<Found> {
        let is_due = |(item, ..): &mut (ItemId, _, _)| facts.is_live(*item);
        let due: Vec<_> = self.waiting.extract_if(.., is_due).collect();
        due.first()?;
        for (_, task, caller) in due {
            self.caller = caller;
            match task {
                Task::Expose(exposed, caller) => self.expose(&exposed, caller),
                Task::Override(id) => {
                    let of = self.evidence.index.items[id].container;
                    self.when(of.unwrap_or(id), Task::call(id));
                }
                Task::AskOfKeys(id) => {
                    let types = self.evidence.index.handed_types(id);
                    types.iter().for_each(|it| self.ask_of_keys(it));
                }
                Task::Offer(id, values) => self.offer(id, &values),
                Task::Call(id, values, arguments) => self.call(id, values, arguments, facts),
                Task::FollowArms(id) => self.follow_arms(id, facts),
                Task::Enter(id) => self.follow(id, &Values::new(), true, facts),
            }
        }
        self.caller = None;
        Some(std::mem::take(&mut self.found))
    }

    fn when(&mut self, kept: ItemId, task: Task) {
        if !self.seen.insert((kept, task.clone())) {
            return;
        }
        let general = match &task {
            Task::Expose(exposed, caller) => Task::Expose(exposed.with_any_arguments(), *caller),
            Task::Offer(id, _) => Task::Offer(*id, Values::new()),
            Task::Call(id, ..) => Task::call(*id),
            _ => task.clone(),
        };
        let count = self.counts.entry((kept, general.clone())).or_default();
        *count += 1;
        match (*count).cmp(&TASK_LIMIT) {
            Ordering::Less => self.waiting.push((kept, task, self.caller)),
            Ordering::Equal => self.waiting.push((kept, general, self.caller)),
            Ordering::Greater => {}
        }
    }

    /// Follows every arm of the branches in which another machine's constants may choose otherwise.
    /// Returns whether that is possible: rustc takes an arm out of the MIR too, where it can
    /// evaluate the constant without knowing the generic arguments.
    ///
    /// `if T::NEEDS_DROP { .. }` keeps both arms, and `if WIDE { .. }` only one.
    pub fn follow_all_arms(&mut self, id: ItemId, choices: &[&ConstantChoice]) -> bool {
        let bodies = self.mir.bodies(self.evidence.index, id);
        let is_intact = |choice: &&ConstantChoice| match choice.form {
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

    fn call(&mut self, id: ItemId, values: Values, arguments: Vec<Type>, facts: &mut Facts) {
        if self.evidence.instances.covers(id, &values, &arguments) {
            return;
        }
        let instance = Instantiation {
            function: id,
            symbol: "",
            values,
            arguments,
        };
        let caller = self.caller;
        self.follow(id, &self.parameters(&instance), false, facts);
        if self.evidence.index.items[id].is_function() {
            self.found.instances.push((instance, caller));
        }
    }

    /// Reads an item's MIR, or only that of the closures and impls in it.
    fn follow(&mut self, id: ItemId, values: &Values, is_nested_only: bool, facts: &mut Facts) {
        let values = self.with_unknown_parameters(id, values);
        if !self.followed.insert((id, values.clone(), is_nested_only)) {
            return;
        }
        let bodies = self.mir.bodies(self.evidence.index, id);
        let is_function = self.evidence.index.items[id].is_function();
        if is_function && (bodies.is_empty() || self.evidence.coverage.is_unbuilt(id)) {
            return facts.learn(Fact::Body(id, Code::Untraced));
        }
        let mut names = FxHashSet::default();
        self.caller = Some(id);
        for body in bodies.iter().filter(|it| it.is_nested || !is_nested_only) {
            for object in body.types().iter().filter(|it| it.starts_with("dyn ")) {
                self.make_object(object, body.types(), &values);
            }
            // Many instances have a path in common, with the same values for what it mentions.
            for &path in body.operands() {
                let used = values.iter().filter(|(name, _)| path.contains(name));
                let key = (path, Values::from_iter(used.cloned()));
                let known = self.mentioned.get(&key).copied();
                let name = known.unwrap_or_else(|| self.mention(path, &values));
                self.mentioned.insert(key, name);
                names.extend(name);
            }
        }
        if !is_nested_only {
            self.follow_source(id, &names, facts);
        }
    }

    /// Follows what the source names and the MIR does not: a `thread_local!`, or the value of a
    /// constant inside the body.
    fn follow_source(&mut self, id: ItemId, in_mir: &FxHashSet<&str>, facts: &mut Facts) {
        let index = self.evidence.index;
        let found = index.references(ItemPart {
            item: id,
            part: index.items[id]
                .body()
                .map_or(Part::Signature, |_| Part::Body),
            all_rules: false,
        });
        for target in found.paths.iter().flat_map(Resolution::own_targets) {
            match &index.items[target] {
                item if has_mir(item) && in_mir.contains(item.name()) => {}
                item if has_mir(item) => self.when(target, Task::call(target)),
                item if matches!(item.kind, Kind::Opaque | Kind::Value) && !item.is_function() => {
                    facts.need([target], Code::Untraced);
                }
                _ => {}
            }
        }
    }
}

impl Task {
    /// The function may run with any types.
    fn call(function: ItemId) -> Self {
        Self::Call(function, Values::new(), Vec::new())
    }
}

fn has_mir(item: &Item) -> bool {
    item.body().is_some() || matches!(item.node.kind(), CONST | STATIC)
}
