//! `cargo xtask new`, through the real binary.

mod common;

use common::Project;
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

    project.write("fixtures/p1000/1.in", "1\n5\n");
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

#[test]
fn says_what_a_lone_package_lacks_and_works_once_it_is_added() {
    let project = Project::empty();
    project.xtask(&["new", "a"]).fails().says("Cargo.toml");
    project
        .cargo(&["init", "--name=mine", "--vcs=none"])
        .succeeds();
    project
        .xtask(&["new", "a"])
        .fails()
        .says("add the line `[workspace]`");
    project
        .xtask(&["listen", "--port", "0"])
        .fails()
        .says("add the line `[workspace]`");

    project.write("Cargo.toml", project.read("Cargo.toml") + "[workspace]\n");
    project.xtask(&["new", "a"]).succeeds();
    project.xtask(&["test", "a"]).fails().says("no fixtures");
}
