//! Cases and packages as judges, cargo-compete and oj lay them out.

use crate::common::{ECHO, Project};
use rstest::rstest;

#[test]
fn a_case_is_any_file_or_folder_or_part_of_a_name() {
    let project = Project::with_problem("", ECHO);
    project.add_problem("other_1", "", "");
    for (path, text) in [
        ("in/a.txt", "1"),
        ("out/a.txt", "1"),
        ("in/b", "1"),
        ("out/b", "2"),
        ("polygon/01", "3"),
        ("polygon/01.a", "3"),
        ("lost.out", ""),
    ] {
        project.write(&format!("data/{path}"), text);
        project.write(&format!("fixtures/sum/{path}"), text);
    }
    project.write_case("fixtures/sum/sample_1", "4", "4");
    project.write_case("fixtures/sum/sample_11", "5", "5");
    let cases: [(&str, &[&str], &str); 10] = [
        (
            ".",
            &["sum"],
            "AC a, WA b, AC polygon/01, AC sample_1, AC sample_11",
        ),
        (".", &["sum", "data"], "AC a, WA b, AC polygon/01"),
        (
            ".",
            &["sum", "data/in/b", "data/out/b", "data/lost.out"],
            "WA b",
        ),
        (".", &["sum", "data/in"], "AC a, WA b"),
        (".", &["sum", "data/in/b", "data/polygon/01"], "WA b, AC 01"),
        (
            ".",
            &["sum", "polygon", "11"],
            "AC polygon/01, AC sample_11",
        ),
        (".", &["fixtures/sum/sample_1.in"], "AC sample_1"),
        ("data/in", &["sum", "b", "."], "WA b, AC a, WA b"),
        ("crates/sum", &["1"], "AC sample_1"),
        ("crates/sum", &["../../data/in"], "AC a, WA b"),
    ];
    for (folder, words, expected) in cases {
        let ran = project.xtask_in(folder, &[&["test"], words].concat());
        assert_eq!(ran.verdicts().join(", "), expected, "{words:?}: {ran:?}");
    }
    let ran = project
        .xtask_in("crates/sum", &["test", "sampel_1"])
        .fails();
    ran.says("there is no program")
        .says("the cases are: sample_1,");
    project
        .xtask(&["test", "sum"])
        .says("belong to no case")
        .says("lost.out")
        .says("name an input NAME.in and its answer NAME.out");
}

#[test]
fn one_command_tests_a_contest_past_any_failure() {
    let project = Project::with_problem("", "not Rust");
    for (name, solution) in [
        ("abc1_a", "not Rust"),
        ("abc1_b", ECHO),
        ("abc1_c", ECHO),
        ("abc12_a", ECHO),
    ] {
        project.add_problem(name, "", solution);
    }
    for name in ["abc1_a", "abc1_b", "abc12_a"] {
        project.write_case(&format!("fixtures/{name}/{name}"), "1", "1");
    }
    let ran = project.xtask(&["test", "abc1"]).fails();
    assert_eq!(ran.verdicts(), ["AC abc1_b"]);
    ran.says("1 of 2 programs failed: abc1_a")
        .says("not verified:\n    abc1_c");
    project.add_problem("abc1_a", "", ECHO);
    project
        .xtask(&["test"])
        .succeeds()
        .says("3 of 5 programs passed");
}

#[test]
fn one_command_tests_a_library_s_examples() {
    let project = Project::empty();
    project.write("Cargo.toml", "[package]\nname = 'kit'\nedition = '2021'");
    project.write("src/lib.rs", "");
    project.write("examples/generate.rs", "not Rust");
    for name in ["first", "second"] {
        project.write(&format!("examples/{name}.rs"), ECHO);
        project.write_case(&format!("fixtures/kit/examples/{name}/1"), name, name);
    }
    project
        .xtask(&["test", "kit"])
        .succeeds()
        .says("2 of 2 programs passed");
}

