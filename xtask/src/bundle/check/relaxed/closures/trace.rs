//! Follows a value back to where it was made, field by field.
//!
//! ```text
//! main       store 7, %p + 4     store %p, %env     call @closure(%env)
//! closure    %q = load %env      %b = load %q + 4                          ->  %b is the 7
//! ```
//!
//! The order of instructions is ignored, so a variable has every value that is ever stored in it.

use super::MARK;
use crate::bundle::ir::{Flow, Instruction, Program, Symbol, Word};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{OnceCell, RefCell};

/// A trace that takes more steps than this is given up.
const STEP_LIMIT: usize = 1_000;

/// The way from a value to what is wanted: take one `part` of it, then add each of the `offsets`,
/// with a load between one offset and the next.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Route {
    /// The index in a pair, or the byte in an integer that packs several fields.
    pub part: i64,
    pub offsets: Vec<i64>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Query {
    pub function: Symbol,
    pub value: Word,
    pub route: Route,
}

/// The queries that lead no further, since their value is a constant, a parameter or a result.
#[derive(Default)]
pub struct Trace {
    pub sources: Vec<Query>,
    /// The queries whose value is the address of a stack slot.
    pub addresses: Vec<Query>,
    /// Whether some way was lost, as in the heap or behind a `dyn`.
    pub is_lost: bool,
}

pub struct Tracer<'a> {
    program: &'a Program,
    flows: RefCell<FxHashMap<Symbol, &'static Flow<'static>>>,
    /// The symbols that name each function with a closure in its path.
    users: OnceCell<FxHashMap<Symbol, FxHashSet<Symbol>>>,
}

impl<'a> Tracer<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            flows: RefCell::default(),
            users: OnceCell::new(),
        }
    }

    pub fn flow(&self, function: Symbol) -> &'static Flow<'static> {
        self.flows.borrow_mut().entry(function).or_insert_with(|| {
            let body = Box::leak(Box::new(self.program.body(function)));
            Box::leak(Box::new(Flow::new(body)))
        })
    }

    /// Stays within the query's function, unless the trace `is_deep`. A deep one goes on through
    /// callers and callees, to the functions that make the closures in the first function's path.
    pub fn trace(&self, query: Query, is_deep: bool) -> Trace {
        let mut search = Search {
            tracer: self,
            start: query.function,
            is_deep,
            pending: vec![query],
            trace: Trace::default(),
        };
        let mut seen = FxHashSet::default();
        while let Some(query) = search.pending.pop().filter(|_| !search.trace.is_lost) {
            if seen.insert(query.clone()) {
                search.trace.is_lost = seen.len() > STEP_LIMIT || search.step(query).is_none();
            }
        }
        search.trace
    }

    fn users(&self, function: Symbol) -> Option<&FxHashSet<Symbol>> {
        let index = || {
            let mut users = FxHashMap::<_, FxHashSet<_>>::default();
            for &user in self.program.live() {
                for used in self.program.references(user) {
                    users.entry(used).or_default().insert(user);
                }
            }
            users
        };
        self.users.get_or_init(index).get(&function)
    }
}

/// Traces a value to its sources. A step returns `None` if it loses the trail.
struct Search<'a> {
    tracer: &'a Tracer<'a>,
    start: Symbol,
    is_deep: bool,
    pending: Vec<Query>,
    trace: Trace,
}

