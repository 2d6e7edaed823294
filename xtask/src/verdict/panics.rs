//! Traces a panic back to the user's code.

use super::Outcome;
use crate::workspace::Program;
use anyhow::Result;
use std::env;
use std::path::Path;

/// What starts the line of a panic's place.
pub const MARK: &str = " panicked at ";

const SEARCHED: u64 = 64 << 10;

/// Adds to a crash what a second run shows, which `rerun` makes with `RUST_BACKTRACE` as given.
pub fn explain(
    outcome: &mut Outcome,
    program: Program,
    rerun: impl Fn(&str) -> Result<Outcome>,
) -> Result<()> {
    let errors = outcome.errors.tail(SEARCHED)?;
    let Some((_, panic)) = errors.rsplit_once(MARK) else {
        return Ok(());
    };
    let asked = env::var("RUST_BACKTRACE").ok().filter(|style| style != "0");
    // An overflow within `sum`, or a bad token in a reader, is placed in that library.
    let is_foreign = !is_in(program, panic);
    if is_foreign || asked.is_some() {
        let traced = rerun(asked.as_deref().unwrap_or("1"))?.errors;
        let trace = traced.tail(SEARCHED)?;
        if let Some((_, frames)) = trace.rsplit_once("stack backtrace:") {
            let mut places = frames
                .lines()
                .filter_map(|line| line.trim().strip_prefix("at "));
            let caller = places.find(|place| is_foreign && is_in(program, place));
            outcome.notes.extend(
                caller.map(|place| format!("called from {}", place.trim_start_matches("./"))),
            );
            if asked.is_some() {
                outcome.errors = traced;
            }
        }
    }
    if panic.lines().nth(1).is_some_and(|message| {
        message.starts_with("attempt to ") && message.ends_with(" with overflow")
    }) {
        outcome.notes.push(
            "a judge would let the number wrap; if that is meant, use `wrapping_` methods".into(),
        );
    }
    Ok(())
}

/// Whether a place, such as `src/main.rs:3:5`, is in the program's own package. A panic gives it from
/// the workspace's root, and a backtrace from the current folder.
fn is_in(program: Program, place: &str) -> bool {
    let Some((stem, _)) = place.split_once(".rs:") else {
        return false;
    };
    let package = program.package_folder().canonicalize().unwrap_or_default();
    let starts = [program.workspace.root().as_std_path(), Path::new(".")];
    let mut files = starts
        .iter()
        .flat_map(|start| start.join(format!("{stem}.rs")).canonicalize());
    files.any(|file| file.starts_with(&package))
}
