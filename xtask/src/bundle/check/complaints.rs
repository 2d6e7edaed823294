//! Traces what rustc says about a bundle back to the sources.

use crate::bundle::editions::{Replacement, Rewrite, errors};
use crate::bundle::ids::SOLVER;
use crate::bundle::place::Place;
use crate::bundle::print::Printed;
use crate::bundle::rustc::{Compiled, is_in_bundle, trail};
use crate::bundle::syntax::{Origin, Token};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};

/// These lints fire on the solver's own code, through no fault of the solver: `#[non_exhaustive]`,
/// `use library as _` and a macro that was expanded ahead of time have no effect within one crate.
const MERGING_LINTS: [&str; 3] = ["unreachable_patterns", "unused_imports", "unused_macros"];
const SHOWN: usize = 5;

fn lint_name(diagnostic: &Diagnostic) -> Option<String> {
    let code = &diagnostic.code.as_ref()?.code;
    // A few lints have an error code, and give their name only in a note.
    let mut notes = diagnostic.children.iter();
    let noted = notes.find_map(|note| note.message.strip_prefix("`#[deny(")?.split_once(')'));
    let own = code.starts_with(char::is_lowercase).then(|| code.clone());
    own.or(noted.map(|(name, _)| name.to_owned()))
}

/// Where a token stands in a source file just as it does in the bundle.
fn as_written(token: &Token) -> Option<Origin> {
    (token.origin).filter(|origin| origin.text_after().starts_with(token.text))
}

impl Compiled {
    fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        let all = self.diagnostics.iter();
        all.filter(|said| {
            said.level == DiagnosticLevel::Error && !said.message.starts_with("aborting")
        })
    }

    /// The lints to allow. Cargo's build passed, so a lint that denies the bundle is one that Cargo
    /// had capped or allowed, or that skips other crates' macros. So is a warning about a library.
    pub fn spurious_lints(&self, printed: &Printed) -> impl Iterator<Item = String> {
        let is_solvers = |span: &DiagnosticSpan| {
            let first = printed.tokens_from(span.byte_start).next();
            first.is_some_and(|(krate, token)| krate == SOLVER && as_written(token).is_some())
        };
        let spurious = self.diagnostics.iter().filter(move |said| {
            let code = said.code.as_ref();
            let is_merging = code.is_some_and(|code| MERGING_LINTS.contains(&&*code.code));
            said.level == DiagnosticLevel::Error || is_merging || !trail(said).all(is_solvers)
        });
        spurious.filter_map(lint_name)
    }

    /// The errors that no `#![allow]` would silence.
    pub fn hard_errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.errors().filter(|error| lint_name(error).is_none())
    }

    /// Whether the compilation succeeded, or would with some lints allowed.
    pub fn builds(&self) -> bool {
        self.is_success || self.errors().next().is_some() && self.hard_errors().next().is_none()
    }

    /// The places in the sources that the errors are about.
    pub fn culprits(&self, printed: &Printed) -> impl Iterator<Item = Origin> {
        let spans = self.errors().flat_map(trail);
        spans.filter_map(|span| printed.origin(span.byte_start))
    }

    /// What the compiler suggests for the errors that an edition may have caused.
    pub fn rewrites(&self, printed: &Printed) -> Vec<Rewrite> {
        // A byte counts from the token that starts at it if that `leads`, or from the one before.
        let place = |offset: u32, leads: bool| {
            let (start, token) = printed.token_before(offset + u32::from(leads))?;
            let Origin {
                source,
                offset: written,
            } = as_written(token)?;
            Some(Place {
                file: source.path.clone(),
                offset: written + (offset - start).min(token.text.len() as u32),
            })
        };
        let in_source = |span: &DiagnosticSpan, text: String| {
            let is_insertion = span.byte_start == span.byte_end;
            // rustc puts an import before the first one, which an earlier round may have added.
            let after_added = || {
                let mut tokens = printed.tokens_after(span.byte_start);
                let Origin { source, offset } = tokens.find_map(as_written)?;
                let file = source.path.clone();
                (is_insertion && text.starts_with("use ")).then_some(Place { file, offset })
            };
            let start = place(span.byte_start, true).or_else(after_added);
            let start = start.filter(|_| is_in_bundle(&span))?;
            let end = if is_insertion {
                start.clone()
            } else {
                place(span.byte_end, false)?
            };
            let is_sound = start.file == end.file && start.offset <= end.offset;
            is_sound.then_some(Replacement {
                start,
                end: end.offset,
                text,
            })
        };
        self.errors()
            .filter_map(|error| errors::suggested_rewrite(error, in_source))
            .collect()
    }

    /// The first few errors, a line each.
    pub fn describe(&self, printed: &Printed) -> String {
        let mut text = String::new();
        for error in self.errors().take(SHOWN) {
            let mut origins = trail(error).filter_map(|span| printed.origin(span.byte_start));
            text += &match origins.next() {
                Some(origin) => format!("\n  {origin}: {}", error.message),
                None => format!(
                    "\n  {}",
                    error.rendered.as_ref().unwrap_or(&error.message).trim_end()
                ),
            };
            text.extend(
                (origins.last()).map(|origin| format!(" (in the macro called at {origin})")),
            );
        }
        text + &self.other_output
    }
}
