//! The finished file, read afresh as the judge's compiler will read it.

use super::Rustc;
use crate::bundle::diagnostics::FILE_NAME;
use crate::bundle::record;
use crate::bundle::syntax::{Edition, Origin, Source, Token, Tokens, lex};
use anyhow::{Context, Result};
use cargo_metadata::diagnostic::Diagnostic;
use std::fs;
use std::path::Path;
use tempfile::TempDir;

pub struct Submission {
    pub text: &'static str,
    pub edition: Edition,
    /// Their origins are in `text`.
    pub tokens: Vec<Token>,
}

/// What a compiler made of a submission.
pub struct TypeCheck {
    pub is_success: bool,
    pub diagnostics: Vec<Diagnostic>,
}

impl Submission {
    pub fn new(text: String, edition: Edition) -> Self {
        let path = FILE_NAME.into();
        let source = &*Box::leak(Box::new(Source { path, text }));
        let origin = |offset| {
            let offset = offset as u32;
            Some(Origin { source, offset })
        };
        Self {
            text: &source.text,
            edition,
            tokens: lex(&source.text, edition, origin).0,
        }
    }

    /// Type-checks it in a folder of its own, which also holds `clippy_settings`. Only errors and
    /// forced warnings are reported.
    pub fn try_with(
        &self,
        rustc: &Rustc,
        clippy_settings: &str,
        scratch: &Path,
    ) -> Result<TypeCheck> {
        let folder = TempDir::new_in(scratch)?;
        let file = folder.path().join(FILE_NAME);
        fs::write(&file, self.text)?;
        fs::write(folder.path().join("clippy.toml"), clippy_settings)?;
        let output = record::compiler(&rustc.path)
            .arg(file)
            .args(["-O", "--emit=metadata", "--cap-lints=allow"])
            .args(["--error-format=json", "--edition"])
            .arg(self.edition.to_string())
            .arg("--out-dir")
            .arg(folder.path())
            .args(&rustc.flags)
            .env("CLIPPY_CONF_DIR", folder.path())
            .output()
            .with_context(|| format!("cannot run {}", rustc.path.display()))?;
        let lines = output.stderr.split(|&byte| byte == b'\n');
        Ok(TypeCheck {
            is_success: output.status.success(),
            diagnostics: lines.flat_map(serde_json::from_slice).collect(),
        })
    }
}

/// Where a token of a submission starts.
pub fn offset(token: &Token) -> u32 {
    token.origin.map_or(0, |origin| origin.offset)
}

/// The `name` in each `module::name` or `module::{name, ..}`, unless that may be the file's own
/// module and not the standard library's.
pub fn members<'a>(tokens: &'a [Token], module: &'a str) -> impl Iterator<Item = &'a Token> {
    let has_own = tokens.has_run(&["mod", module]);
    let is_standard = move |at: usize| !has_own || tokens.qualifier(at) == "std";
    let paths = (0..tokens.len().saturating_sub(2))
        .filter(move |&at| tokens.is(at, module) && tokens.is(at + 1, "::") && is_standard(at));
    let names = paths.flat_map(|at| match &tokens[at + 2..tokens.after_tree(at + 2)] {
        [_, group @ .., _] => Vec::from_iter(group.comma_separated().iter().map(|path| &path[0])),
        single => single.iter().collect(),
    });
    names.filter(|name| name.is_identifier())
}
