//! Finds what an older Rust cannot read. No stable tool knows when a piece of syntax arrived, so
//! this follows Rust's release notes from 1.75, the oldest that a judge has.

use super::Objection;
use super::submission::{members, offset};
use crate::bundle::syntax::{
    MacroCall, Node, SyntaxKind::*, T, Token, Tokens, TopEntryPoint, Tree, synthetic,
};
use crate::judges::Release;

/// Names that need no import from the given release on. Clippy dates only what they stand for.
const PRELUDE: &[(&str, u32)] = &[
    ("align_of", 80),
    ("align_of_val", 80),
    ("size_of", 80),
    ("size_of_val", 80),
    ("cfg_select", 95),
];

/// Paths that Clippy cannot date: macros, modules, structs that are made by a literal, and new ways
/// to reach an old item.
const PATHS: &[(&str, &str, u32)] = &[
    ("hash", "DefaultHasher", 76),
    ("hash", "RandomState", 76),
    ("core", "net", 77),
    ("mem", "offset_of", 77),
    ("core", "error", 81),
    ("core", "range", 95),
    ("std", "range", 95),
    ("core", "assert_matches", 96),
    ("core", "debug_assert_matches", 96),
    ("std", "assert_matches", 96),
    ("std", "debug_assert_matches", 96),
    ("range", "Range", 96),
    ("range", "RangeFrom", 96),
    ("range", "RangeToInclusive", 96),
];

/// A piece of code, what to call it, and the first release that takes it.
struct Novelty {
    offset: u32,
    name: String,
    since: Option<Release>,
}

pub fn find(tokens: &[Token], release: Release) -> Vec<Objection> {
    let mut found = in_attributes(tokens);
    found.extend(in_prelude(tokens));
    for &(module, name, minor) in PATHS {
        let uses = members(tokens, module).filter(|member| member.text == name);
        found.extend(uses.map(|it| Novelty::at(it, &format!("`{module}::{name}`"), Some(minor))));
    }
    found.extend(in_code(tokens, TopEntryPoint::SourceFile));
    // The parser skips over macros, so the code in each is read by itself.
    for call in tokens.macro_calls() {
        let code = as_expression(&call);
        if Tree::accepts(&code, TopEntryPoint::Expr) {
            found.extend(in_code(&code, TopEntryPoint::Expr));
        }
    }
    for (_, transcriber) in tokens.macro_definitions().flat_map(|it| it.rules()) {
        let code = transcriber.iter().filter(|token| token.kind != T![$]);
        let code: Vec<_> = code.copied().collect();
        found.extend(in_code(&code, TopEntryPoint::MacroStmts));
    }
    found.retain(|novelty| novelty.since.is_none_or(|since| since > release));
    let objection = |Novelty {
                         offset,
                         name,
                         since,
                     }| {
        let reason = match since {
            Some(since) => format!("{name} needs Rust {since}"),
            None => format!("{name} needs a nightly Rust"),
        };
        Objection { offset, reason }
    };
    found.into_iter().map(objection).collect()
}

impl Novelty {
    fn at(token: &Token, name: &str, minor: Option<u32>) -> Self {
        Self {
            offset: offset(token),
            name: name.to_owned(),
            since: minor.map(Release),
        }
    }
}

/// The arguments of most macros read as the elements of an array.
fn as_expression(call: &MacroCall) -> Vec<Token> {
    let (before, code, after) = match call.arguments.comma_separated()[..] {
        [_, pattern] if call.is_standard("matches") => ("match 0 {", pattern, " => 0 }"),
        _ => ("[", call.arguments, "]"),
    };
    [&synthetic(before), code, &synthetic(after)].concat()
}

fn in_attributes(tokens: &[Token]) -> Vec<Novelty> {
    let novelties = tokens.attributes().filter_map(|attribute| {
        let (word, arguments) = (attribute.meta.first()?, attribute.arguments());
        let (name, minor) = match word.text {
            "feature" if attribute.is_inner => ("`#![feature]`", None),
            "expect" => ("`#[expect]`", Some(81)),
            "allow" | "warn" | "deny" | "forbid" if arguments.has_run(&["reason", "="]) => {
                ("a lint's `reason`", Some(81))
            }
            "unsafe" => ("`#[unsafe(..)]`", Some(82)),
            _ => return None,
        };
        Some(Novelty::at(word, name, minor))
    });
    novelties.collect()
}

