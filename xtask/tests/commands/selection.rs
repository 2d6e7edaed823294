//! How every command finds its program and its features.

use crate::common::{ECHO, Project};
use rstest::rstest;
use std::env;
use std::path::Path;
use std::process::Command;

/// Each program's one case has no answer, so `test` shows what the program printed.
fn contest() -> Project {
    let printing = |word| format!("fn main() {{ print!(\"<{word}>\") }}");
    let project = Project::with_problem("", &printing("sum"));
    for name in ["abc400_c", "abc400_d", "abc401_c"] {
        project.add_problem(name, "", &printing(name));
    }
    project.write("crates/sum/src/bin/other.rs", printing("other"));
    project.write(
        "crates/sum/src/bin/split/main.rs",
        "mod part;\nfn main() { part::main() }",
    );
    project.write(
        "crates/sum/src/bin/split/part.rs",
        format!("pub {}", printing("split")),
    );
    project.write("crates/sum/examples/shown.rs", printing("shown"));
    project.write("crates/sum/src/stray.rs", "");
    for name in [
        "sum",
        "sum/other",
        "sum/split",
        "sum/examples/shown",
        "abc400_c",
        "abc400_d",
    ] {
        project.write(&format!("fixtures/{name}/sample_1.in"), "");
    }
    project
}

#[test]
fn a_name_an_ending_a_path_or_the_current_folder_selects() {
    let project = contest();
    let cases: [(&str, &[&str], &str); 16] = [
        (".", &["sum"], "sum"),
        (".", &["d"], "abc400_d"),
        (".", &["other"], "other"),
        (".", &["sum/other"], "other"),
        (".", &["sum", "--example", "shown"], "shown"),
        (".", &["crates/sum/Cargo.toml"], "sum"),
        (".", &["crates/sum/src/bin/other.rs"], "other"),
        (".", &["crates/sum/src/bin/split/part.rs"], "split"),
        (".", &["crates/sum/examples/shown.rs"], "shown"),
        ("crates/sum/src", &[], "sum"),
        ("crates/sum", &["--bin", "other"], "other"),
        ("crates/abc400_c", &["c"], "abc400_c"),
        ("fixtures/sum", &[], "sum"),
        ("fixtures/sum", &["--bin", "other"], "other"),
        ("fixtures/sum/other", &[], "other"),
        ("fixtures/abc400_d", &["1"], "abc400_d"),
    ];
    for (folder, words, printed) in cases {
        let ran = project.xtask_in(folder, &[&["test"], words].concat());
        assert_eq!(ran.stdout.matches('<').count(), 1, "{words:?}: {ran:?}");
        ran.succeeds().says(&format!("<{printed}>"));
    }
}

#[test]
fn a_case_is_added_to_the_problem_whose_folder_is_current_or_named() {
    let project = contest();
    project.write("fixtures/abc400_d/large/1.in", "");
    let input = format!("--input={}", project.path("Cargo.toml").display());
    let ran = project.xtask_in("fixtures/abc400_d/large", &["add", "case", &input]);
    ran.says("saved fixtures/abc400_d/custom_1.in");
    let ran = project.xtask(&["add", "case", "fixtures/sum/other", &input]);
    ran.says("saved fixtures/sum/other/custom_1.in");
}

#[rstest]
#[case::ambiguous("c", "`c` could mean abc400_c, abc401_c")]
#[case::misspelt("abc400_e", "the nearest names are abc400_c, abc400_d, abc401_c")]
#[case::stray_source("crates/sum/src/stray.rs", "is not part of any program of `sum`")]
#[case::a_contest("abc400", "name one of them: abc400_c, abc400_d")]
fn says_why_a_name_selects_no_single_program(#[case] name: &str, #[case] complaint: &str) {
    contest().xtask(&["stress", name]).fails().says(complaint);
}

