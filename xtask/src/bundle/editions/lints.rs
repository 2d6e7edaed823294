//! rustc's own account of where code would change meaning in a later edition.

use crate::bundle::place::Place;
use crate::bundle::syntax::Edition::{self, Edition2018, Edition2021, Edition2024};
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticSpan};
use serde::{Deserialize, Serialize};
use std::iter::successors;

pub struct Lint {
    pub name: &'static str,
    /// The edition that brought the change.
    pub since: Edition,
    pub change: Change,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    /// Left alone, the code fails to compile or only panics in other words.
    Syntax,
    /// Left alone, the code may do something else.
    Meaning,
    /// Left alone, the code runs its destructors at another moment.
    DropOrder,
}

const fn lint(name: &'static str, since: Edition, change: Change) -> Lint {
    Lint {
        name,
        since,
        change,
    }
}

/// The lints of rustc's `rust_20xx_compatibility` groups that can affect a bundle.
const LINTS: &[Lint] = &[
    lint("anonymous_parameters", Edition2018, Change::Syntax),
    lint("keyword_idents_2018", Edition2018, Change::Syntax),
    lint("array_into_iter", Edition2021, Change::Meaning),
    lint("bare_trait_objects", Edition2021, Change::Syntax),
    lint(
        "ellipsis_inclusive_range_patterns",
        Edition2021,
        Change::Syntax,
    ),
    lint("non_fmt_panics", Edition2021, Change::Syntax),
    lint(
        "rust_2021_incompatible_closure_captures",
        Edition2021,
        Change::DropOrder,
    ),
    lint(
        "rust_2021_incompatible_or_patterns",
        Edition2021,
        Change::Meaning,
    ),
    lint(
        "rust_2021_prefixes_incompatible_syntax",
        Edition2021,
        Change::Syntax,
    ),
    lint("rust_2021_prelude_collisions", Edition2021, Change::Meaning),
    lint("boxed_slice_into_iter", Edition2024, Change::Meaning),
    lint(
        "dependency_on_unit_never_type_fallback",
        Edition2024,
        Change::Syntax,
    ),
    lint("deprecated_safe_2024", Edition2024, Change::Syntax),
    lint(
        "edition_2024_expr_fragment_specifier",
        Edition2024,
        Change::Syntax,
    ),
    lint("if_let_rescope", Edition2024, Change::DropOrder),
    lint("impl_trait_overcaptures", Edition2024, Change::Syntax),
    lint("keyword_idents_2024", Edition2024, Change::Syntax),
    lint("missing_unsafe_on_extern", Edition2024, Change::Syntax),
    lint(
        "never_type_fallback_flowing_into_unsafe",
        Edition2024,
        Change::Meaning,
    ),
    lint(
        "rust_2024_guarded_string_incompatible_syntax",
        Edition2024,
        Change::Syntax,
    ),
    lint("rust_2024_incompatible_pat", Edition2024, Change::Syntax),
    lint("rust_2024_prelude_collisions", Edition2024, Change::Meaning),
    lint("tail_expr_drop_order", Edition2024, Change::DropOrder),
    lint("unsafe_attr_outside_unsafe", Edition2024, Change::Syntax),
];

/// The rustc flags that turn on the chosen lints, whatever the code or Cargo allows.
pub fn flags(is_chosen: impl Fn(&Lint) -> bool) -> impl Iterator<Item = String> {
    let chosen = LINTS.iter().filter(move |lint| is_chosen(lint));
    chosen.map(|lint| format!("--force-warn={}", lint.name))
}

/// One place that a lint points at.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    lint: usize,
    pub message: String,
    /// The place itself, then each macro call that it was expanded from.
    pub places: Vec<Place>,
    /// What the notes point at, such as the destructors involved.
    pub notes: Vec<Place>,
    /// The compiler's rewrite, if it has one.
    pub fix: Vec<Replacement>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Replacement {
    pub start: Place,
    pub end: u32,
    pub text: String,
}

impl Finding {
    pub fn new(diagnostic: &Diagnostic) -> Option<Self> {
        let code = &diagnostic.code.as_ref()?.code;
        let lint = LINTS.iter().position(|lint| lint.name == code)?;
        let place = |span: &DiagnosticSpan| Place::new(&span.file_name, span.byte_start);
        let fix = |is_trusted: &dyn Fn(&Applicability) -> bool| {
            diagnostic.children.iter().find_map(|child| {
                let replacements = child.spans.iter().map(|span| {
                    span.suggestion_applicability
                        .as_ref()
                        .filter(|&trust| is_trusted(trust))?;
                    let text = span.suggested_replacement.clone()?;
                    Some(Replacement {
                        start: place(span),
                        end: span.byte_end,
                        text,
                    })
                });
                replacements
                    .collect::<Option<Vec<_>>>()
                    .filter(|fix| !fix.is_empty())
            })
        };
        // A doubtful rewrite of mere syntax is worth a try: at worst the bundle fails to compile.
        let fix = fix(&|trust| *trust == Applicability::MachineApplicable)
            .or_else(|| fix(&|_| LINTS[lint].change == Change::Syntax));
        Some(Self {
            lint,
            message: diagnostic.message.clone(),
            places: trail(diagnostic).map(place).collect(),
            notes: diagnostic
                .children
                .iter()
                .flat_map(|note| &note.spans)
                .map(place)
                .collect(),
            fix: fix.unwrap_or_default(),
        })
    }

    pub fn lint(&self) -> &'static Lint {
        &LINTS[self.lint]
    }
}

/// A diagnostic's own place, then each macro call that it was expanded from.
pub fn trail(diagnostic: &Diagnostic) -> impl Iterator<Item = &DiagnosticSpan> {
    let primary = diagnostic.spans.iter().find(|span| span.is_primary);
    successors(primary, |span| Some(&span.expansion.as_ref()?.span))
}
