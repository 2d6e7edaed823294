//! Stage 6: writes the file. The solver comes first, then its package's library, then the rest.

mod layout;
mod licence;
mod notices;

use super::ids::Id;
use super::load::{Crate, Role};
use super::record::{CrateId, SOLVER};
use super::shake::Crossings;
use super::syntax::{Edition, Token, Tokens};
use layout::Style;
use std::collections::BTreeSet;

/// How every bundle starts, which tells an old bundle from a file of the user's.
pub const SIGNATURE: &str = "// Bundled by `cargo xtask bundle`";
const DEFAULT_RECURSION_LIMIT: u32 = 128;

pub struct Options {
    pub edition: Edition,
    pub minify: bool,
    /// The lints that fire only because libraries are no longer crates of their own.
    pub allowed: BTreeSet<String>,
}

#[derive(Default)]
pub struct Printed {
    pub text: String,
    /// Where each token starts, and whose it is.
    tokens: Vec<(usize, CrateId, Token)>,
    /// How many bytes each crate takes.
    pub sizes: Vec<(CrateId, usize)>,
}

impl Printed {
    /// The token at a byte of the file, then those before it.
    pub fn tokens_from(&self, offset: u32) -> impl Iterator<Item = (CrateId, &Token)> {
        let count = self
            .tokens
            .partition_point(|&(start, ..)| start <= offset as usize);
        self.tokens[..count]
            .iter()
            .rev()
            .map(|(_, krate, token)| (*krate, token))
    }
}

pub fn print(crates: &[Crate], links: &Crossings, options: &Options) -> Printed {
    let mut order: Vec<CrateId> = CrateId::up_to(crates.len())
        .filter(|&id| id != SOLVER && crates[id].is_reached)
        .collect();
    order.sort_by_key(|&id| crates[id].role != Role::OwnLibrary);
    // `macro_rules!` reaches everything below it, so a clashing macro sends the solver to the end.
    order.insert(
        if links.solver_macros_capture() {
            order.len()
        } else {
            0
        },
        SOLVER,
    );
    let (preamble, body) = split_solver(&crates[SOLVER].tokens);

    let notices = notices::Notices::new(crates);
    let mut printed = Printed::default();
    printed.text += &format!("{SIGNATURE} for Rust edition {}.\n", options.edition);
    printed.text += &notices.repositories();
    printed.write(SOLVER, &preamble, Style::AsWritten);
    printed.end_line();
    let limit = order.iter().map(|&id| crates[id].recursion_limit).max();
    if let Some(limit) = limit.filter(|&limit| limit > DEFAULT_RECURSION_LIMIT) {
        printed.text += &format!("#![recursion_limit = \"{limit}\"]\n");
    }
    if !options.allowed.is_empty() {
        printed.text += &format!(
            "#![allow({})]\n",
            Vec::from_iter(options.allowed.clone()).join(", ")
        );
    }
    for id in order {
        let start = printed.text.len();
        if id == SOLVER {
            printed.write(id, &body, Style::AsWritten);
        } else {
            printed.text += &format!("\n{}#[allow(warnings)]\npub ", notices.above(id));
            let style = match crates[id].role {
                Role::OwnLibrary => Style::AsWritten,
                _ if options.minify => Style::Minified,
                _ => Style::Readable,
            };
            printed.write(id, &crates[id].tokens, style);
        }
        printed.end_line();
        printed.sizes.push((id, printed.text.len() - start));
    }
    for name in links.provided_macro_crates() {
        printed.text += &format!("#[macro_use]\nextern crate {name} as _;\n");
    }
    printed.text += &notices.closing();
    printed
}

/// The solver's inner attributes and docs, which have to come first, and the rest of it.
/// Each part ends in a token without text, which carries the comments after its code.
fn split_solver(tokens: &[Token]) -> (Vec<Token>, Vec<Token>) {
    let inner = tokens
        .attributes_from(3)
        .take_while(|attribute| attribute.is_inner);
    let split = inner.last().map_or(3, |attribute| attribute.range.end);
    let (mut preamble, mut body) = (tokens[3..split].to_vec(), tokens[split..].to_vec());
    let end = Token {
        text: "",
        ..body.pop().unwrap_or(tokens[0])
    };
    body.push(end);

    let lead = body[0].lead;
    let after =
        |start: Option<usize>, end: &str| Some(start? + lead[start?..].find(end)? + end.len());
    let line_docs = after(lead.rfind("\n//!").map(|start| start + 1), "\n");
    let cut = line_docs
        .max(after(lead.find("/*!"), "*/"))
        .or(after(Some(0), "\n"))
        .unwrap_or(0);
    let is_in_comment = lead[..cut].matches("/*").count() > lead[..cut].matches("*/").count();
    let (docs, rest) = lead.split_at(if is_in_comment { lead.len() } else { cut });
    preamble.push(end.with_lead(docs));
    body[0].lead = rest;
    preamble[0].lead = preamble[0]
        .lead
        .strip_prefix('\n')
        .unwrap_or(preamble[0].lead);
    // Nothing could allow a forbidden lint again for the libraries.
    for token in preamble.iter_mut().filter(|token| token.text == "forbid") {
        token.text = "deny";
    }
    (preamble, body)
}
