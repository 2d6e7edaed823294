//! The errors that a change of edition causes in a bundle, and rustc's rewrites for them.

use super::lints::suggestion;
use super::{Replacement, Rewrite};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};

/// The errors, beside those without a code, that only a change of edition brings about: what an
/// `impl Trait` captures, a bare trait object, `...`, and a borrow that ends at another moment.
const EDITION_ERRORS: [&str; 11] = [
    "E0373", "E0499", "E0502", "E0505", "E0506", "E0515", "E0597", "E0700", "E0716", "E0782",
    "E0783",
];
/// How the errors without a code start that come from removed code instead. If a release words one
/// differently, the check still decides, and the file only gets a more cautious cut.
const CUT_ERRORS: [&str; 3] = ["cannot find", "constant of non-structural type", "no rules"];
/// What later editions have in their preludes.
const PRELUDE: [&str; 5] = ["FromIterator", "Future", "IntoFuture", "TryFrom", "TryInto"];

/// The compiler's rewrite for an error in a bundle, if the edition may have caused it.
/// `in_source` leads from a span of the bundle to the sources.
pub fn suggested_rewrite(
    error: &Diagnostic,
    in_source: impl Fn(&DiagnosticSpan, String) -> Option<Replacement>,
) -> Option<Rewrite> {
    if let Some(import) = prelude_import(error) {
        return in_source(import, import.suggested_replacement.clone()?).map(|it| vec![it]);
    }
    suggestion(error, in_source).filter(|_| is_edition_error(error))
}

/// Whether a change of edition, and not a cut, is the likely cause of an error in a bundle.
pub fn is_edition_error(error: &Diagnostic) -> bool {
    match &error.code {
        // Rust 1.89 calls a later edition's syntax unstable. A cut can only uncover a library's API.
        Some(code) if code.code == "E0658" => !error.message.contains("library feature"),
        Some(code) => EDITION_ERRORS.contains(&&*code.code) || prelude_import(error).is_some(),
        None => !CUT_ERRORS.iter().any(|it| error.message.starts_with(it)),
    }
}

/// The suggestion to import a name from a later prelude. rustc may offer a similar name before it.
fn prelude_import(error: &Diagnostic) -> Option<&DiagnosticSpan> {
    let mut spans = error.children.iter().flat_map(|child| &child.spans);
    spans.find(|span| {
        let text = span.suggested_replacement.as_deref().unwrap_or_default();
        (PRELUDE.iter()).any(|name| text.contains(&format!("::{name};")))
    })
}
