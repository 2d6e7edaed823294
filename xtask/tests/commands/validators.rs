//! AC means that an output was judged and found right, and WA that the solution is to blame. The
//! checkers and interactors here are shell scripts, which cost no build.

#![cfg(unix)]

use crate::common::{ECHO, Project, Ran};

/// Tests `solution` under `settings`, with `script` as `judge.sh`.
fn test(project: &Project, settings: &str, script: &str, solution: &str) -> Ran {
    let manifest = "[package]\nname = 'sum'\nedition = '2021'\n[package.metadata.problem]\n";
    project.write("crates/sum/Cargo.toml", format!("{manifest}{settings}"));
    project.write("crates/sum/judge.sh", script);
    if project.read("crates/sum/src/main.rs") != solution {
        project.write("crates/sum/src/main.rs", solution);
    }
    project.xtask(&["test", "sum", "--release"])
}

fn check(project: &Project, script: &str) -> Ran {
    test(project, "checker = 'sh judge.sh'", script, ECHO)
}

fn right_and_wrong() -> Project {
    let project = Project::with_problem("", ECHO);
    project.write_case("fixtures/sum/right", "1", "1");
    project.write_case("fixtures/sum/wrong", "1", "2");
    project
}

#[test]
fn an_accepting_checker_is_quoted_and_its_low_score_is_no_ac() {
    let project = right_and_wrong();
    let ran = check(&project, "echo 'Usage: vis IN OUT'").succeeds();
    ran.says("the checker said:\n      Usage: vis IN OUT");
    project.xtask(&["bundle", "sum"]).says("Usage: vis IN OUT");

    let olympiad = |low| format!("cmp -s \"$2\" \"$3\" && echo 1.0 || echo {low}");
    for (low, verdict) in [("0.0", "WA wrong"), ("0.5", "PTS wrong")] {
        let ran = check(&project, &olympiad(low)).fails();
        assert_eq!(ran.verdicts(), ["AC right", verdict]);
    }
    // This one prints the error that it measured.
    check(&project, "echo 0.0").succeeds().says("protocol");
}

#[test]
fn a_broken_checker_gives_no_wa_and_costs_no_other_case() {
    let project = right_and_wrong();
    project.write("fixtures/sum/a.in", "1");
    let needs_answer = "[ -s \"$3\" ] || exit 3; cmp -s \"$2\" \"$3\"";
    let ran = check(&project, needs_answer).fails();
    assert_eq!(ran.verdicts(), ["ERR a", "AC right", "WA wrong"]);

    let ran = check(&project, "exit 1").fails();
    assert_eq!(ran.verdicts(), ["ERR a", "ERR right", "ERR wrong"]);
    ran.says("rejects a case's own answer")
        .says("3 of 3 cases could not be judged");
    let ran = project.xtask(&["stress", "sum", "--generator=echo", "--release"]);
    assert_eq!(ran.fails().says("not saved").verdicts().len(), 1);
    assert_eq!(project.list("fixtures/sum").len(), 5);
}

#[test]
fn a_script_that_cannot_start_is_found_out_even_with_no_answer() {
    let project = Project::with_problem("", ECHO);
    project.write("fixtures/sum/1.in", "1");
    let stillborn = "echo 'No module named testlib' >&2; exit 1";
    for role in ["checker", "interactor"] {
        let settings = format!("{role} = 'sh judge.sh'");
        let ran = test(&project, &settings, stillborn, ECHO).fails();
        assert_eq!(ran.says("No module named").verdicts(), ["ERR 1"]);
    }
    let ran = check(&project, "echo \"$(cat \"$2\") is odd\" >&2; exit 1");
    assert_eq!(ran.says("1 is odd").verdicts(), ["WA 1"]);
}

#[test]
fn what_an_interactor_records_is_compared_with_the_answer() {
    let project = right_and_wrong();
    project.write_case("fixtures/sum/unknown", "7", "\n");
    let relay = "cat \"$1\"; echo; exec >&-; cat > \"$2\"";
    let one_line =
        "fn main() { print!(\"{}\", std::io::stdin().lines().next().unwrap().unwrap()) }";
    let ran = test(&project, "interactor = 'sh judge.sh'", relay, one_line).fails();
    assert_eq!(ran.verdicts(), ["AC right", "AC unknown", "WA wrong"]);
    ran.says("expected `2`, found `1`")
        .says("judged what the interactor recorded:\n      7");
}

#[test]
fn a_kattis_validator_may_ask_for_another_pass() {
    let project = Project::with_problem("", ECHO);
    for (name, input) in [
        ("endless", "again"),
        ("good", "first 1"),
        ("lost", "first 2"),
    ] {
        project.write(&format!("fixtures/sum/{name}.in"), input);
    }
    let script = r#"read -r pass number
        case $pass in
            again) echo again > "$1nextpass.in" ;;
            first) echo "second $number" > "$1nextpass.in"; echo 1 > "$1secret" ;;
            second) [ "$number" = "$(cat "$1secret")" ] || exit 43 ;;
        esac
        exit 42"#;
    let ran = test(&project, "checker = 'sh judge.sh {feedback}'", script, ECHO).fails();
    assert_eq!(ran.verdicts(), ["ERR endless", "AC good", "WA lost"]);
    ran.says("pass 2, on the input:\n      second 2");
}

#[test]
fn scores_add_up_in_order_and_zero_or_none_fails() {
    let project = Project::with_problem("", ECHO);
    for (name, input) in ["Score = 40", "2", "Score = 0", "usage"].iter().enumerate() {
        project.write(&format!("fixtures/sum/{name}.in"), input);
    }
    let settings = "checker = 'sh judge.sh --file={output}'\nprotocol = 'score'";
    test(&project, settings, "cat \"${1#--file=}\"", ECHO).fails();
    let ran = project
        .xtask(&["test", "sum", "--release", "-j", "3"])
        .fails();
    assert_eq!(
        ran.says("total score 42").verdicts(),
        ["AC 0  score 40", "AC 1  score 2", "WA 2  score 0", "ERR 3"]
    );
}
