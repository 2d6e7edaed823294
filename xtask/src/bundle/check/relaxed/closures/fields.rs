//! Checks that two operands read the same field: `p.a - p.b` is not `p.b - p.a`.
//!
//! Within a changed closure, the offsets of one field differ between the sides. Each side's operand
//! is then traced out of the closure, to the variable that it captured.

use super::trace::{Query, Route, Trace, Tracer};
use super::{MARK, is_closure, is_given_a_closure, is_named};
use crate::bundle::check::pairs::{Bijection, Both, Mismatch};
use crate::bundle::ir::{Instruction, Program, Symbol, Word};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeSet;

/// Only this many members of one operand are traced, since a table may have thousands.
const MEMBER_LIMIT: usize = 16;

/// Two operands that have to be the same value, and the instructions that they belong to.
pub type Aligned<'a> = (Both<Word>, Both<&'a Instruction>);

pub struct Fields<'a> {
    tracers: Both<Tracer<'a>>,
    /// For each function of Cargo's build that was compared here, its locals and their partners.
    partners: RefCell<FxHashMap<Symbol, Bijection<&'static str>>>,
}

impl<'a> Fields<'a> {
    pub fn new(programs: Both<&'a Program>) -> Self {
        Self {
            tracers: programs.map(Tracer::new),
            partners: RefCell::default(),
        }
    }

    /// Whether `function` is a closure that is made by other instructions in the bundle.
    pub fn may_have_other_captures(&self, function: Symbol) -> bool {
        let (path, partners) = (function.path(), self.partners.borrow());
        is_closure(&path) && (partners.keys()).any(|maker| path.starts_with(&(maker.path() + MARK)))
    }

    pub(super) fn compare(
        &self,
        functions: Both<Symbol>,
        locals: Bijection<&'static str>,
        aligned: &[Aligned],
    ) -> Result<(), Mismatch> {
        self.partners.borrow_mut().insert(functions[0], locals);
        for &(values, pair) in aligned {
            for route in self.routes(functions[0], values[0], pair[0]) {
                let queries = [0, 1].map(|side| Query {
                    function: functions[side],
                    value: values[side],
                    route: route.clone(),
                });
                if !self.may_agree(&queries) {
                    return Err(Mismatch::at(pair));
                }
            }
        }
        Ok(())
    }

    /// The routes to an operand itself, and to its members if it is put together in this function.
    fn routes(&self, function: Symbol, value: Word, user: &Instruction) -> Vec<Route> {
        let route = |part, offsets| Route { part, offsets };
        let flow = self.tracers[0].flow(function);
        let mut routes = vec![route(0, vec![0])];
        let Word::Local(local) = value else {
            return routes;
        };
        // A closure may be only a pointer to what it captures, or be passed behind a `dyn`.
        let pointer_store = [Word::Text("store"), Word::Text("ptr"), value];
        let tells_of_closure = |it: Symbol| it.is_vtable() || it.path().contains(MARK);
        match flow.definition(local) {
            _ if user.words.starts_with(&pointer_store) => routes.clear(),
            Some(pair) if pair.opcode() == "insertvalue" => routes.push(route(1, vec![0])),
            None if !user.is_indirect_call() && !user.globals().any(tells_of_closure) => {
                let writers = flow.producers(local).take(MEMBER_LIMIT);
                let ranges = BTreeSet::from_iter(writers.filter_map(|it| flow.written_range(it)));
                routes.extend(ranges.iter().map(|&(start, _)| route(0, vec![start, 0])));
            }
            _ => {}
        }
        routes
    }

    /// Traces the operands within their functions, and further if that does not show them equal.
    fn may_agree(&self, queries: &Both<Query>) -> bool {
        let trace = |is_deep| [0, 1].map(|it| self.tracers[it].trace(queries[it].clone(), is_deep));
        let (path, near) = (queries[0].function.path(), trace(false));
        let flow = self.tracers[0].flow(queries[0].function);
        // A closure's captures are in a parameter that has no name in the source.
        let is_capture = |source: &Query| {
            let mut parameters = flow.body.header.locals();
            parameters.any(|name| Word::Local(name) == source.value && !is_named(name))
        };
        let mut found = near[0].sources.iter().chain(&near[0].addresses);
        let reads_captures = is_closure(&path) && found.any(is_capture);
        let is_unknown =
            |it: &Trace| it.is_lost || it.sources.is_empty() && it.addresses.is_empty();
        if near.iter().any(is_unknown) || !reads_captures && self.overlap(&near) {
            return true;
        }
        let far = trace(true);
        match far.iter().any(|trace| trace.is_lost) {
            // Only a closure in the value excuses other offsets.
            true => reads_captures || is_given_a_closure(&path),
            false => self.overlap(&far) || far.iter().any(|trace| trace.sources.is_empty()),
        }
    }

    /// Whether all that one side found is among what the other found. One may find more, since a
    /// slot can hold several things in turn.
    fn overlap(&self, [cargo, bundle]: &Both<Trace>) -> bool {
        let is_subset = |cargo: &[Query], bundle: &[Query]| {
            let has_partner = |own| bundle.iter().any(|other| self.are_same(own, other));
            let is_partner = |other| cargo.iter().any(|own| self.are_same(own, other));
            !cargo.is_empty()
                && !bundle.is_empty()
                && (cargo.iter().all(has_partner) || bundle.iter().all(is_partner))
        };
        is_subset(&cargo.sources, &bundle.sources) || is_subset(&cargo.addresses, &bundle.addresses)
    }

    fn are_same(&self, cargo: &Query, bundle: &Query) -> bool {
        // A `bool` is a byte in memory.
        let in_memory = |text| match text {
            "false" => "0",
            "true" => "1",
            other => other,
        };
        match [cargo.value, bundle.value] {
            _ if cargo.route != bundle.route => false,
            [Word::Local(own), Word::Local(other)] => {
                let partners = self.partners.borrow();
                (partners.get(&cargo.function)).is_none_or(|locals| locals.may_bind([own, other]))
            }
            [Word::Text(own), Word::Text(other)] => in_memory(own) == in_memory(other),
            [own, other] => matches!([own, other], [Word::Global(_), Word::Global(_)]),
        }
    }
}
