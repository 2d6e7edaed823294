//! Rust source as the stages see it: tokens that remember their layout and their origin.
//!
//! Text is leaked, so that tokens are `Copy` and free of lifetimes. The process is short-lived,
//! and would hold all of it until the end anyway.

mod edits;
mod hygiene;
pub mod macro_rules;
mod patterns;
mod source;
mod token;
mod tree;

pub use edits::Edits;
pub use hygiene::Variables;
pub use patterns::{
    Attribute, MacroCall, MacroDefinition, Tokens, each_under_attributes, under_attributes,
};
pub use ra_ap_parser::{Edition, PrefixEntryPoint, SyntaxKind, T, TopEntryPoint};
pub use source::{Origin, Source};
pub use token::{Quoting, Token, TokenId, lex, made, string_literal};
pub use tree::{Node, Tree, prefix_length};
