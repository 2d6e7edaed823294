//! `cargo xtask add`.

use crate::common::Project;

const SUM: &str = r#"fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", input.split_whitespace().skip(1).flat_map(str::parse::<i64>).take(LIMIT).sum::<i64>());
}"#;

#[test]
fn the_skeletons_work_together_as_they_come() {
    let project = Project::with_problem("", &SUM.replace("LIMIT", "100"));
    for helper in ["generator", "brute", "checker"] {
        project.xtask_in("crates/sum", &["add", helper]).succeeds();
    }
    let stress = || project.xtask(&["stress", "sum", "--rounds=30", "--seed=1"]);
    assert_eq!(stress().succeeds().stderr, "");
    project.write("crates/sum/src/main.rs", SUM.replace("LIMIT", "3"));
    stress()
        .fails()
        .says("the checker rejected the output with a panic");
}

#[test]
fn a_skeleton_that_lacks_its_arguments_shows_its_usage() {
    let project = Project::with_problem("", "fn main() {}");
    for helper in ["gen", "check", "interact"] {
        project.xtask(&["add", helper, "sum"]).succeeds();
        let ran = project.xtask(&["run", &format!("sum/{helper}")]);
        let usage = format!("usage: xtask run PROBLEM/{helper} -- ");
        assert_ne!(ran.says(&usage).never_says("panicked").code, Some(0));
    }
}

#[test]
fn each_problem_of_a_package_gets_its_own() {
    let project = Project::with_problem("", "fn main() {}");
    let manifest = "[package]\nname = 'sum'\nedition = '2021'\nmetadata = { problem = { time-limit-ms = 9000 } }";
    project.write("crates/sum/Cargo.toml", manifest);
    project.write("crates/sum/src/bin/b.rs", SUM.replace("LIMIT", "100"));
    for helper in ["generator", "brute", "checker"] {
        project.xtask(&["add", helper, "b"]).succeeds();
    }
    assert_eq!(
        project.list("crates/sum/examples"),
        ["b_brute.rs", "b_check.rs", "b_generate.rs"]
    );
    project.xtask(&["stress", "b", "--rounds=5"]).succeeds();
    project.write_case("fixtures/sum/1", "", "1");
    project.xtask(&["test", "sum"]).fails().says("expected `1`");
}

#[test]
fn overwrites_nothing() {
    let project = Project::with_problem("checker = 'python3 mine.py'", "fn main() {}");
    project.write("crates/sum/examples/brute.rs", "mine");
    let manifest = project.read("crates/sum/Cargo.toml");
    project
        .xtask(&["add", "brute", "sum"])
        .fails()
        .says("already exists");
    project
        .xtask(&["add", "checker", "sum"])
        .fails()
        .says("already has a `checker`");
    assert_eq!(project.read("crates/sum/Cargo.toml"), manifest);
    assert_eq!(project.list("crates/sum/examples"), ["brute.rs"]);
    assert_eq!(project.read("crates/sum/examples/brute.rs"), "mine");
}

#[test]
fn a_deleted_helper_can_be_added_again() {
    let project = Project::with_problem("", "fn main() {}");
    project.add_problem("other", "", "");
    for _ in 0..2 {
        project.xtask(&["add", "checker", "sum"]).succeeds();
        std::fs::remove_file(project.path("crates/sum/examples/check.rs")).unwrap();
    }
}

#[test]
fn saves_a_case_from_files_or_a_pipe() {
    let project = Project::with_problem("", "");
    project.write("in.txt", "1 2\r\n");
    project.write("out.txt", "3");
    let files = ["add", "case", "sum", "--input=in.txt", "--answer=out.txt"];
    project.xtask(&files).succeeds();
    project.xtask(&files).fails().says("has this input already");
    let ran = project.xtask(&["add", "case", "sum"]);
    ran.fails().says("the input is empty");
    let mut piped = project.xtask_command(&["add", "case", "sum"]);
    piped.stdin(std::fs::File::open(project.path("out.txt")).unwrap());
    project.ran(piped.output().unwrap()).says("with no answer");

    let names = project.list("fixtures/sum");
    assert_eq!(names, ["custom_1.in", "custom_1.out", "custom_2.in"]);
    let read = |name| project.read(&format!("fixtures/sum/{name}"));
    assert_eq!(
        Vec::from_iter(names.iter().map(read)),
        ["1 2\n", "3\n", "3\n"]
    );
}
