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
    let (place, message) = split(panic);
    let asked = env::var("RUST_BACKTRACE").ok().filter(|style| style != "0");
    // An overflow within `sum`, or a bad token in a reader, is placed in that library.
    let is_foreign = !is_in(program, place);
    if is_foreign || asked.is_some() {
        let traced = rerun(asked.as_deref().unwrap_or("1"))?.errors;
        let trace = traced.tail(SEARCHED)?;
        if let Some((_, frames)) = trace.rsplit_once("stack backtrace:") {
            let mut places = frames
                .lines()
                .filter_map(|line| line.trim().strip_prefix("at "));
            let caller = places.find(|place| is_foreign && is_in(program, place));
            outcome.ruling.notes.extend(
                caller.map(|place| format!("called from {}", place.trim_start_matches("./"))),
            );
            if asked.is_some() {
                outcome.errors = traced;
            }
        }
    }
    if message.starts_with("attempt to ") && message.ends_with(" with overflow") {
        outcome.ruling.notes.push(
            "a judge would let the number wrap around; if you mean that, use the `wrapping_` methods".into(),
        );
    }
    Ok(())
}

/// The place of a panic, and the first line of its message.
fn split(panic: &str) -> (&str, &str) {
    // Before Rust 1.73, the message came first and in quotes.
    let old = (panic.strip_prefix('\'')).and_then(|quoted| quoted.rsplit_once("', "));
    let (place, message) = match old {
        Some((message, place)) => (place, message),
        None => panic.split_once('\n').unwrap_or((panic, "")),
    };
    (place, message.lines().next().unwrap_or_default())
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

#[cfg(test)]
mod tests {
    #[test]
    fn splits_the_old_form_and_the_new() {
        for panic in ["'it's, over', a.rs:1:2", "a.rs:1:2\nit's, over\nnote"] {
            assert_eq!(super::split(panic), ("a.rs:1:2", "it's, over"));
        }
    }
}
