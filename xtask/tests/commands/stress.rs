//! `cargo xtask stress`.

use crate::common::Project;

const GENERATE: &str = r#"fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    println!("{}", arguments.join(" "));
}"#;

/// A program that prints `expression` of the last number in its input, `size`.
fn printing(expression: &str) -> String {
    let read = "std::io::read_to_string(std::io::stdin()).unwrap()";
    let size = format!("{read}.split_whitespace().last().unwrap().parse().unwrap()");
    format!("fn main() {{ let size: u32 = {size}; println!(\"{{}}\", {expression}); }}")
}

fn project(metadata: &str, expression: &str) -> Project {
    let project = Project::with_problem(metadata, &printing(expression));
    project.write("crates/sum/examples/generate.rs", GENERATE);
    project.write("crates/sum/examples/brute.rs", printing("size"));
    project
}

#[test]
fn saves_the_smallest_failure_once_and_overwrites_nothing() {
    let project = project("", "size.min(6)");
    project.write("fixtures/sum/stress_106.out", "mine");
    for _ in 0..2 {
        let ran = project
            .xtask(&["stress", "sum", "--seed", "100", "--rounds", "100"])
            .fails();
        ran.says("seed 106 and size 7")
            .says("expected `7`, found `6`")
            .says("stress_106_2.in");
    }
    assert_eq!(project.list("fixtures/sum").len(), 3);
    assert_eq!(project.read("fixtures/sum/stress_106.out"), "mine");
    assert_eq!(project.read("fixtures/sum/stress_106_2.in"), "106 7\n");
    assert_eq!(project.read("fixtures/sum/stress_106_2.out"), "7\n");
    project
        .xtask(&["test", "sum"])
        .fails()
        .says("1 WA")
        .says("delete fixtures/sum/stress_106_2.in and fixtures/sum/stress_106_2.out");
    project
        .xtask(&["stress", "sum", "--rounds", "30", "--max-size", "6"])
        .succeeds();
}

#[test]
fn a_crash_is_a_failure() {
    let project = project("", "if size == 3 { panic!(\"three\") } else { size }");
    project
        .xtask(&["stress", "sum", "--seed", "0"])
        .fails()
        .says("RE")
        .says("three");
    assert_eq!(project.read("fixtures/sum/stress_20.out"), "3\n");
}

#[test]
fn judges_by_the_problem_s_rules_and_stays_quiet_off_a_terminal() {
    let project = project("float-tolerance = 1e-3", "size as f64 + 1e-4");
    let ran = project
        .xtask(&["stress", "sum", "--rounds", "20"])
        .succeeds();
    assert!(
        ran.stdout.starts_with("no difference in 20 rounds"),
        "{}",
        ran.text()
    );
    assert_eq!(ran.stderr, "");
    assert!(!project.path("fixtures").exists());
}

#[test]
fn an_interactor_needs_no_reference() {
    let project = Project::with_problem("interactor = \"interact\"", "fn main() { print!(\"1\") }");
    project.write("crates/sum/examples/generate.rs", GENERATE);
    let interactor = r#"fn main() {
        let input = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
        let guess = std::io::read_to_string(std::io::stdin()).unwrap();
        std::process::exit(if input.trim().ends_with(&guess) { 0 } else { 1 })
    }"#;
    project.write("crates/sum/examples/interact.rs", interactor);
    project
        .xtask(&["stress", "sum", "--seed", "0"])
        .fails()
        .says("the interactor rejected");
    assert_eq!(project.list("fixtures/sum"), ["stress_10.in"]);
}

#[test]
fn two_packages_at_once_each_get_their_own_examples() {
    let project = project("", "size");
    project.add_problem("double", "", &printing("2 * size"));
    project.write("crates/double/examples/generate.rs", GENERATE);
    project.write("crates/double/examples/brute.rs", printing("size + size"));
    std::thread::scope(|scope| {
        for package in ["sum", "double"] {
            let project = &project;
            scope.spawn(move || {
                project
                    .xtask(&["stress", package, "--rounds", "50"])
                    .succeeds()
            });
        }
    });
}

