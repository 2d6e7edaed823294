//! Stage 7: compiles the file as a judge would, and traces each complaint back to its source.

mod compiler;
mod editions;

pub use compiler::{Compiled, Compiler, Depth};
pub use editions::audit;

use super::editions::lints;
use super::link::LinkedCrate;
use super::print::Printed;
use super::record::SOLVER;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};

/// The crates compile and their bundle does not.
#[derive(Debug)]
pub struct Broken(String);

impl std::error::Error for Broken {}

impl std::fmt::Display for Broken {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// The part of a diagnostic's trail that lies in the bundle.
fn trail(diagnostic: &Diagnostic) -> impl Iterator<Item = &DiagnosticSpan> {
    lints::trail(diagnostic).filter(|span| span.file_name.ends_with(compiler::FILE_NAME))
}

fn lint_name(diagnostic: &Diagnostic) -> Option<String> {
    let code = &diagnostic.code.as_ref()?.code;
    // A few lints have an error code, and give their name only in a note.
    let noted = diagnostic
        .children
        .iter()
        .find_map(|note| note.message.strip_prefix("`#[deny(")?.split_once(')'));
    code.starts_with(char::is_lowercase)
        .then(|| code.clone())
        .or(noted.map(|(name, _)| name.to_owned()))
}

/// `cargo check` misses these two lints, which would stop `cargo build` in the user's own crates.
fn is_users_error(diagnostic: &Diagnostic, printed: &Printed, crates: &[LinkedCrate]) -> bool {
    let is_own = |span: &DiagnosticSpan| {
        printed
            .tokens_from(span.byte_start)
            .next()
            .is_some_and(|(krate, _)| !crates[krate].unit.is_published())
    };
    lint_name(diagnostic)
        .is_some_and(|name| matches!(&*name, "arithmetic_overflow" | "unconditional_panic"))
        && trail(diagnostic).last().is_some_and(is_own)
}

impl Compiled {
    /// The lints to allow. Cargo accepted the crates, so a lint that denies the bundle is one that
    /// it had capped or that skips other crates' macros. So is a warning about library code.
    pub fn spurious_lints(&self, printed: &Printed, crates: &[LinkedCrate]) -> Vec<String> {
        let is_solvers = |span: &DiagnosticSpan| {
            printed
                .tokens_from(span.byte_start)
                .next()
                .is_some_and(|(krate, token)| {
                    krate == SOLVER
                        && token
                            .origin
                            .is_some_and(|origin| origin.text_after().starts_with(token.text))
                })
        };
        let spurious = self.diagnostics.iter().filter(|said| {
            // `#[non_exhaustive]`, `use library as _` and a macro that was expanded ahead of time
            // have lost their purpose.
            let is_spent = said.code.as_ref().is_some_and(|code| {
                matches!(
                    &*code.code,
                    "unreachable_patterns" | "unused_imports" | "unused_macros"
                )
            });
            said.level == DiagnosticLevel::Error || is_spent || !trail(said).all(is_solvers)
        });
        spurious
            .filter(|said| !is_users_error(said, printed, crates))
            .filter_map(lint_name)
            .collect()
    }

    pub fn blame(&self, printed: &Printed, crates: &[LinkedCrate], compiler: &Compiler) -> Broken {
        const SHOWN: usize = 5;
        let other = |is_newer: bool| {
            let mut reached = crates
                .iter()
                .filter(|krate| krate.is_reached && krate.unit.edition() != compiler.edition);
            reached.find(|krate| (krate.unit.edition() > compiler.edition) == is_newer)
        };
        let edition = |krate: &LinkedCrate| {
            format!(
                "`{}` is written in edition {}, and the bundle in {}",
                krate.unit.manifest.name.as_str(),
                krate.unit.edition(),
                compiler.edition
            )
        };
        let mut text = "the package compiles, but its bundle does not. ".to_owned();
        text += &match (other(true), compiler.is_judges, other(false)) {
            (Some(newer), ..) => {
                format!("{}, which may lack something that it uses:", edition(newer))
            }
            (None, true, _) => {
                "It may use something that the judge's compiler or crates lack:".to_owned()
            }
            (None, false, Some(older)) => format!(
                "The fault is in the bundling, not in your code ({}):",
                edition(older)
            ),
            (None, false, None) => "The fault is in the bundling, not in your code:".to_owned(),
        };
        if self
            .diagnostics
            .iter()
            .any(|said| is_users_error(said, printed, crates))
        {
            text = "the package does not compile, even without bundling:".to_owned();
        }
        let errors = self
            .diagnostics
            .iter()
            .filter(|said| said.level == DiagnosticLevel::Error);
        for error in errors
            .filter(|error| !error.message.starts_with("aborting"))
            .take(SHOWN)
        {
            let origin = |span: &DiagnosticSpan| printed.origin(span.byte_start);
            let mut origins = trail(error).filter_map(origin);
            match origins.next() {
                Some(origin) => text += &format!("\n  {origin}: {}", error.message),
                None => {
                    text += &format!(
                        "\n  {}",
                        error.rendered.as_ref().unwrap_or(&error.message).trim_end()
                    )
                }
            }
            text.extend(
                origins
                    .last()
                    .map(|origin| format!(" (in the macro called at {origin})")),
            );
        }
        Broken(text + &self.other_output)
    }
}
