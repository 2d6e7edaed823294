//! Finds one's way in what rustc says about a bundle.

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use std::iter::successors;

/// What every compiler is given the bundle as.
pub const FILE_NAME: &str = "Main.rs";

/// A span, then each macro call that it was expanded from.
pub fn expansions(span: &DiagnosticSpan) -> impl Iterator<Item = &DiagnosticSpan> {
    successors(Some(span), |span| Some(&span.expansion.as_ref()?.span))
}

pub fn primary(diagnostic: &Diagnostic) -> Option<&DiagnosticSpan> {
    diagnostic.spans.iter().find(|span| span.is_primary)
}

pub fn is_in_bundle(span: &&DiagnosticSpan) -> bool {
    span.file_name.ends_with(FILE_NAME)
}

/// Where in the bundle a diagnostic points, then each macro call there that led to it.
pub fn trail(diagnostic: &Diagnostic) -> impl Iterator<Item = &DiagnosticSpan> {
    let spans = primary(diagnostic).into_iter().flat_map(expansions);
    spans.filter(is_in_bundle)
}
