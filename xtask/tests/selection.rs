//! How every command finds its program and its features, through the real binary.

mod common;

use common::Project;
use rstest::rstest;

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
    let cases: [(&str, &[&str], &str); 12] = [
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
    ];
    for (folder, words, printed) in cases {
        let ran = project.xtask_in(folder, &[&["test"], words].concat());
        assert_eq!(ran.stdout.matches('<').count(), 1, "{words:?}: {ran:?}");
        ran.succeeds().says(&format!("<{printed}>"));
    }
}

#[rstest]
#[case::ambiguous("c", "`c` could mean abc400_c, abc401_c")]
#[case::misspelt("abc400_e", "nearest first: abc400_c, abc400_d, abc401_c")]
#[case::stray_source("crates/sum/src/stray.rs", "is not part of any program of `sum`")]
#[case::a_contest("abc400", "name one: abc400_c, abc400_d")]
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
