//! Damages a right program at random, and has each change of behaviour caught.

use super::{Closures, Comparison};
use crate::bundle::ir::{self, Module, Program};
use crate::bundle::syntax::{SyntaxKind, Token, Tokens, made};
use fastrand::Rng;
use rstest::rstest;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

const PROGRAM: &str = include_str!("damage.txt");
const ROUNDS: u64 = 6;

/// One edition's build of some source.
struct Built {
    folder: TempDir,
    edition: &'static str,
    program: Program,
}

impl Built {
    fn new(source: &str, edition: &'static str) -> Option<Self> {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("main.rs"), source).unwrap();
        let flags = [&ir::FLAGS[..], &["--emit=llvm-ir"]].concat();
        rustc(folder.path(), edition, &flags).then_some(())?;
        let module = Module::read(&folder.path().join("main.ll")).unwrap();
        Some(Self {
            folder,
            edition,
            program: Program::new(vec![module]),
        })
    }

    fn output(&self) -> (Option<i32>, Vec<u8>) {
        assert!(rustc(self.folder.path(), self.edition, &[]));
        let ran = Command::new(self.folder.path().join("main"))
            .output()
            .unwrap();
        (ran.status.code(), ran.stdout)
    }

    fn matches(&self, bundle: &Self) -> bool {
        let reachable = self.program.reachable(self.program.roots());
        let is_own = |file: &Path| file.ends_with("main.rs");
        let is_moved = (self.edition != bundle.edition).then_some(&is_own as _);
        let closures = Closures::new(&reachable, is_moved, bundle.edition != "2018");
        Comparison::new([&self.program, &bundle.program], None, closures)
            .differences()
            .is_empty()
    }
}

fn rustc(folder: &Path, edition: &str, flags: &[&str]) -> bool {
    let mut rustc = Command::new("rustc");
    rustc
        .current_dir(folder)
        .args(["main.rs", "--edition", edition, "-Cdebug-assertions=off"]);
    rustc.args(flags).output().unwrap().status.success()
}

fn pick(tokens: &[Token], rng: &mut Rng, fits: impl Fn(usize) -> bool) -> usize {
    rng.choice(Vec::from_iter((0..tokens.len()).filter(|&at| fits(at))))
        .unwrap()
}

fn cut_an_override(tokens: &mut Vec<Token>, rng: &mut Rng) {
    let impls = (0..tokens.len())
        .find(|&at| tokens.is(at, "Square"))
        .unwrap();
    let is_override = |at| {
        at > impls
            && tokens.is(at, "fn")
            && matches!(tokens.text_at(at + 1), "sides" | "name" | "nth")
    };
    let start = pick(tokens, rng, is_override);
    let body = (start..).find(|&at| tokens.is(at, "{")).unwrap();
    tokens.drain(start..tokens.after_tree(body));
}

fn swap_two_variables(tokens: &mut Vec<Token>, rng: &mut Rng) {
    let is_read = |at| {
        matches!(tokens.text_at(at), "left" | "right")
            && !tokens.is(at + 1, ":")
            && tokens.before(at) != "."
    };
    let at = pick(tokens, rng, is_read);
    let other = if tokens.is(at, "left") {
        "right"
    } else {
        "left"
    };
    tokens.splice(
        at..=at,
        [Token {
            text: other,
            ..tokens[at]
        }],
    );
}

fn change_a_literal(tokens: &mut Vec<Token>, rng: &mut Rng) {
    let at = pick(tokens, rng, |at| {
        tokens[at].kind.is_literal() && tokens.before(at) != "."
    });
    let text = match tokens[at].kind {
        SyntaxKind::STRING => tokens[at].text.replacen('"', "\"~", 1),
        _ => (tokens[at].text.parse::<u32>().unwrap() + 1).to_string(),
    };
    tokens.splice(
        at..=at,
        [Token {
            text: text.leak(),
            ..tokens[at]
        }],
    );
}

/// To the end of its function, or past the statement after it.
fn move_a_drop(tokens: &mut Vec<Token>, rng: &mut Rng) {
    let start = pick(tokens, rng, |at| {
        tokens.is(at, "drop") && tokens.before(at) == ";"
    });
    let statement: Vec<_> = tokens
        .drain(start..tokens.after_tree(start + 1) + 1)
        .collect();
    if rng.bool() {
        let after = (start..).find(|&at| tokens.is(at, ";")).unwrap() + 1;
        tokens.splice(after..after, statement);
    }
}

#[rstest]
fn each_change_of_behaviour_is_caught(
    #[values(cut_an_override, swap_two_variables, change_a_literal, move_a_drop)] damage: fn(
        &mut Vec<Token>,
        &mut Rng,
    ),
    #[values(["2021", "2021"], ["2018", "2024"])] editions: [&'static str; 2],
) {
    let rounds = std::env::var("DAMAGE_ROUNDS").map_or(ROUNDS, |rounds| rounds.parse().unwrap());
    let original = Built::new(PROGRAM, editions[0]).unwrap();
    assert!(original.matches(&Built::new(PROGRAM, editions[1]).unwrap()));
    let (expected, mut is_any_seen) = (original.output(), false);
    for seed in 0..rounds {
        let mut tokens = made(PROGRAM);
        damage(&mut tokens, &mut Rng::with_seed(seed));
        let source: String = tokens
            .iter()
            .flat_map(|token| [token.lead, token.text])
            .collect();
        let Some(damaged) = Built::new(&source, editions[1]) else {
            continue;
        };
        if original.matches(&damaged) {
            assert!(
                damaged.output() == expected,
                "seed {seed} got past:\n{source}"
            );
        } else {
            is_any_seen = is_any_seen || damaged.output() != expected;
        }
    }
    assert!(is_any_seen, "no damage changed the output");
}

#[rstest]
#[case::unknown_entry("summary @main\n")]
#[case::no_end("define i32 @main() {\nstart:\n  ret i32 0\n")]
fn unknown_ir_is_an_error(#[case] text: &str) {
    assert!(Module::parse(text.to_owned()).is_err());
}

#[test]
fn programs_without_code_are_not_equal() {
    let empty = Program::new(vec![Module::parse(String::new()).unwrap()]);
    let comparison = Comparison::new([&empty, &empty], None, Closures::new(&[], None, true));
    assert_eq!(comparison.differences().len(), 1);
}
