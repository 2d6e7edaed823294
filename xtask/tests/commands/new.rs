//! `cargo xtask new`.

use crate::common::Project;
use rstest::rstest;

fn project() -> Project {
    Project::with_problem("", "fn main() {}")
}

#[test]
fn makes_a_crate_that_builds_and_tests_while_unsolved() {
    let project = project();
    let url = "https://example.org/a?b=\"c\"\n[lib]";
    project.xtask(&["new", "p1000", "--url", url]).succeeds();
    assert_eq!(project.list("crates/p1000"), ["Cargo.toml", "src"]);
    assert_eq!(project.list("crates/p1000/src"), ["main.rs"]);
    assert!(project.path("fixtures/p1000").is_dir());
    insta::assert_snapshot!(project.read("crates/p1000/Cargo.toml"));

    let source = project.read("crates/p1000/src/main.rs");
    assert!(
        source.starts_with("// https://example.org/a?b=\"c\"[lib]\n\nuse"),
        "{source}"
    );

    project.write("fixtures/p1000/1.in", "1\n5\n");
    // The `derive` feature takes seconds to build, and the first recipe covers it.
    let manifest = project.read("crates/p1000/Cargo.toml");
    project.write(
        "crates/p1000/Cargo.toml",
        manifest.replace("\"derive\"", ""),
    );
    let ran = project
        .cargo(&["test", "--workspace", "--offline"])
        .succeeds();
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    project
        .xtask(&["test", "p1000"])
        .fails()
        .says("RE")
        .says("not yet implemented");
}

#[test]
fn takes_gridkit_from_a_workspace_that_has_it() {
    let project = project();
    let shared = "[workspace.dependencies]\ngridkit = { path = \"crates/gridkit\" }\n";
    project.write("Cargo.toml", project.read("Cargo.toml") + shared);
    project.add_problem("gridkit", "", "");
    project.xtask(&["new", "maze"]).succeeds();
    assert!(
        project
            .read("crates/maze/Cargo.toml")
            .contains("gridkit.workspace = true")
    );
}

#[test]
fn follows_the_workspace_s_own_template() {
    let project = project();
    project.write("xtask/template/src/main.rs", "fn main() { /* mine */ }");
    project.write(
        "xtask/template/examples/brute.rs",
        "fn main() { /* slow */ }",
    );
    project.xtask(&["new", "a"]).succeeds();
    assert_eq!(
        project.read("crates/a/src/main.rs"),
        "fn main() { /* mine */ }"
    );
    assert_eq!(
        project.read("crates/a/examples/brute.rs"),
        "fn main() { /* slow */ }"
    );

    project.write(
        "xtask/template/Cargo.template.toml",
        "\u{feff}[package]\r\n# mine\r\nedition = \"2024\"\r\n",
    );
    project.xtask(&["new", "b", "--url", "here"]).succeeds();
    let manifest = project.read("crates/b/Cargo.toml");
    assert!(
        manifest.contains("# mine") && manifest.contains("url = \"here\""),
        "{manifest}"
    );
}

#[rstest]
#[case::syntax("[package", "Cargo.template.toml")]
#[case::no_package("", "no [package] table")]
#[case::refused_by_cargo("[package]\nedition = \"1999\"", "1999")]
fn a_bad_template_changes_nothing(#[case] template: &str, #[case] complaint: &str) {
    let project = project();
    let manifest = "[workspace]\nmembers = [\"crates/sum\"]\n";
    project.write("Cargo.toml", manifest);
    project.write("xtask/template/Cargo.template.toml", template);
    project.xtask(&["new", "a"]).fails().says(complaint);
    assert_eq!(project.list("crates"), ["sum"]);
    assert_eq!(project.read("Cargo.toml"), manifest);
}

#[rstest]
#[case::taken("sum", "already exists")]
#[case::digit("1000", "cannot start with a digit")]
#[case::path("../away", "invalid character")]
#[case::keyword("loop", "keyword")]
fn refuses_a_name(#[case] name: &str, #[case] complaint: &str) {
    let project = project();
    project.xtask(&["new", name]).fails().says(complaint);
    assert_eq!(project.list("."), ["Cargo.toml", "crates"]);
    assert_eq!(project.list("crates"), ["sum"]);
    assert_eq!(project.read("crates/sum/src/main.rs"), "fn main() {}");
}

#[rstest]
#[case::by_pattern("members = [\"crates/*\"]")]
#[case::by_name("members = []")]
#[case::unlisted("")]
fn makes_a_workspace_s_first_crate(#[case] members: &str) {
    let project = Project::empty();
    project.xtask(&["new", "a"]).fails().says("Cargo.toml");
    project.write(
        "Cargo.toml",
        format!("[workspace]\nresolver = \"2\"\n{members}\n"),
    );
    project
        .xtask(&["new", "a"])
        .succeeds()
        .says("created crates/a/src/main.rs");
    project.xtask(&["test", "a"]).fails().says("has no cases");
}

