//! Comparisons, checkers, interactors and named files.

use crate::common::{ECHO, Project};
use rstest::rstest;

const BAEKJOON: &str = "url = 'https://www.acmicpc.net/problem/1'";
const KATTIS: &str = "url = 'https://open.kattis.com/problems/a'";

#[test]
fn compares_as_the_judge_does_unless_told_otherwise() {
    let project = Project::with_problem("", ECHO);
    project.write_case("fixtures/sum/case", "Yes", "YES");
    project.write_case("fixtures/sum/indented", "#\n##", " #\n##");
    project.write_case("fixtures/sum/trailing", "a \nb\n\n", "a\r\nb\t");
    let cases = [
        (String::new(), "WA AC AC", "the spacing on line 1 differs"),
        (BAEKJOON.into(), "WA WA AC", "strict-layout = false"),
        (
            "url = 'https://judge.u-aizu.ac.jp/'".into(),
            "WA WA AC",
            "ignore-case = true",
        ),
        (
            format!("{BAEKJOON}\nstrict-layout = false\nignore-case = true"),
            "AC AC AC",
            "3 AC",
        ),
        (KATTIS.into(), "AC AC AC", "3 AC"),
        (
            format!("{KATTIS}\nignore-case = false"),
            "WA AC AC",
            "only letter case",
        ),
        (
            "float-tolerance = 1".into(),
            "WA AC AC",
            "warning: a float-tolerance of 1 ",
        ),
    ];
    for (metadata, expected, words) in cases {
        project.add_problem("sum", &metadata, ECHO);
        let verdicts = project.xtask(&["test", "sum"]).says(words).verdicts();
        let labels: Vec<_> = verdicts.iter().map(|verdict| &verdict[..2]).collect();
        assert_eq!(labels.join(" "), expected, "{metadata}");
    }
}

#[test]
fn each_binary_may_have_its_own_limits_and_comparison() {
    let metadata = "time-limit-ms = 7000\nfloat-tolerance = 0.1\n\
        [package.metadata.problem.bin.exact]\nfloat-tolerance = 0\nmemory-limit-mb = 77\n\
        [package.metadata.problem.bin.gone]";
    let project = Project::with_problem(metadata, ECHO);
    project.write("crates/sum/src/bin/exact.rs", ECHO);
    project.write_case("fixtures/sum/1", "1.01", "1");
    project.write_case("fixtures/sum/exact/2", "1.01", "1");
    let ran = project.xtask(&["test", "sum", "--all"]).fails();
    assert_eq!(ran.verdicts(), ["WA 2", "AC 1"]);
    ran.says("7000 ms, 77 MB")
        .says("7000 ms, 1024 MB")
        .says("bin.gone] is not used");
}

#[rstest]
fn a_checker_needs_no_answer_and_no_reference(#[values("unwind", "abort")] panic: &str) {
    let project = Project::with_problem("checker = 'check'", ECHO);
    let checker = r#"fn main() {
        let output = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
        assert!(output.trim() != "3", "three is unlucky");
    }"#;
    project.write("crates/sum/examples/check.rs", checker);
    project.write(
        "crates/sum/examples/generate.rs",
        "fn main() { print!(\"{}\", std::env::args().nth(2).unwrap()) }",
    );
    project.write("fixtures/sum/1.in", "1");
    project.write(
        "Cargo.toml",
        project.read("Cargo.toml") + &format!("[profile.release]\npanic = '{panic}'"),
    );
    let ran = project
        .xtask(&["stress", "sum", "--seed=0", "--rounds=100"])
        .fails();
    ran.says("three is unlucky").says("input:\n      3\n");
    let ran = project
        .xtask(&["test", "sum"])
        .fails()
        .says("three is unlucky");
    assert_eq!(ran.verdicts(), ["AC 1", "WA stress_2"]);
}

/// Judges by the first word of the output, in Kattis's way.
const VALIDATOR: &str = r#"fn main() {
    let paths: Vec<_> = std::env::args().collect();
    let read = |index: usize| std::fs::read_to_string(&paths[index]).unwrap();
    let feedback = |name: &str, text: &str| drop(std::fs::write(format!("{}{name}", paths[3]), text));
    println!("{}", read(1));
    let mut output = String::new();
    std::io::stdin().read_line(&mut output).unwrap();
    match output.trim() {
        "half" => feedback("score_multiplier.txt", "0.5"),
        "scored" => feedback("score.txt", "12"),
        "zero" => return,
        output if output == read(2) => {}
        _ => { feedback("judgemessage.txt", "not the answer"); std::process::exit(43) }
    }
    std::process::exit(42)
}"#;

