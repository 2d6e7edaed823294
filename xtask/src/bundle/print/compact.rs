//! Shorter spellings that mean the same, for a minified library. No name changes, and a macro's
//! arguments keep their shape.
//!
//! ```text
//! mod kit { mod a { pub(in crate::kit) fn f(x: crate::kit::X,) -> () { 1_000; } } }
//! mod kit { mod a { pub(super) fn f(x: super::X) { 1000; } } }
//! ```

use super::imports;
use crate::bundle::syntax::{
    Edits, Module, Node, Quoting, SyntaxKind, T, Token, Tokens, TopEntryPoint, Tree, synthetic,
};
use std::iter::successors;

/// In tokens, which is about three lines.
const SHORT_BODY: usize = 48;

pub fn compact(library: &[Token]) -> Vec<Token> {
    let tree = Tree::parse(library, TopEntryPoint::MacroItems);
    let mut shortener = Shortener {
        tokens: library,
        name: Module::whole(library).map_or("", |root| root.name().text),
        edits: Edits::default(),
    };
    tree.nodes().for_each(|node| shortener.visit(node));
    let mut tokens = imports::merge(&shortener.edits.apply(library));
    let is_in_macro = tokens.inside_macros();
    for index in 0..tokens.len() {
        let (before, after) = (tokens.before(index), tokens.text_at(index + 1));
        let token = &mut tokens[index];
        match token.kind {
            _ if token.quoting >= Quoting::Echoed => {}
            // There is only one crate now.
            T![crate] if after == "::" => token.text = "crate",
            SyntaxKind::STRING if token.text.contains("\\\n") => {
                let value = token.string_value().filter(|_| token.text.starts_with('"'));
                token.text = value.map_or(token.text, |value| format!("{value:?}").leak());
            }
            _ if is_in_macro[index] => {}
            SyntaxKind::INT_NUMBER => token.text = token.text.replace('_', "").leak(),
            // The parser splits `>=` again at the end of a type.
            T![=] if before == ">" && after != ">" => token.lead = "",
            _ => {}
        }
    }
    tokens
}

struct Shortener<'a> {
    tokens: &'a [Token],
    /// The name of the library's module.
    name: &'static str,
    edits: Edits,
}

impl Shortener<'_> {
    fn visit(&mut self, node: Node) {
        use SyntaxKind::*;
        let (range, tokens) = (node.range(), node.tokens());
        match node.kind() {
            VISIBILITY
                if tokens.spelling() == ["pub", "(", "in", "crate", "::", self.name, ")"] =>
            {
                match depth(node) {
                    0 => self.edits.remove(range),
                    1 => self.edits.replace(range, synthetic("pub(super)")),
                    _ => {}
                }
            }
            PATH if tokens.spelling() == ["crate", "::", self.name]
                && self.tokens.is(range.end, "::") =>
            {
                let relative = match depth(node) {
                    0 => "self".to_owned(),
                    depth => vec!["super"; depth].join("::"),
                };
                if relative.len() < "crate::".len() + self.name.len() {
                    self.edits.replace(range, synthetic(relative));
                }
            }
            RET_TYPE
                if tokens.spelling() == ["-", ">", "(", ")"]
                    && node.parent().is_some_and(|function| function.kind() == FN) =>
            {
                self.edits.remove(range);
            }
            MATCH_ARM if tokens.is(tokens.len() - 1, ",") && ends_itself(node) => {
                self.drop_token(range.end - 1)
            }
            WHERE_CLAUSE if tokens.is(tokens.len() - 1, ",") => self.drop_token(range.end - 1),
            // One element needs its comma to be a tuple.
            TUPLE_EXPR | TUPLE_PAT | TUPLE_TYPE if node.children().count() < 2 => {}
            kind if is_list(kind) => self.drop_before_close(node, ","),
            FN => self.drop_inline_hint(node),
            SELF_PARAM if tokens.spelling() == ["self", ":", "&", "Self"] => {
                self.edits.replace(range, synthetic("&self"))
            }
            MACRO_RULES => self.drop_before_close(node, ";"),
            _ => {}
        }
    }

    /// Within one crate, the optimiser inlines a short function without being asked to.
    fn drop_inline_hint(&mut self, function: Node) {
        let body = function.child(SyntaxKind::BLOCK_EXPR);
        if body.is_some_and(|body| body.tokens().len() <= SHORT_BODY) {
            let hints = function.attributes();
            for hint in hints.filter(|it| it.meta.spelling() == ["inline"]) {
                self.edits.replace(hint.range, Vec::new());
            }
        }
    }

    fn drop_before_close(&mut self, list: Node, mark: &str) {
        let close = list.range().end - 1;
        // A condition may take elements out of a tuple.
        let may_shrink = list.kind() == SyntaxKind::TUPLE_EXPR && list.tokens().has("#");
        if self.tokens.before(close) == mark
            && !matches!(self.tokens[close].kind, T![;] | T![|])
            && !may_shrink
        {
            self.drop_token(close - 1);
        }
    }

    fn drop_token(&mut self, index: usize) {
        self.edits.remove(index..index + 1);
    }
}