#[test]
fn finds_oj_s_test_folders() {
    let project = Project::empty();
    project.write("Cargo.toml", "[package]\nname = 'main'\nedition = '2021'");
    for (source, case) in [
        ("main.rs", "test/sample-1"),
        ("bin/b.rs", "test/b/sample-2"),
        ("bin/d.rs", "tests/d/sample-4"),
        ("bin/c/main.rs", "src/bin/c/test/sample-3"),
    ] {
        project.write(&format!("src/{source}"), ECHO);
        project.write_case(case, "1", "1");
    }
    // Cargo's own tests keep their data here.
    project.write("tests/data/1", "");
    project.write("tests/snapshots/a.snap", "");
    for (words, expected) in [
        (&["test"][..], "AC sample-1"),
        (&["test", "d"], "AC sample-4"),
        (&["test", "b"], "AC sample-2"),
        (&["test", "c"], "AC sample-3"),
    ] {
        assert_eq!(
            project.xtask(words).never_says("warning").verdicts(),
            [expected]
        );
    }
}

#[test]
fn tells_of_cases_that_are_no_program_s() {
    let project = compete("match: Lines\ncases: [{ in: 1, out: 1 }]");
    project.write_case("test/sample-1", "1", "2");
    project
        .xtask(&["test", "a"])
        .succeeds()
        .says("belong to no program");
    project.xtask(&["test", "a", "test"]).fails().says("1 WA");
}

const COMPETE: &str = r#"[package]
name = "abc9"
edition = "2021"

[package.metadata.cargo-compete.bin]
abc9-a = { alias = "a", problem = "https://atcoder.jp/contests/abc9/tasks/abc9_a" }
second = { name = "abc9-b", problem = { platform = "atcoder", url = "https://open.kattis.com/problems/b" } }

[[bin]]
name = "abc9-a"
path = "src/bin/a.rs"

[[bin]]
name = "abc9-b"
path = "src/bin/b.rs"
"#;

fn compete(suite: &str) -> Project {
    let project = Project::empty();
    project.write("Cargo.toml", COMPETE);
    project.write("src/bin/a.rs", ECHO);
    project.write("src/bin/b.rs", ECHO);
    project.write("testcases/a.yml", format!("---\ntype: Batch\n{suite}"));
    project
}

#[rstest]
#[case::lines("Lines", "WA spaced, WA near, WA large")]
#[case::words("SplitWhitespace", "AC spaced, WA near, WA large")]
#[case::absolute(
    "{ Float: { absolute_error: 1e-2, relative_error: ~ } }",
    "AC spaced, AC near, WA large"
)]
#[case::relative("\n  Float:\n    relative_error: 0.01", "AC spaced, WA near, AC large")]
#[cfg_attr(unix, case::checker(
    r#"{ Checker: { shell: Bash, cmd: 'cmp "$EXPECTED_OUTPUT" "$ACTUAL_OUTPUT" || grep -q 1001 "$INPUT"' } }"#,
    "WA spaced, WA near, AC large"
))]
fn follows_cargo_compete_s_match_modes(#[case] mode: &str, #[case] expected: &str) {
    let cases = r#"
  - { name: spaced, in: "1  2", out: "1 2" }
  - { name: near, in: 0.005, out: 0.001 }
  - { name: large, in: 1001, out: 1000 }
  - { name: own, in: 1.005, out: 1, match: Exact }"#;
    let project = compete(&format!(
        "timelimit: 7s 500ms\nmatch: {mode}\ncases:{cases}"
    ));
    let ran = project.xtask(&["test", "a"]).says("limits: 7500 ms");
    assert_eq!(ran.verdicts().join(", "), format!("{expected}, WA own"));
}