/// A name counts if the file only ever calls it, and so neither declares nor imports it.
fn in_prelude(tokens: &[Token]) -> Vec<Novelty> {
    if tokens.has_run(&["mem", "::", "*"]) {
        return Vec::new();
    }
    let is_called = |&at: &usize| {
        matches!(tokens.text_at(at + 1), "(" | "::" | "!") && tokens.before(at) != "fn"
    };
    let novelties = PRELUDE.iter().filter_map(|&(name, minor)| {
        let mut mentions = (0..tokens.len()).filter(|&at| tokens.is(at, name));
        mentions.clone().all(|at| is_called(&at)).then_some(())?;
        let bare = mentions.find(|&at| !matches!(tokens.before(at), "::" | "."))?;
        let name = format!("`{name}` without an import");
        Some(Novelty::at(&tokens[bare], &name, Some(minor)))
    });
    novelties.collect()
}

fn in_code(tokens: &[Token], entry: TopEntryPoint) -> Vec<Novelty> {
    let tree = Tree::parse(tokens, entry);
    let novelties = tree.nodes().filter_map(|node| {
        let (name, minor) = novelty(node)?;
        Some(Novelty::at(node.tokens().first()?, name, Some(minor)))
    });
    novelties.collect()
}

fn novelty(node: Node) -> Option<(&'static str, u32)> {
    let (tokens, parent) = (node.tokens(), node.parent()?);
    let kinds: Vec<_> = node.children().map(Node::kind).collect();
    // The tokens of the node that are in none of its children.
    let own = || {
        let is_own = |at: &usize| node.children().all(|child| !child.range().contains(at));
        let indices = node.range().filter(is_own);
        Vec::from_iter(indices.map(|at| tokens[at - node.range().start].text))
    };
    let is_last = || parent.range().end == node.range().end + 1;
    Some(match node.kind() {
        LITERAL if tokens.first()?.kind == C_STRING => ("a C string literal", 77),
        BLOCK_EXPR if tokens.is(0, "const") => ("a `const` block", 79),
        ASSOC_TYPE_ARG if kinds.contains(&TYPE_BOUND_LIST) => ("a bound on an associated type", 79),
        RANGE_PAT if own() == [".", "."] && !tokens.is(tokens.len() - 1, ".") => {
            ("an exclusive range pattern", 80)
        }
        REF_EXPR if own().contains(&"raw") => ("`&raw`", 82),
        USE_BOUND_GENERIC_ARGS => ("`use<..>`", 82),
        EXTERN_BLOCK if own().contains(&"unsafe") => ("`unsafe extern`", 82),
        LITERAL if is_float_operand(node) && is_in_const_fn(node) => {
            ("floating-point arithmetic in a `const fn`", 82)
        }
        REF_EXPR | REF_TYPE | SELF_PARAM
            if tokens.is(0, "&") && own().contains(&"mut") && is_in_const_fn(node) =>
        {
            ("`&mut` in a `const fn`", 83)
        }
        CLOSURE_EXPR if own().contains(&"async") => ("an `async` closure", 85),
        LET_EXPR if parent.kind() == MATCH_GUARD => ("an `if let` guard", 95),
        LET_EXPR if parent.kind() == BIN_EXPR => ("a let chain", 88),
        UNDERSCORE_EXPR if parent.kind() == CONST_ARG => ("`_` as an array's length", 89),
        UNDERSCORE_EXPR if is_repetition(parent) && is_last() => ("`_` as an array's length", 89),
        _ => return None,
    })
}

fn is_float_operand(node: Node) -> bool {
    node.parent().is_some_and(|it| it.kind() == BIN_EXPR)
        && node.tokens().iter().all(|it| it.kind == FLOAT_NUMBER)
}

/// `[value; length]`.
fn is_repetition(node: Node) -> bool {
    node.kind() == ARRAY_EXPR && node.tokens().has_run(&[";", "_", "]"])
}