/// Whether such a node is a list in brackets, whose last comma is optional.
fn is_list(kind: SyntaxKind) -> bool {
    use SyntaxKind::*;
    matches!(
        kind,
        ARG_LIST
            | ARRAY_EXPR
            | GENERIC_ARG_LIST
            | GENERIC_PARAM_LIST
            | MATCH_ARM_LIST
            | PARAM_LIST
            | RECORD_EXPR_FIELD_LIST
            | RECORD_FIELD_LIST
            | RECORD_PAT_FIELD_LIST
            | SLICE_PAT
            | TUPLE_EXPR
            | TUPLE_FIELD_LIST
            | TUPLE_PAT
            | TUPLE_STRUCT_PAT
            | TUPLE_TYPE
            | VARIANT_LIST
    )
}

/// How many modules below the library's own `node` stands.
fn depth(node: Node) -> usize {
    let around = successors(node.parent(), |node| node.parent());
    let bodies = around.filter(|node| node.kind() == SyntaxKind::ITEM_LIST);
    bodies.count() - 1
}

/// Whether the body of a match arm needs no comma after it.
fn ends_itself(arm: Node) -> bool {
    use SyntaxKind::{BLOCK_EXPR, IF_EXPR, MATCH_EXPR};
    arm.children().last().is_some_and(|body| match body.kind() {
        BLOCK_EXPR => matches!(body.tokens().text_at(0), "{" | "unsafe"),
        kind => matches!(kind, IF_EXPR | MATCH_EXPR),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case::lists(
        "fn f<T,>(a: S,) -> () where T: C, { g(a, [1,], (1, 2,),) }",
        "fn f<T>(a: S) where T: C { g(a, [1], (1, 2)) }"
    )]
    #[case::tuples("const A: (u8,) = (1,);", "const A: (u8,) = (1,);")]
    #[case::arms(
        "fn f() { match a { 1 => {}, 2 => S {}, _ => 3, } }",
        "fn f() { match a { 1 => {} 2 => S {}, _ => 3 } }"
    )]
    #[case::closure_result("fn f() { || -> () { never() }; }", "fn f() { || -> () { never() }; }")]
    #[case::at_the_root(
        "pub(in crate::kit) struct A(crate::kit::B, crate::other::C);",
        "struct A(self::B, crate::other::C);"
    )]
    #[case::nested(
        "mod a { pub(in crate::kit) mod b { pub(in crate::kit) type A = crate::kit::B; } }",
        "mod a { pub(super) mod b { pub(in crate::kit) type A = crate::kit::B; } }"
    )]
    #[case::macros(
        "macro_rules! m { ($a:expr,) => { $crate::kit::f(1_0,) }; } m!(crate::kit::A,);",
        "macro_rules! m { ($a:expr,) => { crate::kit::f(1_0,) } } m!(crate::kit::A,);"
    )]
    #[case::literals(
        "const A: T = (1_000_u32, \"a\\\n   b\", r\"\\\n\");",
        "const A: T = (1000u32, \"ab\", r\"\\\n\");"
    )]
    #[case::imports(
        "use a::b::c; pub use a::x; use a::{b::{self, d as e}, *}; use ::f::{g}; use m; #[cfg(unix)] use a::y;",
        "use {a::{b::{c, self, d as e}, *}, ::f::g}; pub use a::x; use m; #[cfg(unix)] use a::y;"
    )]
    #[case::hints(
        "#[inline] fn f(self: &Self) {} #[inline(always)] fn g() {}",
        "fn f(&self) {} #[inline(always)] fn g() {}"
    )]
    #[case::lone_self("use a::{self as b};", "use a::{self as b};")]
    fn shortens(#[case] items: &str, #[case] expected: &str) {
        let library = |items| synthetic(format!("mod kit {{ {items} }}"));
        assert_eq!(
            compact(&library(items)).spelling(),
            library(expected).spelling()
        );
    }
}