#[test]
fn adds_a_binary_to_a_single_package_and_leaves_the_others_as_they_were() {
    let project = Project::empty();
    let manifest = "[package] # mine\r\nname = \"mine\"\r\nedition = \"2021\"\r\n\r\n\
        [package.metadata.problem]\r\nurl = \"https://example.org/old\"\r\nignore-case = true\r\n";
    project.write("Cargo.toml", manifest);
    project.write("src/bin/old.rs", "fn main() { print!(\"yes\") }");
    project.write(
        "xtask/template/src/main.rs",
        "fn main() { print!(\"yes\") }",
    );
    project.write("xtask/template/examples/brute.rs", "fn main() {}");
    let ran = project.xtask(&["new", "b"]).succeeds();
    assert_eq!(ran.stdout, "created src/bin/b.rs and fixtures/mine/b\n");
    assert_eq!(project.list("examples"), ["b_brute.rs"]);
    let manifest = project.read("Cargo.toml");
    assert_eq!(
        manifest.matches('\n').count(),
        manifest.matches("\r\n").count()
    );
    insta::assert_snapshot!(manifest.replace('\r', ""));

    project.write_case("fixtures/mine/1", "", "YES");
    project.write_case("fixtures/mine/b/2", "", "YES");
    assert_eq!(
        project.xtask(&["test", "old"]).succeeds().verdicts(),
        ["AC 1"]
    );
    assert_eq!(project.xtask(&["test", "b"]).fails().verdicts(), ["WA 2"]);

    for (name, complaint) in [
        ("b", "already exists"),
        ("../up", "cannot name"),
        ("deps", "cannot create"),
    ] {
        project.xtask(&["new", name]).fails().says(complaint);
        assert_eq!(project.read("Cargo.toml"), manifest);
        assert_eq!(project.list("src/bin"), ["b.rs", "old.rs"]);
    }
}

#[test]
fn a_library_s_first_binary_keeps_its_fixtures_when_a_second_comes() {
    let project = Project::empty();
    project
        .cargo(&["init", "--lib", "--name=mine", "--vcs=none"])
        .succeeds();
    project.write("xtask/template/src/main.rs", "fn main() { todo!() }");
    project
        .xtask(&["new", "a"])
        .succeeds()
        .says("fixtures/mine/a");
    project.write_case("fixtures/mine/a/1", "1 5", "5");
    let verdicts = || {
        project
            .xtask(&["test", "a"])
            .fails()
            .says("not yet implemented")
            .verdicts()
    };
    assert_eq!(verdicts(), ["RE 1"]);
    project.xtask(&["new", "b"]).succeeds();
    assert_eq!(verdicts(), ["RE 1"]);
}

#[rstest]
#[case::atcoder("https://atcoder.jp/contests/abc400/tasks/abc400_a", "2024", "=0.5.0")]
#[case::aoj("https://onlinejudge.u-aizu.ac.jp/problems/0001", "2018", "0.6")]
#[case::codeforces("https://codeforces.com/contest/1/problem/A", "2021", "0.6")]
fn suits_the_judge(#[case] url: &str, #[case] edition: &str, #[case] proconio: &str) {
    let project = project();
    project.xtask(&["new", "a", "--url", url]).succeeds();
    let manifest: toml_edit::DocumentMut = project.read("crates/a/Cargo.toml").parse().unwrap();
    assert_eq!(manifest["package"]["edition"].as_str(), Some(edition));
    assert_eq!(
        manifest["dependencies"]["proconio"]["version"].as_str(),
        Some(proconio)
    );
}

#[test]
fn pins_each_form_of_dependency_unless_that_would_break_the_workspace() {
    let project = Project::with_problem("[dependencies]\nindexmap = \"2.12\"", "fn main() {}");
    let shared = "[workspace.package]\nedition = \"2021\"\n[workspace.dependencies]\n\
        rand = { version = \"0.8\", features = [\"std\"] }\n";
    project.write("Cargo.toml", project.read("Cargo.toml") + shared);
    let template = r#"[package]
edition.workspace = true

[dependencies]
acl = { package = "ac-library-rs", version = "0.1" }
indexmap = "2"
itertools = { path = "../sum", package = "sum" }
rand = { workspace = true, features = ["small_rng"] }
superslice.version = "1"
"#;
    project.write("xtask/template/Cargo.template.toml", template);
    let ran = project.xtask(&["new", "a", "--url", "https://atcoder.jp/"]);
    ran.succeeds().says("indexmap is not pinned");
    insta::assert_snapshot!(project.read("crates/a/Cargo.toml"));
}

#[test]
fn does_not_pin_a_crate_that_another_has_locked_at_a_later_version() {
    let project = project();
    let package = |name, version| {
        format!("[[package]]\nname = '{name}'\nversion = '{version}'\nsource = 'registry+x'\n")
    };
    let lock =
        package("indexmap", "2.15.0") + &package("toml", "1.0.0") + "dependencies = ['indexmap']";
    project.write("Cargo.lock", lock);
    let template = "[package]\nedition = '2021'\n[dependencies]\nindexmap = '2'";
    project.write("xtask/template/Cargo.template.toml", template);
    let ran = project.xtask(&["new", "a", "--url", "https://atcoder.jp/"]);
    ran.succeeds().says("as `toml` uses another");
    assert!(
        project
            .read("crates/a/Cargo.toml")
            .contains("indexmap = '2'")
    );
}

#[rstest]
#[case::outside("../{problem}", "below the workspace's root")]
#[case::one_for_all("contests/{contest}", "needs {problem} or {letter}")]
#[case::misspelt("{contets}/{problem}", "its only other placeholders")]
#[case::under_a_pattern("crates/{contest}/{problem}", "cannot create")]
fn a_bad_problem_folder_changes_nothing(#[case] pattern: &str, #[case] complaint: &str) {
    let project = project();
    let setting = format!("[workspace.metadata.xtask]\nproblem-folder = '{pattern}'");
    let manifest = project.read("Cargo.toml") + &setting;
    project.write("Cargo.toml", &manifest);
    project.xtask(&["new", "abc1_a"]).fails().says(complaint);
    assert_eq!(project.list("crates"), ["sum"]);
    assert_eq!(project.read("Cargo.toml"), manifest);
}
