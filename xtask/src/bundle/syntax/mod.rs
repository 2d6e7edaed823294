//! Rust source as the stages see it: tokens that remember their layout and their origin.
//!
//! ```text
//! text     #[inline] pub fn f() { m!(1) }
//! tokens   # [ inline ] pub fn f ( ) { m ! ( 1 ) }
//! views    Attribute at 0..4, MacroCall at 10..15
//! ```
//!
//! Text is leaked, so that tokens are `Copy` and free of lifetimes. The process is short-lived,
//! and would keep all of it until the end anyway.

mod edits;
mod format;
mod lines;
mod nesting;
mod queries;
mod source;
mod splice;
mod token;
mod tree;

pub use edits::Edits;
pub use format::format_captures;
pub use lines::LineIndex;
pub use nesting::{Bracket, Nesting};
pub use queries::{Attribute, ExternCrate, MacroCall, MacroDefinition, Module, Tokens};
pub use ra_ap_parser::{Edition, PrefixEntryPoint, SyntaxKind, T, TopEntryPoint};
pub use source::{Origin, Source};
pub use splice::{each_under_attributes, under_attributes};
pub use token::{Quoting, Token, TokenId, lex, string_literal, synthetic};
pub use tree::{Node, Tree, prefix_length};
