//! Damages a right program at random, and has each change of behaviour caught.

use super::compare::{Comparison, Divergence, Step};
use super::relaxed::{Closures, Standard};
use crate::bundle::ir::{Module, Program};
use crate::bundle::rustc::{Compiled, Compiler, Product};
use crate::bundle::syntax::Edition::{self, Edition2018, Edition2021, Edition2024};
use crate::bundle::syntax::{SyntaxKind, Token, Tokens, synthetic};
use fastrand::Rng;
use rstest::rstest;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

const PROGRAM: &str = include_str!("damage.txt");
const FIELDS: &str = include_str!("fields.txt");
const ROUNDS: u64 = 4;

/// Private names of the standard library, and others of the same length. These tests read all IR
/// with the names changed, as a later release may change them.
const RENAMINGS: [(&str, &str); 9] = [
    ("13drop_in_place", "13destroy_value"),
    ("12catch_unwind", "12stop_a_panic"),
    ("9panicking", "9unwinding"),
    ("7raw_vec", "7storage"),
    ("4cell", "4room"),
    ("4sync", "4lock"),
    ("2rc", "2rk"),
    ("3ops", "3opz"),
    ("/rust/deps", "/elsewhere"),
];

static STANDARD: LazyLock<Standard> = LazyLock::new(|| {
    let probe = Standard::compile_probe(Path::new("rustc"), None, &std::env::temp_dir());
    Standard::learn(&renamed(&probe.unwrap())).unwrap()
});

fn renamed(compiled: &Compiled) -> Program {
    let text = std::fs::read_to_string(compiled.executable().with_extension("ll")).unwrap();
    let text = (RENAMINGS.iter()).fold(text, |text, (old, new)| text.replace(old, new));
    Program::new(vec![Module::parse(text).unwrap()])
}

/// One edition's build of some source.
struct Built {
    source: String,
    edition: Edition,
    program: Program,
}

impl Built {
    fn new(source: &str, edition: Edition) -> Option<Self> {
        let compiled = compile(source, edition, Product::Ir);
        compiled.is_success.then(|| Self {
            source: source.to_owned(),
            edition,
            program: renamed(&compiled),
        })
    }

    fn output(&self) -> (Option<i32>, Vec<u8>) {
        let compiled = compile(&self.source, self.edition, Product::Executable(None));
        let ran = Command::new(compiled.executable()).output().unwrap();
        (ran.status.code(), ran.stdout)
    }

    fn differences(&self, bundle: &Self) -> Vec<Divergence> {
        let is_own = |file: &Path| file.ends_with("Main.rs");
        let closures = match self.edition == bundle.edition {
            true => Closures::default(),
            false => Closures::new(&self.program, is_own, bundle.edition.at_least_2021()),
        };
        differences([&self.program, &bundle.program], &closures)
    }
}

fn differences(programs: [&Program; 2], closures: &Closures) -> Vec<Divergence> {
    let comparison = Comparison {
        programs,
        shifted: None,
        closures,
        standard: &|| Ok(&*STANDARD),
    };
    comparison.differences().unwrap()
}

