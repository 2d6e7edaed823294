//! Finds in Cargo's IR the places at which `editions` may fix a failed trial.

use super::Trial;
use super::relaxed::{Destructors, Standard};
use crate::bundle::editions::{IrSite, MovedDrops, Rewrites};
use crate::bundle::ir::{Flow, Instruction, Memory, Program, Symbol};
use crate::bundle::ir::{without_arguments, without_modules};
use crate::bundle::print::Printed;
use crate::bundle::record::{Graph, Unit};
use crate::bundle::syntax::Edition;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::path::Path;

/// Adds every rewrite that may fix the failed `trials`, and returns whether any is new.
pub fn rewrite(
    trials: &[Trial],
    printed: &Printed,
    graph: &Graph,
    rewrites: &mut Rewrites,
) -> bool {
    let units = printed.sizes.iter().map(|&(id, _)| &graph.units[id]);
    let editions = BTreeSet::from_iter(units.map(Unit::edition));
    let bundle = rewrites.edition;
    if editions.iter().all(|&own| own == bundle) {
        return false;
    }
    let edition_of = |file: &Path| graph.unit_of(file).map(Unit::edition);
    let mut is_changed = false;
    let builds = graph
        .builds
        .iter()
        .filter(|_| editions.last() > Some(&bundle));
    for (site, since) in builds.flat_map(|build| by_value_iterations(&build.program)) {
        if bundle < since && edition_of(&site.location.file) >= Some(since) {
            is_changed |= rewrites.iterate_by_value(&site);
        }
    }
    is_changed |= rewrites.add(trials.iter().flat_map(|it| it.compiled.rewrites(printed)));
    let differences = trials.iter().flat_map(|trial| &trial.differences);
    let functions = Vec::from_iter(differences.map(|difference| &difference.drops));
    rewrites.restore_drops(&functions, edition_of) || is_changed
}

/// Each call of `into_iter` on an array or a boxed slice, and the first edition in which the
/// method's syntax takes that receiver by value.
fn by_value_iterations(program: &Program) -> Vec<(IrSite, Edition)> {
    let since = |callee: Symbol| {
        let path = callee.short_path();
        let receiver = path.strip_suffix(" as IntoIterator>::into_iter")?;
        let is_boxed_slice = receiver.starts_with("<Box<[");
        (receiver.starts_with("<[").then_some(Edition::Edition2021))
            .or(is_boxed_slice.then_some(Edition::Edition2024))
    };
    let mut found = Vec::new();
    for &caller in program.live().iter().filter(|it| !it.is_standard()) {
        let mut callees = program.references(caller).into_iter();
        if callees.any(|callee| since(callee).is_some()) {
            found.extend(program.body(caller).instructions().filter_map(|call| {
                let edition = since(call.callee()?)?;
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
        let (callee, slot) = (call.callee()?, temporary(call.value(0))?);
        let dropped = without_modules(&standard.dropped_type(callee)?);
        (!destructors.is_unobservable(callee)).then_some((slot, dropped))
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
    found.lines.extend(lines);
    found
}

/// The function that `instruction` calls, or whose result it stores.
fn maker(flow: &Flow, instruction: &Instruction) -> Option<Symbol> {
    let stored = || maker(flow, flow.definition(instruction.locals().next()?)?);
    (instruction.callee().filter(|_| !instruction.is_copy())).or_else(stored)
}

fn site(function: Symbol, instruction: &Instruction, name: &str) -> Option<IrSite> {
    Some(IrSite {
        location: function.locate(instruction.location?)?,
        name: name.to_owned(),
    })
}
