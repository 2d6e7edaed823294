//! Asks Clippy which of the standard library's items an older Rust lacks.

use super::Objection;
use crate::bundle::rustc::{Compiler, Product, is_in_bundle, primary};
use crate::judges::Release;
use cargo_metadata::diagnostic::Diagnostic;
use tempfile::TempDir;

const LINT: &str = "clippy::incompatible_msrv";

/// `None` if `clippy` is missing, or does not get to the end of the file.
pub fn find(text: &str, release: Release, clippy: Compiler) -> Option<Vec<Objection>> {
    // Clippy looks for its settings in the folders above the one that it runs in.
    let folder = TempDir::new_in(clippy.scratch).ok()?;
    let settings = format!("msrv = \"{release}\"");
    std::fs::write(folder.path().join("clippy.toml"), settings).ok()?;
    let lints = ["--cap-lints=allow".into(), format!("--force-warn={LINT}")];
    let clippy = Compiler {
        flags: [&clippy.flags[..], &lints].concat(),
        scratch: folder.path(),
        ..clippy
    };
    let trial = clippy.compile(text, Product::Nothing).ok()?;
    let objection = |said: &Diagnostic| {
        said.code.as_ref().filter(|code| code.code == LINT)?;
        // The macros of the judge's own crates are known to work there.
        let span = primary(said).filter(is_in_bundle)?;
        let bytes = span.byte_start as usize..span.byte_end as usize;
        let item = text.get(bytes)?.split(['(', '\n']).next()?;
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
