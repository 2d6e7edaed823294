//! While Cargo checks the program, the later stages start on the graph of the last run. An edit
//! rarely changes the graph, and if it has, they start again.

use super::output::write_whole;
use super::record::{Graph, SOLVER};
use anyhow::{Result, anyhow};
use std::path::Path;
use std::{fs, panic, thread};

/// The parser recurses on nested code.
const STACK_SIZE: usize = 256 << 20;
const EARLY: &str = "head start";

/// `stages` of the graph that `resolve` gives. `memo` holds that graph from run to run.
pub fn run<T: Send>(
    memo: &Path,
    resolve: impl FnOnce() -> Result<Graph>,
    stages: impl Fn(&Graph) -> Result<T> + Sync,
) -> Result<T> {
    let last = fs::read(memo)
        .ok()
        .and_then(|json| serde_json::from_slice(&json).ok());
    let last = last.filter(is_steady);
    // The early run reads sources that Cargo may yet reject, so its panics mean nothing.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if thread::current().name() != Some(EARLY) {
            report(panic);
        }
    }));
    let named = |name: &str| {
        thread::Builder::new()
            .name(name.to_owned())
            .stack_size(STACK_SIZE)
    };
    let (graph, early) = thread::scope(|scope| {
        let early = last
            .as_ref()
            .map(|last| named(EARLY).spawn_scoped(scope, || stages(last)));
        (resolve(), early.and_then(|early| early.ok()?.join().ok()))
    });
    let graph = graph?;
    if let Some(result) = early.filter(|_| last.as_ref() == Some(&graph)) {
        return result;
    }
    write_whole(memo, &serde_json::to_vec(&graph)?)?;
    thread::scope(|scope| {
        let late = named("bundle").spawn_scoped(scope, || stages(&graph))?;
        late.join().map_err(|_| anyhow!("the bundler crashed"))?
    })
}

/// A build script may be rewriting the files that the stages read. And what the solver's
/// procedural macros made is part of the graph, which therefore changes with every edit.
fn is_steady(graph: &Graph) -> bool {
    let has_build_script = graph
        .units
        .iter()
        .any(|unit| unit.record.variables.contains_key("OUT_DIR"));
    !has_build_script && graph.units[SOLVER].record.expansions.is_empty()
}