#[rstest]
#[case::declared("checker = 'validate'\nprotocol = 'kattis'")]
#[case::known_by_its_status("checker = 'validate'")]
#[case::interactive("interactor = 'validate'")]
fn a_kattis_validator_works(#[case] metadata: &str) {
    let first_line =
        "fn main() { println!(\"{}\", std::io::stdin().lines().next().unwrap().unwrap()) }";
    let project = Project::with_problem(metadata, first_line);
    project.write("crates/sum/examples/validate.rs", VALIDATOR);
    for word in ["bad", "good", "half", "scored", "zero"] {
        project.write_case(&format!("fixtures/sum/{word}"), word, "good");
    }
    let ran = project.xtask(&["test", "sum"]).fails();
    assert_eq!(
        ran.verdicts(),
        [
            "WA bad",
            "AC good",
            "PTS half",
            "AC scored  score 12",
            "ERR zero"
        ]
    );
    ran.says("not the answer")
        .says("0.5 of the points")
        .says("status 0, not 42 or 43");
}

#[cfg(unix)]
#[rstest]
#[case::points("echo points 40 >&2; exit 7", "points 40")]
#[case::nothing("echo 'partially correct (0)' >&2; exit 0", "(0)")]
#[case::most("echo 'partially correct (80)' >&2; exit 80", "(80)")]
fn testlib_s_partial_points_are_neither_right_nor_wrong(#[case] script: &str, #[case] score: &str) {
    let project = Project::with_problem("checker = 'sh check.sh'", ECHO);
    project.write("crates/sum/check.sh", script);
    project.write_case("fixtures/sum/1", "", "");
    assert_eq!(
        project
            .xtask(&["test", "sum"])
            .fails()
            .says(score)
            .verdicts(),
        ["PTS 1"]
    );
}

/// Guesses 1, 2, 3 and so on, for the skeleton of an interactor.
const GUESSER: &str = r#"fn main() {
    let mut lines = std::io::stdin().lines().skip(1);
    let secret = (1..).find(|guess| { println!("? {guess}"); lines.next().unwrap().unwrap() == "=" });
    println!("! {}", secret.unwrap() + if cfg!(debug_assertions) { 0 } else { SLIP });
}"#;

fn guesser(slip: &str) -> Project {
    let project = Project::with_problem("interactive = true", &GUESSER.replace("SLIP", slip));
    project.write_case("fixtures/sum/1", "100 2\n>\n=\n", "? 50\n! 2\n");
    project
}

#[test]
fn an_interactive_problem_asks_for_an_interactor_and_then_shows_the_dialogue() {
    let project = guesser("0");
    let advice = "`cargo xtask add interactor sum`";
    assert_eq!(
        project
            .xtask(&["test", "sum"])
            .fails()
            .says(advice)
            .verdicts(),
        [""; 0]
    );
    project
        .xtask(&["bundle", "sum"])
        .fails()
        .says(advice)
        .says("--quick");

    project.xtask(&["add", "interactor", "sum"]).succeeds();
    project.write("fixtures/sum/2.in", "100 99");
    let ran = project.xtask(&["test", "sum"]).fails();
    assert_eq!(ran.verdicts(), ["AC 1", "WA 2"]);
    ran.says("too many questions")
        .says("solution: ? 30\n         judge: >\n      solution: ? 31\n");
}

#[test]
fn a_dialogue_is_also_held_with_the_judge_s_build() {
    let project = guesser("1");
    project.xtask(&["add", "interactor", "sum"]).succeeds();
    project
        .xtask(&["test", "sum"])
        .fails()
        .says("solution: ! 3")
        .says("only the release build");
}

#[test]
fn bundle_says_what_to_do_about_many_answers() {
    let project = Project::with_problem("", ECHO);
    project.write_case("fixtures/sum/1", "1 2", "2 1");
    project
        .xtask(&["bundle", "sum"])
        .fails()
        .says("`cargo xtask add checker sum`");
    project.xtask(&["add", "checker", "sum"]).succeeds();
    project.xtask(&["bundle", "sum"]).succeeds().says("1 AC");
}

#[test]
fn named_files_stand_in_for_the_standard_streams() {
    let solution = r#"fn main() {
        let input = std::fs::read_to_string("herd.in").unwrap();
        print!("{input}");
        if input != "forget" { std::fs::write("herd.out", input.to_uppercase()).unwrap() }
    }"#;
    let project =
        Project::with_problem("input-file = 'herd.in'\noutput-file = 'herd.out'", solution);
    project.write_case("fixtures/sum/1", "cow", "COW");
    project.write_case("fixtures/sum/2", "forget", "forget");
    let ran = project
        .xtask(&["test", "sum"])
        .fails()
        .says("wrote no `herd.out`");
    assert_eq!(ran.verdicts(), ["AC 1", "WA 2"]);
    assert_eq!(
        project.xtask(&["run", "sum", "1"]).succeeds().stdout,
        "cowCOW"
    );

    project.xtask(&["add", "generator", "sum"]).succeeds();
    for reference in [solution, ECHO] {
        project.write("crates/sum/examples/brute.rs", reference);
        project
            .xtask(&["stress", "sum", "--rounds=5", "--reference=brute"])
            .succeeds();
    }
    assert!(!project.path("herd.in").exists());
}
