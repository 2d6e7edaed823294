//! The finished file, read afresh as the judge's compiler will read it.

use crate::bundle::ids::CrateId;
use crate::bundle::print::Printed;
use crate::bundle::rustc::FILE_NAME;
use crate::bundle::syntax::{Edition, Origin, Source, Token, Tokens, lex};

pub struct Submission<'a> {
    pub printed: &'a Printed,
    pub edition: Edition,
    /// The judge's crates that the file names.
    pub provided: &'a [CrateId],
}

impl Submission<'_> {
    /// The origins of these tokens are in the file itself.
    pub(super) fn tokens(&self) -> Vec<Token> {
        let (path, text) = (FILE_NAME.into(), self.printed.text.clone());
        let source = &*Box::leak(Box::new(Source { path, text }));
        let origin = |offset| {
            let offset = offset as u32;
            Some(Origin { source, offset })
        };
        lex(&source.text, self.edition, origin).0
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