#[test]
fn flags_and_metadata_choose_features() {
    let solution =
        r#"fn main() { print!("<{} {}>", cfg!(feature = "local"), cfg!(feature = "extra")) }"#;
    let project = Project::with_problem("", solution);
    project.write("fixtures/sum/1.in", "");
    let root = project.read("Cargo.toml");
    let cases: [(&str, &str, &[&str], &str); 7] = [
        ("", "", &[], "<true false>"),
        (
            "",
            "",
            &["--no-default-features", "--features", "extra,"],
            "<false true>",
        ),
        ("", "default-features = false", &[], "<false false>"),
        (
            "",
            "default-features = false",
            &["-F", "default extra"],
            "<true true>",
        ),
        (
            "",
            "features = ['extra']",
            &["--no-default-features"],
            "<false false>",
        ),
        (
            "default-features = false\nfeatures = ['extra', 'absent']",
            "",
            &[],
            "<false true>",
        ),
        (
            "default-features = false",
            "default-features = true",
            &[],
            "<true false>",
        ),
    ];
    for (shared, own, flags, printed) in cases {
        project.write(
            "Cargo.toml",
            format!("{root}[workspace.metadata.problem]\n{shared}"),
        );
        let features = "[features]\ndefault = ['local']\nlocal = []\nextra = []";
        project.add_problem("sum", &format!("{own}\n{features}"), solution);
        project
            .xtask(&[&["test", "sum"], flags].concat())
            .succeeds()
            .says(printed);
    }
}

#[test]
fn a_brute_force_or_a_second_solution_uses_the_cases_of_its_problem() {
    let project = Project::with_problem("", "not Rust");
    let own = "[package.metadata.problem.bin.abc1_b]\ntitle = 'B'\nignore-case = true";
    project.add_problem("sum", own, "not Rust");
    for path in ["src/bin/abc1_b.rs", "examples/generate.rs"] {
        project.write(&format!("crates/sum/{path}"), "not Rust");
    }
    for path in ["src/bin/slow.rs", "examples/abc1_b_brute.rs"] {
        project.write(&format!("crates/sum/{path}"), ECHO);
    }
    project.write_case("fixtures/sum/of_sum", "1", "1");
    project.write_case("fixtures/sum/abc1_b/of_b", "yes", "YES");
    for (name, verdict) in [("b/brute", "AC of_b"), ("slow", "AC of_sum")] {
        let ran = project.xtask(&["test", name]).says("no cases of its own");
        assert_eq!(ran.verdicts(), [verdict]);
    }
    let ran = project.xtask(&["test", "sum/gen"]).fails();
    ran.says("is a generator").never_says("add case");
    let ran = project.xtask(&["add", "case", "slow", "--input=Cargo.toml"]);
    ran.says("saved fixtures/sum/custom_1.in");
}

#[test]
fn a_hint_spells_the_command_as_it_was_run() {
    let project = Project::with_problem("", "");
    let hint = |command: &mut Command| project.ran(command.output().unwrap()).fails();
    let mut command = project.xtask_command(&["stress", "sum"]);
    hint(&mut command).says("`cargo xtask add generator sum`");
    let installed = Path::new(env!("CARGO_BIN_EXE_xtask")).parent().unwrap();
    let path = env::var_os("PATH").unwrap();
    let path = env::join_paths(env::split_paths(&path).chain([installed.into()])).unwrap();
    hint(command.env_remove("CARGO_PKG_NAME").env("PATH", path)).says("`xtask add generator sum`");
}

#[test]
fn a_misspelt_table_is_reported_for_the_root_and_the_chosen_package() {
    let project = Project::with_problem("[package.metadata.problems]\nignore-case = true", ECHO);
    project.add_problem("other", "", ECHO);
    let hook = "[workspace.metadata.xtasks]\nsubmit = 'true'";
    project.write("Cargo.toml", project.read("Cargo.toml") + hook);
    project
        .xtask(&["test", "sum"])
        .says("[package.metadata.problems] in crates/sum/Cargo.toml are not used")
        .says("did you mean [package.metadata.problem]?");
    project.xtask(&["test", "other"]).never_says("problems");
    let ran = project.xtask(&["new", "third"]).succeeds();
    ran.says("did you mean [workspace.metadata.xtask]?");
}

#[rstest]
#[case::no_file(&["run", "sum", "lost.txt"], "there is no file or case `lost.txt`")]
#[case::name_after_jobs(&["test", "-j", "sum"], "or put `-j` last")]
#[case::library(&["test", "kit"], "unit tests, run `cargo test -p kit`")]
#[case::checker(&["test", "sum/check"], "is a checker, not a solution")]
#[case::brute_force(&["test", "sum/brute"], "add case sum`")]
fn a_mistake_is_told_what_to_do(#[case] words: &[&str], #[case] advice: &str) {
    let project = Project::with_problem("", "");
    project.write("crates/kit/Cargo.toml", "[package]\nname = 'kit'");
    for path in [
        "kit/src/lib.rs",
        "sum/examples/check.rs",
        "sum/examples/brute.rs",
    ] {
        project.write(&format!("crates/{path}"), "");
    }
    assert_ne!(project.xtask(words).says(advice).code, Some(0));
}
