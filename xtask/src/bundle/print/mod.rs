//! Writes the file, and remembers where in it each token stands.
//!
//! ```text
//! mod solver { fn main() {} }         fn main() {}
//! mod kit { pub fn f() {} }      ->   // kit 1.0.0, MIT
//!                                     #[allow(warnings)]
//!                                     pub mod kit { pub fn f() {} }
//! ```

mod comments;
mod compact;
mod guards;
mod imports;
mod layout;
mod licence;
mod notices;

use super::ids::{CrateId, SOLVER};
use super::link::Linked;
use super::load::Role;
use super::shake::CUT;
use super::syntax::{Edition, Module, Origin, Token};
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
    /// Whether the header has to warn that the file was not compared with Cargo's build.
    pub is_unchecked: bool,
    /// Whether path and git dependencies keep their comments.
    pub keeps_comments: bool,
}

impl Options {
    pub fn new(edition: Edition) -> Self {
        Self {
            edition,
            minify: false,
            allowed: BTreeSet::new(),
            is_unchecked: false,
            keeps_comments: false,
        }
    }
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
    /// The file up to its last crate's end, without the guards and licence texts after that.
    pub fn code(&self) -> &str {
        let end = self
            .tokens
            .last()
            .map(|(start, _, last)| start + last.text.len());
        &self.text[..end.unwrap_or(0)]
    }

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

    /// The tokens that start at a byte of the file or after it.
    pub fn tokens_after(&self, offset: u32) -> impl Iterator<Item = &Token> {
        let count = (self.tokens).partition_point(|&(start, ..)| start < offset as usize);
        self.tokens[count..].iter().map(|(.., token)| token)
    }

    /// The token that starts last before a byte of the file, and where it starts.
    pub fn token_before(&self, offset: u32) -> Option<(u32, &Token)> {
        let count = (self.tokens).partition_point(|&(start, ..)| start < offset as usize);
        let (start, _, token) = self.tokens[..count].last()?;
        Some((*start as u32, token))
    }

    /// The same file with each line lower down and further to the right.
    pub fn shifted(&self) -> String {
        let (mut text, mut copied) = ("\n".repeat(1_000), 0);
        for &(start, _, token) in &self.tokens {
            let gap = &self.text[copied..start];
            text.extend([gap, if gap.contains('\n') { " " } else { "" }, token.text]);
            copied = start + token.text.len();
        }
        text + &self.text[copied..]
    }

    /// Where the token at a byte of the file was written, or else the nearest one before it.
    pub fn origin(&self, offset: u32) -> Option<Origin> {
        self.tokens_from(offset).find_map(|(_, token)| token.origin)
    }
}

pub fn print(linked: &Linked, options: &Options) -> Printed {
    let (preamble, body) = split_solver(&linked[SOLVER].tokens);
    let notices = notices::Notices::new(linked);
    let mut printed = Printed::default();
    printed.text += &format!("{SIGNATURE} for Rust edition {}.\n", options.edition);
    if options.is_unchecked {
        printed.text += "// Unchecked: this file was not compared with Cargo's build.\n";
    }
    printed.text += &notices.repositories();
    printed.write(SOLVER, &preamble, Style::AsWritten);
    printed.end_line();
    if let Some(limit) = linked
        .recursion_limit
        .filter(|&limit| limit > DEFAULT_RECURSION_LIMIT)
    {
        printed.text += &format!("#![recursion_limit = \"{limit}\"]\n");
    }
    if !options.allowed.is_empty() {
        printed.text += &format!(
            "#![allow({})]\n",
            Vec::from_iter(options.allowed.clone()).join(", ")
        );
    }
    for &id in &linked.order {
        let start = printed.text.len();
        if id == SOLVER {
            printed.write(id, &body, Style::AsWritten);
        } else {
            printed.text += &format!("\n{}#[allow(warnings)]\npub ", notices.above(id));
            let tokens = &linked[id].tokens;
            match linked[id].role {
                _ if options.keeps_comments && !linked[id].unit.is_published() => {
                    printed.write(id, &comments::with_file_headers(tokens), Style::AsWritten)
                }
                Role::OwnLibrary => printed.write(id, tokens, Style::AsWritten),
                _ if options.minify => {
                    printed.write(id, &compact::compact(tokens), Style::Minified)
                }
                _ => printed.write(id, tokens, Style::Readable),
            }
        }
        printed.end_line();
        printed.sizes.push((id, printed.text.len() - start));
    }
    for name in &linked.macro_crates {
        printed.text += &format!("#[macro_use]\nextern crate {name} as _;\n");
    }
    if printed.tokens.iter().any(|(.., token)| token.text == CUT) {
        printed.text += &guards::cut_function(options);
    }
    if let Some(processors) = &linked.processors {
        printed.text += &guards::processor_guard(processors);
    }
    printed.text += &notices.closing();
    printed
}

/// The solver's inner attributes and docs, which have to come first, and the rest of it.
/// Each part ends in a token without text, which carries the comments after its code.
fn split_solver(tokens: &[Token]) -> (Vec<Token>, Vec<Token>) {
    let root = Module::whole(tokens).expect("a linked crate is one module");
    let split = root
        .inner_attributes()
        .last()
        .map_or(0, |last| last.range.end);
    let (preamble, body) = tokens[root.body_range()].split_at(split);
    let (mut preamble, mut body) = (preamble.to_vec(), body.to_vec());
    let end = Token {
        text: "",
        ..tokens[root.last_index()]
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
    (preamble, body)
}
