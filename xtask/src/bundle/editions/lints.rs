//! rustc's own account of what code needs in order to mean the same in a later edition.

use super::file::File;
use super::{Replacement, Rewrite, repairs};
use crate::bundle::place::Place;
use crate::bundle::rustc::primary;
use crate::bundle::syntax::Edition::{self, Edition2018, Edition2021, Edition2024};
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticSpan};
use serde::{Deserialize, Serialize};

pub struct Lint {
    name: &'static str,
    /// The edition that brought the change.
    pub since: Edition,
}

/// The lints of rustc's `rust_20xx_compatibility` groups that come with a rewrite. Those about
/// 2024's drop order are not among them. They skip macros and cannot see a generic type's
/// destructor, so the IR is used to find those places.
const LINTS: [(Edition, &[&str]); 3] = [
    (
        Edition2018,
        &["anonymous_parameters", "keyword_idents_2018"],
    ),
    (
        Edition2021,
        &[
            "array_into_iter",
            "bare_trait_objects",
            "ellipsis_inclusive_range_patterns",
            "non_fmt_panics",
            "rust_2021_incompatible_closure_captures",
            "rust_2021_incompatible_or_patterns",
            "rust_2021_prefixes_incompatible_syntax",
            "rust_2021_prelude_collisions",
        ],
    ),
    (
        Edition2024,
        &[
            "boxed_slice_into_iter",
            "dependency_on_unit_never_type_fallback",
            "deprecated_safe_2024",
            "edition_2024_expr_fragment_specifier",
            "impl_trait_overcaptures",
            "keyword_idents_2024",
            "missing_unsafe_on_extern",
            "never_type_fallback_flowing_into_unsafe",
            "rust_2024_guarded_string_incompatible_syntax",
            "rust_2024_incompatible_pat",
            "rust_2024_prelude_collisions",
            "unsafe_attr_outside_unsafe",
        ],
    ),
];

/// rustc skips a lint that it does not have, and says so with one of these. Forced to warn, they
/// cannot fail a package that denies warnings.
const MISSING_LINT: [&str; 2] = ["renamed_and_removed_lints", "unknown_lints"];

fn all() -> impl Iterator<Item = Lint> {
    let groups = LINTS.into_iter();
    groups.flat_map(|(since, names)| names.iter().map(move |name| Lint { name, since }))
}

/// The rustc flags that turn on the lints for code of `edition`, whatever it or Cargo allows.
pub fn flags(edition: Edition) -> impl Iterator<Item = String> {
    let later = all().filter(move |lint| lint.since > edition);
    let names = MISSING_LINT.into_iter().chain(later.map(|lint| lint.name));
    names.map(|name| format!("--force-warn={name}"))
}

/// One place that a lint points at.
#[derive(Serialize, Deserialize)]
pub struct Finding {
    lint: String,
    place: Place,
    suggestion: Rewrite,
}

impl Finding {
    pub fn new(diagnostic: &Diagnostic) -> Option<Self> {
        let code = &diagnostic.code.as_ref()?.code;
        all().find(|lint| lint.name == code)?;
        let place = |span: &DiagnosticSpan| Place::new(&span.file_name, span.byte_start);
        let suggestion = suggestion(diagnostic, |span, text| {
            Some(Replacement {
                start: place(span),
                end: span.byte_end,
                text,
            })
        });
        Some(Self {
            lint: code.clone(),
            place: place(primary(diagnostic)?),
            suggestion: suggestion.unwrap_or_default(),
        })
    }

    pub fn lint(&self) -> Lint {
        let known = all().find(|lint| lint.name == self.lint);
        known.expect("a finding is made only for a known lint")
    }

    pub(super) fn rewrite(&self) -> Rewrite {
        // rustc would call `iter` instead, which is another function.
        let borrowed = || {
            let file = File::read(&self.place.file)?;
            repairs::borrow_receiver(&file, file.token_at(self.place.offset as usize)?)
        };
        let own = self.lint.ends_with("_into_iter").then(borrowed);
        own.flatten().unwrap_or_else(|| self.suggestion.clone())
    }
}

/// The most trusted of a diagnostic's suggestions.
pub(super) fn suggestion(
    diagnostic: &Diagnostic,
    replacement: impl Fn(&DiagnosticSpan, String) -> Option<Replacement>,
) -> Option<Rewrite> {
    let of_trust = |trust: Applicability| {
        let mut offers = diagnostic
            .children
            .iter()
            .filter(|child| !child.spans.is_empty());
        offers.find_map(|offer| {
            let parts = offer.spans.iter().map(|span| {
                span.suggestion_applicability
                    .as_ref()
                    .filter(|&own| *own == trust)?;
                replacement(span, span.suggested_replacement.clone()?)
            });
            parts.collect()
        })
    };
    let trusts = [
        Applicability::MachineApplicable,
        Applicability::MaybeIncorrect,
        Applicability::HasPlaceholders,
    ];
    trusts.into_iter().find_map(of_trust)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::process::{Command, Stdio};

    /// A misspelt lint would be skipped in silence. rustc still knows those that it has removed.
    #[test]
    fn rustc_knows_every_lint() {
        let mut rustc = Command::new("rustc");
        rustc.args(["--crate-type=lib", "--emit=metadata=-", "-"]);
        let output = rustc.args(flags(Edition::Edition2015)).stdin(Stdio::null());
        let output = output.output().unwrap();
        let messages = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{messages}");
        assert!(!messages.contains("E0602"), "{messages}");
    }
}
