//! A library of one's own: `init`, verification, and bundling all of its programs.

use crate::common::Project;
use serde_json::Value;

#[test]
fn init_makes_a_library_that_new_problems_depend_on_and_overwrites_nothing() {
    let project = Project::empty();
    project.write(".gitignore", "mine");
    project
        .xtask(&["init", "--library=1st"])
        .fails()
        .says("1st");
    assert_eq!(project.list("."), [".gitignore"]);
    let ran = project.xtask(&["init", "--library=my-kit"]).succeeds();
    ran.says("kept .gitignore");
    assert_eq!(project.read(".gitignore"), "mine");
    let tasks: Value = serde_json::from_str(&project.read(".vscode/tasks.json")).unwrap();
    assert_eq!(tasks["tasks"][0]["args"][0], "test");

    project.xtask(&["new", "a"]).succeeds();
    let manifest = project.read("crates/a/Cargo.toml");
    assert!(manifest.contains("my-kit.workspace = true"), "{manifest}");
    let metadata = project.cargo(&["metadata", "--no-deps", "--format-version=1"]);
    let metadata = metadata.succeeds().stdout;
    assert_eq!(
        metadata.matches(r#""req":"=0.5.0""#).count(),
        2,
        "{metadata}"
    );

    let manifest = project.read("Cargo.toml");
    project.xtask(&["init"]).fails().says("nothing was changed");
    assert_eq!(project.read("Cargo.toml"), manifest);
    assert_eq!(project.list("crates"), ["a", "my-kit"]);
}

#[test]
fn init_names_the_folder_that_it_was_given() {
    let project = Project::empty();
    let ran = project.xtask(&["init", "my contests/"]).succeeds();
    ran.says("created my contests/Cargo.toml\n")
        .says("in my contests/crates/library/src/lib.rs")
        .says("run `cd \"my contests/\"` and then `xtask new NAME`");
    let ran = Project::empty().xtask(&["init"]).succeeds();
    ran.says("created Cargo.toml\n").never_says("`cd");
}

fn library(examples: &[(&str, Option<&str>)]) -> Project {
    let project = Project::empty();
    project.write("Cargo.toml", "[package]\nname = 'kit'\nedition = '2021'");
    project.write("src/lib.rs", "pub fn one() -> u8 { 1 }");
    project.write("examples/generate.rs", "not Rust");
    for (name, answer) in examples {
        let comment = format!("// verification-helper: PROBLEM https://judge.yosupo.jp/{name}");
        let source = format!("{comment}\nfn main() {{ print!(\"{{}}\", kit::one()) }}");
        project.write(&format!("examples/{name}.rs"), source);
        if let Some(answer) = answer {
            project.write_case(&format!("fixtures/kit/examples/{name}/1"), "", answer);
        }
    }
    project
}

#[test]
fn what_was_not_judged_is_listed_and_has_not_passed() {
    let project = library(&[("bare", None), ("right", Some("1")), ("unjudged", None)]);
    project.write("fixtures/kit/examples/unjudged/1.in", "");
    let ran = project.xtask(&["test"]).succeeds();
    ran.says("no cases, so they are not verified:\n    kit/examples/bare\n")
        .says("no answer or checker, so they are not verified:\n    kit/examples/unjudged\n")
        .says("1 of 3 programs passed, and 2 were not verified");

    project.write("fixtures/kit/examples/unjudged/1.out", "2");
    let ran = project.xtask(&["test", "--message-format=json"]).fails();
    let fields = |line| {
        let case: Value = serde_json::from_str(line).unwrap();
        assert!(case["time_ms"].is_u64() && case["memory_bytes"].is_u64());
        ["program", "url", "case", "verdict"].map(|key| case[key].as_str().unwrap().to_owned())
    };
    let lines: Vec<_> = ran
        .stdout
        .lines()
        .map(|line| fields(line).join(" "))
        .collect();
    let expected = [
        "kit/examples/right https://judge.yosupo.jp/right 1 AC",
        "kit/examples/unjudged https://judge.yosupo.jp/unjudged 1 WA",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn bundles_every_program_past_any_failure() {
    let project = library(&[("right", None)]);
    project.write("examples/broken.rs", "not Rust");
    let ran = project.xtask(&["bundle", "--all", "--quick"]).fails();
    ran.says("1 of 2 programs could not be bundled: kit/examples/broken")
        .says("Library Checker");
    assert_eq!(project.list("target/bundle/kit/examples"), ["right.rs"]);
}

#[test]
fn completions_need_no_workspace() {
    let ran = Project::empty().xtask(&["completions", "bash"]).succeeds();
    ran.says("--message-format");
}
