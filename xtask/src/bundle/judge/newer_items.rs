//! Asks Clippy which of the standard library's items an older Rust lacks.

use super::submission::Submission;
use super::{Objection, Rustc};
use crate::bundle::diagnostics::{is_in_bundle, primary};
use crate::judges::Release;
use cargo_metadata::diagnostic::Diagnostic;
use std::path::Path;

const LINT: &str = "clippy::incompatible_msrv";

/// `None` if `clippy` is missing, or does not get to the end of the file.
pub fn find(
    submission: &Submission,
    release: Release,
    mut clippy: Rustc,
    scratch: &Path,
) -> Option<Vec<Objection>> {
    clippy.flags.push(format!("--force-warn={LINT}"));
    let settings = format!("msrv = \"{release}\"");
    let trial = submission.try_with(&clippy, &settings, scratch).ok()?;
    let objection = |said: &Diagnostic| {
        said.code.as_ref().filter(|code| code.code == LINT)?;
        // The macros of the judge's own crates are known to work there.
        let span = primary(said).filter(is_in_bundle)?;
        let bytes = span.byte_start as usize..span.byte_end as usize;
        let item = submission.text.get(bytes)?.split(['(', '\n']).next()?;
        // The message ends with the release that brought the item.
        let since = said.message.rsplit('`').find_map(Release::parse);
        let since = since.map_or("a later Rust".to_owned(), |since| format!("Rust {since}"));
        let context = match said.message.contains("`const`") {
            true => " in a constant",
            false => "",
        };
        Some(Objection {
            offset: span.byte_start,
            reason: format!("`{item}`{context} needs {since}"),
        })
    };
    let objections: Vec<_> = trial.diagnostics.iter().filter_map(objection).collect();
    (trial.is_success || !objections.is_empty()).then_some(objections)
}