#[test]
fn blames_a_broken_generator_or_reference_and_saves_nothing() {
    let project = Project::with_problem("", &printing("size"));
    project
        .xtask(&["stress", "sum"])
        .fails()
        .says("add generator sum` to start one, or pass --generator");
    project.write("crates/sum/examples/generate.rs", GENERATE);
    let ran = project.xtask(&["stress", "sum", "--reference", "no-such-program"]);
    ran.fails().says("cannot run no-such-program");
    project.write(
        "crates/sum/examples/brute.rs",
        "fn main() { panic!(\"unfinished\") }",
    );
    let ran = project.xtask(&["stress", "sum", "--seed", "5"]).fails();
    ran.says("with seed 5 and size 1: the reference ended with")
        .says("unfinished");
    assert!(!project.path("fixtures").exists());
}

#[cfg(unix)]
#[test]
fn splits_commands_as_a_shell_would_and_expands_nothing() {
    let project = project("", "size");
    let (generator, reference) = ("generate 'a  b' $HOME;", "sh -c 'echo \"no such\" size'");
    let arguments = [
        "stress",
        "sum",
        "--seed=9",
        "--generator",
        generator,
        "--reference",
        reference,
    ];
    project.xtask(&arguments).fails();
    assert_eq!(
        project.read("fixtures/sum/stress_9.in"),
        "a  b $HOME; 9 1\n"
    );
    assert_eq!(project.read("fixtures/sum/stress_9.out"), "no such size\n");
}

#[test]
fn a_large_maximum_is_reached_without_skipping_small_sizes() {
    let project = project("", "size");
    for size in [3, 200_000] {
        let slip = format!("if size == {size} {{ 0 }} else {{ size }}");
        project.write("crates/sum/src/main.rs", printing(&slip));
        let ran = project.xtask(&["stress", "sum", "--rounds", "40", "--max-size", "200000"]);
        ran.fails().says(&format!("and size {size}"));
    }
}

#[cfg(unix)]
#[test]
fn a_generator_is_enough_and_may_place_its_arguments() {
    let project = Project::with_problem("", &printing("size * size"));
    let stress = |more: &[&str]| project.xtask(&[&["stress", "sum", "--rounds=2"], more].concat());
    let ran = stress(&["--generator=echo {size}", "--size=100"]).succeeds();
    ran.says("no output was judged").never_says("no difference");
    let ran = stress(&["--generator=echo {size}", "--size=300000", "--seed=1"]);
    ran.fails().says("with overflow");
    assert_eq!(project.read("fixtures/sum/stress_1.in"), "300000\n");
    let ran = stress(&[
        "--generator=echo {size}",
        "--size=1",
        "--reference=cp {input} {output}",
    ]);
    ran.succeeds().says("2 AC");
}

#[cfg(unix)]
#[test]
fn a_reference_has_to_pass_the_samples_that_it_can_run() {
    let project = Project::with_problem("", &printing("size"));
    project.write_case("fixtures/sum/sample_1", "5", "5");
    project.write_case("fixtures/sum/stress_1", "6", "wrong");
    let stress = |more: &[&str]| {
        let common = ["stress", "sum", "--rounds=1", "--generator=echo {size}"];
        project.xtask(&[&common, more].concat())
    };
    project.write("crates/sum/examples/brute.rs", printing("size.min(1)"));
    let mistake =
        "the reference crates/sum/examples/brute.rs gives a wrong answer to case sample_1";
    stress(&[])
        .fails()
        .says(mistake)
        .says("`--reference brute`");
    assert_eq!(project.list("fixtures/sum").len(), 4);
    let ran = stress(&["--reference=brute"]).succeeds();
    ran.says(&format!("warning: {mistake}"));
    stress(&["--reference=cat"])
        .succeeds()
        .never_says("sample_1");
    stress(&["--reference=echo 1"]).says("the reference `echo 1` gives a wrong answer");
    let ran = stress(&["--reference=grep 1"]).succeeds();
    ran.says("warning: the reference ended with");
}