#[test]
fn finds_all_of_cargo_compete_s_cases() {
    let extend = "extend:\n- { type: Text, path: ./a, in: /in/*.txt, out: /out/*.txt }\n- type: SystemTestCases";
    let project = compete(&format!(
        "match: Lines\ncases:\n- name: sample1\n  in: |\n    007\n  out: 007\n{extend}"
    ));
    project.write("testcases/a/in/more.txt", "1");
    project.write("testcases/a/out/more.txt", "1");
    project.write(
        "testcases/second.yml",
        "type: Batch\r\nmatch: Lines\r\ncases: [{ in: yes, out: YES }]",
    );
    let test = || {
        let mut command = project.xtask_command(&["test"]);
        command.env("XDG_CACHE_HOME", project.path("cache"));
        project.ran(command.output().unwrap()).succeeds()
    };
    assert_eq!(
        test().says("system test cases").verdicts(),
        ["AC sample1", "AC more", "AC 1"]
    );
    if cfg!(target_os = "linux") {
        project.write("cache/cargo-compete/system-test-cases/atcoder.jp/contests/abc9/tasks/abc9_a/in/big.txt", "");
        test().never_says("warning").says("  big\n");
    }
    assert_eq!(
        project.xtask(&["test", "a", "1"]).verdicts(),
        ["AC sample1"]
    );

    project.write(
        "compete.toml",
        "test-suite = '{{ manifest_dir }}/{{contest}}/{{ bin_name | kebabcase }}.yml'",
    );
    project.write(
        "abc9/abc9-a.yml",
        "type: Batch\nmatch: Lines\ncases: [{ name: moved, in: 1, out: 1 }]",
    );
    assert_eq!(project.xtask(&["test", "a"]).verdicts(), ["AC moved"]);
}

#[rstest]
#[case::mode("match: Fuzzy", "unknown variant `Fuzzy`")]
#[case::time("timelimit: soon\ncases: [{ in: 1 }]", "the timelimit `soon`")]
#[case::no_input("cases: [{ out: 1 }]", "missing field `in`")]
fn names_the_fault_in_a_suite(#[case] suite: &str, #[case] complaint: &str) {
    compete(suite)
        .xtask(&["test", "a"])
        .fails()
        .says(complaint)
        .says("a.yml");
}

/// Every key, folder and template file that version 0.1.0 wrote or documented.
#[test]
fn what_the_first_release_stored_opens_unchanged() {
    let metadata = "time-limit-ms = 9000\nmemory-limit-mb = 99\ntitle = \"A+B\"\n\
        url = \"https://www.acmicpc.net/problem/1000\"\nfloat-tolerance = 1e-6";
    let project = Project::with_problem(metadata, ECHO);
    project.write("crates/sum/src/bin/second.rs", ECHO);
    project.write("crates/sum/examples/third.rs", ECHO);
    for stem in [
        "sample_1",
        "stress_7_2",
        "second/in_and_out",
        "examples/third/1",
    ] {
        project.write_case(&format!("fixtures/sum/{stem}"), "1.0", "1");
    }
    project.write("fixtures/sum/kattis.in", "2");
    project.write("fixtures/sum/kattis.ans", "2");
    project.write("fixtures/sum/unanswered.in", "3");
    let cases: [(&[&str], &str); 3] = [
        (&[], "AC kattis, AC sample_1, AC stress_7_2, RAN unanswered"),
        (&["--bin", "second"], "AC in_and_out"),
        (&["--example", "third"], "AC 1"),
    ];
    for (flags, expected) in cases {
        let ran = project
            .xtask(&[&["test", "sum"], flags].concat())
            .succeeds();
        assert_eq!(
            ran.says("9000 ms, 99 MB")
                .never_says("warning")
                .verdicts()
                .join(", "),
            expected
        );
    }

    let template = "[package]\nname = \"problem\"\nedition = \"2021\"\n\
        [package.metadata.problem]\nchecker = \"check\"\ninteractor = \"check\"\n";
    project.write("xtask/template/Cargo.template.toml", template);
    project.write("xtask/template/src/main.rs", "fn main() {}");
    project.write("xtask/template/examples/check.rs", "fn main() {}");
    project.xtask(&["new", "next"]).succeeds();
    project.write_case("fixtures/next/1", "", "unlike the output");
    project.xtask(&["test", "next"]).succeeds();
}