impl Search<'_> {
    fn step(&mut self, mut query: Query) -> Option<()> {
        let flow = self.tracer.flow(query.function);
        let local = match query.value {
            Word::Local(local) => local,
            Word::Text("undef" | "poison") => return Some(()),
            // Nothing is read through the `None` of an `Option` around a closure.
            Word::Text("null") if query.route.offsets.len() > 1 => return Some(()),
            _ => {
                self.trace.sources.push(query);
                return Some(());
            }
        };
        let Some(definition) = flow.definition(local) else {
            return match flow.body.slots.contains_key(local) || flow.result_pointer() == Some(local)
            {
                true => self.slot(query, local),
                false => self.parameter(query),
            };
        };
        let route = &mut query.route;
        query.value = match (definition.opcode(), definition.field_offset()) {
            (_, Some(offset)) => {
                route.offsets[0] += offset;
                definition.value(1)?
            }
            ("getelementptr", _) => return self.result(query, definition),
            _ if !flow.only_moves(definition) => return self.result(query, definition),
            ("load", _) => {
                route.offsets.insert(0, std::mem::take(&mut route.part));
                definition.value(1)?
            }
            ("extractvalue", _) => {
                route.part = definition.number(1)?;
                definition.value(0)?
            }
            ("insertvalue", _) if definition.number(2)? == route.part => {
                route.part = 0;
                definition.value(1)?
            }
            ("insertvalue", _) => definition.value(0)?,
            _ => Word::Local(definition.locals().next()?),
        };
        self.pending.push(query);
        Some(())
    }

    /// Goes on with what is written to the wanted place in a slot.
    fn slot(&mut self, mut query: Query, slot: &'static str) -> Option<()> {
        if query.route.offsets.len() == 1 {
            let is_home = self.is_home(query.function);
            self.trace.addresses.extend(is_home.then(|| query.clone()));
            // One side may have a copy of the variable, so a deep trace goes on with its contents.
            query.route.offsets.push(0);
            self.pending.extend(self.is_deep.then_some(query));
            return Some(());
        }
        let flow = self.tracer.flow(query.function);
        for writer in flow.producers(slot) {
            let (start, length) = flow.written_range(writer)?;
            let mut next = query.clone();
            let route = &mut next.route;
            route.offsets[0] -= start;
            if !(0..length).contains(&route.offsets[0]) {
                continue;
            } else if writer.opcode() == "store" {
                (route.part, next.value) = (route.offsets.remove(0), writer.value(0)?);
            } else if writer.is_copy() {
                // `memset` is given a byte where `memcpy` is given a pointer.
                writer
                    .operands()
                    .get(1)
                    .filter(|it| it[0] == Word::Text("ptr"))?;
                next.value = writer.value(1)?;
            } else {
                self.result(next, writer)?;
                continue;
            }
            self.pending.push(next);
        }
        Some(())
    }

    /// Goes on with the argument that each caller passes.
    fn parameter(&mut self, query: Query) -> Option<()> {
        let function = query.function;
        if !self.is_deep || !function.path().contains(MARK) && self.is_home(function) {
            self.trace.sources.push(query);
            return Some(());
        }
        let mut parameters = self.tracer.flow(function).body.header.locals();
        let index = parameters.position(|name| Word::Local(name) == query.value)?;
        for &user in self.tracer.users(function)? {
            let body = self.tracer.flow(user).body;
            let uses = body.instructions().chain([&body.header]);
            for call in uses.filter(|it| it.globals().any(|named| named == function)) {
                let value = call
                    .value(index)
                    .filter(|_| call.callee() == Some(function))?;
                self.push(user, value, &query.route);
            }
        }
        Some(())
    }

    /// Goes on with what the callee returns, if that may be a closure or come from one.
    fn result(&mut self, query: Query, instruction: &Instruction) -> Option<()> {
        let is_home = self.is_home(query.function);
        let is_followed = |it: &Symbol| !is_home || it.path().contains(MARK) || self.is_maker(*it);
        let callee = instruction
            .callee()
            .filter(|it| self.is_deep && it.is_defined());
        let Some(callee) = callee.filter(is_followed) else {
            return is_home.then(|| self.trace.sources.push(query));
        };
        let flow = self.tracer.flow(callee);
        let returns = flow.body.instructions().filter(|it| it.opcode() == "ret");
        for value in returns.filter_map(|it| flow.result_pointer().map(Word::Local).or(it.value(0)))
        {
            self.push(callee, value, &query.route);
        }
        Some(())
    }

    fn push(&mut self, function: Symbol, value: Word, route: &Route) {
        self.pending.push(Query {
            function,
            value,
            route: route.clone(),
        });
    }

    /// Whether a trace may end in `function`. Elsewhere, a value may still be a part of a closure.
    fn is_home(&self, function: Symbol) -> bool {
        function == self.start || self.is_maker(function)
    }

    fn is_maker(&self, function: Symbol) -> bool {
        self.start.path().contains(&(function.path() + MARK))
    }
}
