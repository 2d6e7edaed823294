//! What `test`, `run` and `stress` do to find a bug and name its cause.

use crate::common::Project;
use rstest::rstest;
use std::io::Write;
use std::process::Stdio;

/// Has the fault that its input names.
const FAULTY: &str = r#"use std::hint::black_box;
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let order = input.lines().next().unwrap();
    let most = black_box(i32::MAX);
    let hog = || drop(black_box(vec![1u8; 100 << 20]));
    println!("so far");
    #[cfg(debug_assertions)]
    eprintln!("debugging {order}");
    match order {
        "overflow" => drop(black_box(most + 1)),
        "sum" => drop(black_box([most, 1].iter().sum::<i32>())),
        "assert" => debug_assert!(most < 0, "the invariant"),
        "hog" => hog(),
        "hog in debug" => if cfg!(debug_assertions) { hog() },
        "hog, then overflow" => if cfg!(debug_assertions) { hog(); black_box(most + 1); },
        "hang in debug" => while cfg!(debug_assertions) { std::thread::park() },
        _ => {}
    }
}"#;

fn faulty(metadata: &str, orders: &[&str]) -> Project {
    let project = Project::with_problem(metadata, FAULTY);
    for order in orders {
        project.write_case(&format!("fixtures/sum/{order}"), order, "so far");
    }
    project
}

#[test]
fn catches_overflow_and_assertions_unless_told_to_build_as_the_judge_does() {
    let project = faulty("", &["assert", "fine", "overflow", "sum"]);
    let ran = project.xtask(&["test", "sum"]).fails();
    assert_eq!(
        ran.verdicts(),
        ["RE assert", "AC fine", "RE overflow", "RE sum"]
    );
    ran.says("the invariant")
        .says("main.rs:11")
        .says("input:\n      overflow\n    output:\n      so far\n    standard error:\n      debugging overflow")
        .never_says("debugging fine");
    project
        .xtask(&["test", "sum", "--release"])
        .succeeds()
        .says("4 AC");
}

#[cfg(target_os = "linux")]
#[test]
fn finds_the_line_that_called_a_library_which_panicked() {
    let ran = faulty("", &["sum"]).xtask(&["test", "sum"]).fails();
    ran.says("note: called from crates/sum/src/main.rs:12")
        .never_says("stack backtrace");
}

#[cfg(target_os = "linux")]
#[test]
fn a_library_of_the_workspace_is_not_the_solution() {
    let project = faulty("", &["fine"]);
    project.write(
        "crates/kit/Cargo.toml",
        "[package]\nname = \"kit\"\nedition = \"2021\"\n",
    );
    project.write("crates/kit/src/lib.rs", "pub fn fail() { panic!() }");
    project.write(
        "crates/sum/src/main.rs",
        "\nfn main() { kit::fail(); println!(); }",
    );
    project
        .cargo(&["add", "--package", "sum", "--path", "crates/kit"])
        .succeeds();
    let ran = project.xtask(&["test", "sum"]).fails();
    ran.says("note: called from crates/sum/src/main.rs:2");
}

#[test]
fn the_judge_s_build_decides_on_memory() {
    let project = faulty(
        "memory-limit-mb = 64",
        &["hog", "hog in debug", "hog, then overflow"],
    );
    let ran = project.xtask(&["test", "sum"]).fails();
    assert_eq!(
        ran.verdicts(),
        ["MLE hog", "AC hog in debug", "RE hog, then overflow"]
    );
    ran.says("debugging hog\n");
}

#[test]
fn the_judge_s_build_decides_on_time() {
    let ran = faulty("time-limit-ms = 700", &["hang in debug"]).xtask(&["test", "sum"]);
    ran.succeeds().says("1 AC").says("went unchecked");
}

#[test]
fn a_backtrace_is_shown_but_its_memory_is_not_the_solution_s() {
    let project = faulty("memory-limit-mb = 8", &["overflow"]);
    let mut command = project.xtask_command(&["test", "sum"]);
    let ran = project.ran(command.env("RUST_BACKTRACE", "1").output().unwrap());
    assert_eq!(
        ran.fails().says("stack backtrace").verdicts(),
        ["RE overflow"]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn xtask_s_own_memory_is_not_the_solution_s() {
    let project = faulty("memory-limit-mb = 12", &[]);
    // A suite is held whole while its cases run.
    let cases =
        ["fine", "hog", "overflow"].map(|input| format!("- {{ in: {input}, out: so far }}\n"));
    let large = format!("- {{ in: fine, out: 'so far{}' }}", " ".repeat(16 << 20));
    project.write(
        "big.YML",
        format!("type: Batch\ncases:\n{}{large}", cases.concat()),
    );
    let ran = project.xtask(&["test", "sum", "big.YML"]).fails();
    assert_eq!(ran.verdicts(), ["AC 1", "MLE 2", "RE 3", "AC 4"]);
}

#[test]
fn long_texts_are_cut_unless_verbose() {
    let project = faulty("", &["fine"]);
    let lines: String = (1..=50_000).map(|line| format!("line {line}\n")).collect();
    project.write_case("fixtures/sum/long", &format!("assert\n{lines}"), "");
    let ran = project.xtask(&["test", "sum"]).fails();
    ran.says("line 9\n      ...\n      line 49991\n")
        .says("line 50000\n");
    let ran = project.xtask(&["test", "sum", "--verbose"]).fails();
    ran.says("line 25000\n").says("debugging fine");
}

#[test]
fn stress_catches_overflow_too() {
    let project = faulty("", &[]);
    project.write(
        "crates/sum/examples/generate.rs",
        "fn main() { print!(\"overflow\") }",
    );
    project.write(
        "crates/sum/examples/brute.rs",
        "fn main() { print!(\"so far\") }",
    );
    let stress = |more: &[&str]| project.xtask(&[&["stress", "sum", "--rounds=5"], more].concat());
    stress(&["--release"])
        .succeeds()
        .says("every round had the same input");
    stress(&[]).fails().says("attempt to add with overflow");
}

#[rstest]
#[case::file(".", &["sum", "crates/sum/my.txt"], "file")]
#[case::fixture_by_its_ending(".", &["sum", "1"], "fixture")]
#[case::fixture_s_path(".", &["fixtures/sum/sample_1.in"], "fixture")]
#[case::file_in_the_crate("crates/sum", &["my.txt"], "file")]
#[case::typed("crates/sum", &[], "typed")]
fn run_leaves_the_output_and_the_status_untouched(
    #[case] folder: &str,
    #[case] words: &[&str],
    #[case] read: &str,
) {
    let echo = r#"fn main() {
        let input = std::io::read_to_string(std::io::stdin()).unwrap();
        print!("\x1b[1m{input} \r\n\n");
        eprint!("{}", std::env::args().nth(1).unwrap());
        std::process::exit(7)
    }"#;
    let project = Project::with_problem("", echo);
    project.add_problem("other", "", "");
    project.write("crates/sum/my.txt", "file");
    project.write("fixtures/sum/sample_1.in", "fixture");
    let mut command = project.xtask_command(&[&["run"], words, &["--", "passed on"]].concat());
    command
        .current_dir(project.path(folder))
        .stdin(Stdio::piped());
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // It need not be read.
    child.stdin.take().unwrap().write_all(b"typed").ok();
    let ran = project.ran(child.wait_with_output().unwrap());
    assert_eq!(
        (ran.code, ran.stdout, &*ran.stderr),
        (Some(7), format!("\x1b[1m{read} \r\n\n"), "passed on")
    );
}
