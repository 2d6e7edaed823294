//! Finds in Cargo's IR the places at which `editions` may mend a failed trial.

use super::Trial;
use super::relaxed::{Destructors, Standard};
use crate::bundle::editions::{MovedDrops, Rewrites, Site};
use crate::bundle::ir::{Flow, Instruction, Location, Memory, Program, Symbol};
use crate::bundle::ir::{without_arguments, without_modules};
use crate::bundle::print::Printed;
use crate::bundle::record::Graph;
use crate::bundle::syntax::Edition;
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::Path;

/// Adds every rewrite that may mend the failed `trials`, and returns whether any is new.
pub fn rewrite(
    trials: &[Trial],
    printed: &Printed,
    graph: &Graph,
    rewrites: &mut Rewrites,
) -> bool {
    let editions = printed
        .sizes
        .iter()
        .map(|&(id, _)| graph.units[id].edition());
    if editions.clone().all(|own| own == rewrites.edition) {
        return false;
    }
    let edition_of = |file: &Path| graph.unit_of(file).map(|unit| unit.edition());
    let mut is_changed = false;
    if editions.max() > Some(rewrites.edition) {
        for (site, since) in graph
            .builds
            .iter()
            .flat_map(|it| by_value_iterations(&it.program))
        {
            let crosses =
                rewrites.edition < since && edition_of(&site.location.file) >= Some(since);
            is_changed |= crosses && rewrites.iterate_by_value(&site);
        }
    }
    for trial in trials {
        is_changed |= rewrites.add(trial.compiled.rewrites(printed));
        for difference in &trial.differences {
            is_changed |= rewrites.restore_drops(&difference.drops, edition_of);
        }
    }
    is_changed
}

/// Each call of `into_iter` on an array or a boxed slice, and the first edition in which the
/// method's syntax takes that receiver by value.
fn by_value_iterations(program: &Program) -> Vec<(Site, Edition)> {
    let since = |callee: Symbol| {
        let path = callee.short_path();
        let receiver = path.strip_suffix(" as IntoIterator>::into_iter")?;
        let is_boxed_slice = receiver.starts_with("<Box<[");
        (receiver.starts_with("<[").then_some(Edition::Edition2021))
            .or(is_boxed_slice.then_some(Edition::Edition2024))
    };
    let live = program.live().iter().copied();
    let methods: FxHashMap<_, _> = live
        .clone()
        .filter_map(|it| Some((it, since(it)?)))
        .collect();
    let mut found = Vec::new();
    for caller in live {
        if program
            .references(caller)
            .iter()
            .any(|it| methods.contains_key(it))
        {
            let body = program.body(caller);
            found.extend(body.instructions().filter_map(|call| {
                let edition = *methods.get(&call.callee()?)?;
                Some((site(caller, call, "into_iter")?, edition))
            }));
        }
    }
    found
}

/// The temporaries of `function`, in Cargo's `program`, whose drops can be observed. `culprits` are
/// the types that are known to be dropped at another moment, without their modules.
pub fn moved_drops(
    program: &Program,
    function: Symbol,
    (standard, destructors): (&Standard, &Destructors),
    culprits: &[String],
) -> MovedDrops {
    let body = program.body(function);
    let flow = Flow::new(&body);
    let temporary = |pointer| match flow.memory(pointer) {
        Memory::Slot(slot) if slot.starts_with("%_") => Some(slot),
        _ => None,
    };
    let dropped_by = |call: &Instruction| {
        let callee = call
            .callee()
            .filter(|&it| !destructors.is_unobservable(it))?;
        Some((
            temporary(call.value(0))?,
            without_modules(&standard.dropped_type(callee)?),
        ))
    };
    let types: FxHashMap<_, _> = body.instructions().filter_map(dropped_by).collect();

    let mut found = MovedDrops::default();
    for user in body.instructions().filter(|it| dropped_by(it).is_none()) {
        let slots = user.words.iter().filter_map(|&word| temporary(Some(word)));
        for dropped in slots.filter_map(|slot| types.get(slot)) {
            let name = maker(&flow, user).map_or(dropped.clone(), Symbol::short_path);
            let name = without_arguments(&name);
            let site = site(function, user, name.rsplit("::").next().unwrap_or(&name));
            let is_suspect = culprits.is_empty() || culprits.contains(dropped);
            found.suspects.extend(site.clone().filter(|_| is_suspect));
            found.temporaries.extend(site);
        }
    }
    let nodes = FxHashSet::from_iter(body.instructions().filter_map(|it| it.location));
    let lines = nodes.into_iter().filter_map(|node| function.locate(node));
    found.lines.extend(FxHashSet::from_iter(
        lines.map(|at| Location { column: 0, ..at }),
    ));
    found.lines.sort_by_key(|at| at.line);
    found
}

/// The function that `instruction` calls, or whose result it stores.
fn maker(flow: &Flow, instruction: &Instruction) -> Option<Symbol> {
    let stored = || maker(flow, flow.definition(instruction.locals().next()?)?);
    (instruction.callee().filter(|_| !instruction.is_copy())).or_else(stored)
}

fn site(function: Symbol, instruction: &Instruction, name: &str) -> Option<Site> {
    Some(Site {
        location: function.locate(instruction.location?)?,
        name: name.to_owned(),
    })
}