fn compile(source: &str, edition: Edition, product: Product) -> Compiled {
    let compiler = Compiler {
        rustc: Path::new("rustc"),
        edition,
        flags: vec!["-Cdebug-assertions=off".to_owned()],
        scratch: &std::env::temp_dir(),
    };
    compiler.compile(source, product).unwrap()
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

/// Makes a `left` a `right` or the other way round, where it is read.
fn swap(tokens: &mut [Token], rng: &mut Rng, is_field: bool) {
    let at = pick(tokens, rng, |at| {
        matches!(tokens.text_at(at), "left" | "right")
            && !tokens.is(at + 1, ":")
            && (tokens.before(at) == ".") == is_field
    });
    tokens[at].text = if tokens.is(at, "left") {
        "right"
    } else {
        "left"
    };
}

fn change_a_literal(tokens: &mut [Token], rng: &mut Rng) {
    let at = pick(tokens, rng, |at| {
        tokens[at].kind.is_literal() && tokens.before(at) != "."
    });
    let text = match tokens[at].kind {
        SyntaxKind::STRING => tokens[at].text.replacen('"', "\"~", 1),
        _ => (tokens[at].text.parse::<u32>().unwrap() + 1).to_string(),
    };
    tokens[at].text = text.leak();
}

/// Moves a drop to the end of its function, or past the statement after it.
fn move_a_drop(tokens: &mut Vec<Token>, rng: &mut Rng) {
    let start = pick(tokens, rng, |at| {
        tokens.is(at, "drop") && tokens.before(at) == ";"
    });
    let statement = Vec::from_iter(tokens.drain(start..tokens.after_tree(start + 1) + 1));
    if rng.bool() {
        let after = (start..).find(|&at| tokens.is(at, ";")).unwrap() + 1;
        tokens.splice(after..after, statement);
    }
}

/// Removes the braces that end a guard's life, so that it lasts to the end of its function.
fn prolong_a_guard(tokens: &mut Vec<Token>, rng: &mut Rng) {
    let start = pick(tokens, rng, |at| {
        tokens.is(at, "let") && tokens.is(at + 1, "_guard")
    });
    let open = start - 1;
    tokens.remove(tokens.after_tree(open) - 1);
    tokens.remove(open);
}

type Damage = fn(&mut Vec<Token>, &mut Rng);

const DAMAGES: [(&str, Damage); 6] = [
    ("override", cut_an_override),
    ("variable", |tokens, rng| swap(tokens, rng, false)),
    ("field", |tokens, rng| swap(tokens, rng, true)),
    ("literal", |tokens, rng| change_a_literal(tokens, rng)),
    ("drop", move_a_drop),
    ("guard", prolong_a_guard),
];

#[rstest]
#[case::one_edition(Edition2021, Edition2021)]
#[case::two_editions(Edition2018, Edition2024)]
fn each_change_of_behaviour_is_caught(#[case] own: Edition, #[case] bundle: Edition) {
    let rounds = std::env::var("DAMAGE_ROUNDS").map_or(ROUNDS, |rounds| rounds.parse().unwrap());
    let original = Built::new(PROGRAM, own).unwrap();
    assert!(
        original
            .differences(&Built::new(PROGRAM, bundle).unwrap())
            .is_empty()
    );
    let expected = original.output();
    for (name, damage) in DAMAGES {
        let sources = (0..rounds).map(|seed| {
            let mut tokens = synthetic(PROGRAM);
            damage(&mut tokens, &mut Rng::with_seed(seed));
            String::from_iter(tokens.iter().flat_map(|token| [token.lead, token.text]))
        });
        let mut has_changed_output = false;
        for damaged in BTreeSet::from_iter(sources)
            .iter()
            .filter_map(|it| Built::new(it, bundle))
        {
            if original.differences(&damaged).is_empty() {
                assert!(
                    damaged.output() == expected,
                    "this got past:\n{}",
                    damaged.source
                );
            } else {
                has_changed_output = has_changed_output || damaged.output() != expected;
            }
        }
        assert!(
            has_changed_output,
            "no damage to a {name} changed the output"
        );
    }
}

/// In `fields.txt`, `FIRST` and `SECOND` stand for the fields `a` and `b`, in either order.
#[rstest]
#[case::to_fields(Edition2018, Edition2021)]
#[case::to_whole_variables(Edition2021, Edition2018)]
fn one_field_is_told_from_another(#[case] own: Edition, #[case] bundle: Edition) {
    let build = |edition, first, second| {
        Built::new(
            &FIELDS.replace("FIRST", first).replace("SECOND", second),
            edition,
        )
        .unwrap()
    };
    let original = build(own, "a", "b");
    let cases_that_differ = |bundle: Built| {
        let found = original.differences(&bundle).into_iter();
        let steps = found.filter_map(|it| it.trail.into_iter().rfind(is_case));
        BTreeSet::from_iter(steps.map(|step| step.symbols[0].short_path()))
    };
    assert_eq!(cases_that_differ(build(bundle, "a", "b")), BTreeSet::new());
    let names = FIELDS
        .split("fn ")
        .filter_map(|rest| rest.split('(').next());
    let all = names
        .filter(|name| name.starts_with("case_"))
        .map(str::to_owned);
    assert_eq!(cases_that_differ(build(bundle, "b", "a")), all.collect());
}

fn is_case(step: &Step) -> bool {
    step.symbols[0].short_path().starts_with("case_")
}

#[test]
fn programs_without_code_are_not_equal() {
    let empty = Program::new(vec![Module::parse(String::new()).unwrap()]);
    assert_eq!(differences([&empty; 2], &Closures::default()).len(), 1);
}