/// A closure's body and a function pointer's type are not run with the function around them.
fn is_in_const_fn(node: Node) -> bool {
    let mut around = std::iter::successors(node.parent(), |node| node.parent());
    let owner = around.find(|it| matches!(it.kind(), FN | CLOSURE_EXPR | FN_PTR_TYPE));
    owner.is_some_and(|owner| {
        let mut head = owner.tokens().iter().take_while(|it| it.kind != T![fn]);
        owner.kind() == FN && head.any(|token| token.kind == T![const])
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    fn reasons(body: &str, minor: u32) -> Vec<String> {
        let objections = find(
            &synthetic(format!("fn main() {{ {body} }}")),
            Release(minor),
        );
        objections.into_iter().map(|it| it.reason).collect()
    }

    #[rstest]
    #[case("use std::{fmt, hash::{Hasher, RandomState}};", 76)]
    #[case(r#"let _ = c"a";"#, 77)]
    #[case("let _ = [const { Vec::new() }; 2];", 79)]
    #[case("let _ = vec![const { 1 }; 2];", 79)]
    #[case("fn f(_: impl Iterator<Item: Copy>) {}", 79)]
    #[case("match n { 0..9 => {} _ => {} }", 80)]
    #[case("assert!(matches!(n, ..9 | 20..));", 80)]
    #[case("let _ = size_of::<u8>() + std::mem::size_of::<u8>();", 80)]
    #[case("#[expect(unused)] let a = 1;", 81)]
    #[case(r#"#[allow(unused, reason = "")] let a = 1;"#, 81)]
    #[case("let _ = &raw mut COUNT;", 82)]
    #[case("fn f<'a>() -> impl Sized + use<'a> {}", 82)]
    #[case(r#"unsafe extern "C" {}"#, 82)]
    #[case("#[unsafe(no_mangle)] fn f() {}", 82)]
    #[case("const fn f(x: f64) -> f64 { x * 2.0 }", 82)]
    #[case("impl S { pub const fn f(&mut self) {} }", 83)]
    #[case("const fn f(_: &'static mut u8) {}", 83)]
    #[case("let _ = async |x| x;", 85)]
    #[case("if let Some(x) = y && x > 0 {}", 88)]
    #[case(
        "macro_rules! m { ($y:expr) => { while go && let Some(x) = $y {} } }",
        88
    )]
    #[case(r#"println!("{}", if a && let Ok(b) = c { b } else { 0 });"#, 88)]
    #[case("let a: [u8; _] = [1];", 89)]
    #[case("let a: [u8; 1] = [0; _];", 89)]
    #[case("match a { b if let Some(c) = b => {} }", 95)]
    #[case("use std::{assert_matches, fmt};", 96)]
    #[case("let _ = range::Range { start: 0, end: 3 };", 96)]
    fn dates(#[case] body: &str, #[case] since: u32) {
        let before = reasons(body, since - 1);
        assert_eq!(before.len(), 1, "{before:?}");
        assert!(before[0].ends_with(&format!("needs Rust 1.{since}")));
        assert_eq!(reasons(body, since), [""; 0]);
    }

    #[rstest]
    #[case("match n { 0..=9 | 20.. | ..=-1 => {} [a, .., b] | [_, c @ ..] => {} }")]
    #[case("let raw = 1; let _ = &raw; for _ in 0..9 {}")]
    #[case("if let Some(x) = a { b && c } else { false };")]
    #[case("thread_local! { static A: u8 = const { 1 }; }")]
    #[case("mod hash { pub struct RandomState; } use hash::RandomState;")]
    #[case("use std::mem::size_of; size_of::<u8>();")]
    #[case("fn f<const N: usize>(_: &mut u8) -> f64 { 1.0 * 2.0 }")]
    #[case("const fn f(mut x: u8, _: fn(&mut u8)) -> f64 { 1.0 }")]
    #[case("[a, _] = [1, 2]; input! { n: usize, mut rows: [[u8; n]; _] }")]
    fn lets_old_syntax_through(#[case] body: &str) {
        assert_eq!(reasons(body, 75), [""; 0]);
    }
}
