//! `cargo xtask test`.

use crate::common::Project;
use rstest::rstest;

/// Does whatever the first word of its input says.
const OBEDIENT: &str = r#"
use std::{hint::black_box, io::Write, process::Command};
fn depth(n: u64) -> u64 {
    let frame = black_box([n; 16]);
    if n == 0 { 0 } else { depth(n - 1) + black_box(frame)[0] / n }
}
fn main() {
    let mut line = std::env::args().nth(1).unwrap_or_default();
    std::io::stdin().read_line(&mut line).unwrap();
    let again = |order| Command::new(std::env::current_exe().unwrap()).arg(order).spawn().unwrap();
    match line.trim_end_matches('\n').split_once(' ').unwrap() {
        ("say", words) => println!("{}", words.replace(',', "\n")),
        ("bytes", _) => println!("{}", line.len()),
        ("panic", _) => { eprint!("{}", "debugging\n".repeat(99)); panic!("the maze has no exit{}", "\n.".repeat(99)) }
        ("exit", code) => { println!("0"); std::process::exit(code.parse().unwrap()) }
        ("recurse", n) => println!("{}", depth(n.parse().unwrap())),
        ("eat", mb) => println!("{}", black_box(vec![1u8; mb.parse::<usize>().unwrap() << 20])[0]),
        ("hoard", _) => loop { std::mem::forget(black_box(vec![1u8; 1 << 20])) },
        ("flood", _) => loop { std::io::stdout().write_all(&[b'\n'; 1 << 16]).unwrap() },
        ("sleep", _) => std::thread::sleep(std::time::Duration::from_secs(600)),
        ("delegate", order) => drop(again(order).wait()),
        ("abandon", order) | ("adopt", order) => {
            let mut child = again(order);
            std::fs::write("child", format!("{}\n", child.id())).unwrap();
            if line.starts_with("adopt") { drop(child.wait()) }
        }
        _ => unreachable!(),
    }
}"#;

fn project(metadata: &str, cases: &[(&str, &str, &str)]) -> Project {
    let project = Project::with_problem(metadata, OBEDIENT);
    for (name, input, answer) in cases {
        project.write_case(&format!("fixtures/sum/{name}"), input, answer);
    }
    project
}

#[test]
fn reports_each_case_in_natural_order() {
    let project = project(
        "",
        &[("1", "say 3", "3"), ("2", "say 1,2,4 5", "1\n2\n4 6\n")],
    );
    project.write("fixtures/sum/10.in", "say hello,world");
    project.write("fixtures/sum/11.in", "exit 3");
    let ran = project.xtask(&["test", "sum"]).fails();
    let figures = r" +\d+ ms( and)? +[\d.]+ MB";
    insta::with_settings!({filters => vec![(figures, " [figures]"), ("exit code", "exit status")]}, {
        insta::assert_snapshot!(ran.text());
    });
}

#[test]
fn stops_what_breaks_a_limit_and_allows_what_does_not() {
    let cases = [
        ("deep", "recurse 500000", "500000"),
        ("flood", "flood 0", ""),
        ("glutton", "eat 200", "1"),
        ("hoard", "hoard 0", ""),
        ("modest", "eat 100", "1"),
        ("panic", "panic 0", ""),
    ];
    let project = project("memory-limit-mb = 160\ntime-limit-ms = 60000", &cases);
    let ran = project
        .xtask(&["test", "sum"])
        .fails()
        .says("the maze has no exit");
    let expected = [
        "AC deep",
        "OLE flood",
        "MLE glutton",
        "MLE hoard",
        "AC modest",
        "RE panic",
    ];
    assert_eq!(ran.verdicts(), expected);
}

#[test]
fn a_large_fixture_is_not_charged_to_the_solution() {
    let input = format!("say 1\n{}", "0 ".repeat(12 << 20));
    let project = project(
        "memory-limit-mb = 16",
        &[("1", &input, "1"), ("2", &input, "1")],
    );
    assert_eq!(
        project.xtask(&["test", "sum"]).succeeds().verdicts(),
        ["AC 1", "AC 2"]
    );
}

#[cfg(target_os = "linux")]
mod children {
    use super::*;
    use crate::common::eventually;
    use std::process::Stdio;

    fn child_is_gone(project: &Project) -> bool {
        let status = format!("/proc/{}/status", project.read("child").trim());
        std::fs::read_to_string(status).map_or(true, |status| status.contains("zombie"))
    }

    #[test]
    fn die_with_the_solution() {
        let cases = [
            ("waits", "adopt sleep 0", ""),
            ("leaves", "abandon sleep 0", ""),
        ];
        let project = project("time-limit-ms = 1000", &cases);
        assert_eq!(
            project.xtask(&["test", "sum", "waits"]).fails().verdicts(),
            ["TLE waits"]
        );
        eventually(|| child_is_gone(&project));
        project.xtask(&["test", "sum", "leaves"]).succeeds();
        eventually(|| child_is_gone(&project));
    }

    #[test]
    fn are_held_to_the_memory_limit() {
        let project = project("memory-limit-mb = 64", &[("1", "delegate hoard 0", "")]);
        assert_eq!(
            project.xtask(&["test", "sum"]).fails().verdicts(),
            ["MLE 1"]
        );
    }

    #[test]
    fn die_on_ctrl_c() {
        let project = project("time-limit-ms = 600000", &[("1", "adopt sleep 0", "")]);
        let xtask = project
            .xtask_command(&["test", "sum"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        eventually(|| project.path("child").exists() && project.read("child").ends_with('\n'));
        // SAFETY: no pointers, and the process is our own child.
        unsafe { libc::kill(xtask.id().cast_signed(), libc::SIGINT) };
        let ran = project.ran(xtask.wait_with_output().unwrap());
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(130), ""));
        eventually(|| child_is_gone(&project));
        assert_eq!(project.list("target/judge/copies"), ["lock"]);
    }
}

#[test]
fn reads_fixtures_as_editors_save_them() {
    let project = project("", &[("notepad", "\u{feff}bytes 0\r\n", "\u{feff}8\r\n")]);
    let utf16 = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    project.write("fixtures/sum/power shell.in", utf16("\u{feff}say 미로\r\n"));
    project.write("fixtures/sum/power shell.ans", utf16("\u{feff}미로\r\n"));
    project.write("fixtures/sum/._notepad.in", [0, 5, 0xff]);
    let ran = project.xtask(&["test", "sum"]).succeeds();
    assert_eq!(ran.verdicts(), ["AC notepad", "AC power shell"]);

    project.write("fixtures/sum/notepad.ans", "9");
    project
        .xtask(&["test", "sum"])
        .fails()
        .says("answers to the same input, but they differ");
    project.write("fixtures/sum/notepad.in", b"say \xb9\xcc");
    project
        .xtask(&["test", "sum"])
        .fails()
        .says("notepad.in is not valid UTF-8");
}

#[test]
fn chooses_cases_and_programs() {
    let project = project("", &[("good", "say 1", "1"), ("wrong", "say 1", "2")]);
    project.write("elsewhere/wrong.in", "say 1");
    let ran = project
        .xtask(&["test", "sum", "good", "good.in", "elsewhere/wrong.in"])
        .succeeds();
    assert_eq!(ran.verdicts(), ["AC good", "AC good", "RAN wrong"]);
    project
        .xtask(&["test", "sum", "wring"])
        .fails()
        .says("the cases are: wrong, good");

    project.add_problem("other", "", "fn main() { oops }");
    project
        .xtask(&["test", "sun"])
        .fails()
        .says("the nearest names are sum, other");
    project
        .xtask(&["test", "other"])
        .fails()
        .says("has no cases");
    project.write("fixtures/other/1.in", "");
    project
        .xtask(&["test", "other"])
        .fails()
        .says("oops")
        .says("cannot build `other`");

    project.write(
        "crates/sum/src/bin/second.rs",
        "fn main() { print!(\"b\") }",
    );
    project.write("fixtures/sum/second/b.in", "");
    project.write("fixtures/sum/second/b.out", "b");
    assert_eq!(
        project
            .xtask(&["test", "sum", "--bin", "second"])
            .succeeds()
            .verdicts(),
        ["AC b"]
    );
    let mut from_below = project.xtask_command(&["test", "sum", "good"]);
    project
        .ran(
            from_below
                .current_dir(project.path("crates/other"))
                .output()
                .unwrap(),
        )
        .succeeds();
}

#[test]
fn says_which_programs_a_package_has() {
    let project = project("", &[]);
    std::fs::remove_file(project.path("crates/sum/src/main.rs")).unwrap();
    project.write("crates/sum/src/lib.rs", "");
    project.xtask(&["test"]).fails().says("no program yet");
    project.add_problem("other", "", "");
    project
        .xtask(&["test", "sum"])
        .fails()
        .says("`sum` has no binary");
    project.write("crates/sum/src/bin/fast.rs", "");
    project.write("crates/sum/src/bin/slow.rs", "");
    project
        .xtask(&["run", "sum"])
        .fails()
        .says("several programs")
        .says("sum/fast, sum/slow");
    project
        .xtask(&["test", "sum", "--bin", "last"])
        .fails()
        .says("the nearest names are fast, slow");
}

#[rstest]
#[case::misspelt("time-limit = 1", "unknown field `time-limit`")]
#[case::text("time-limit-ms = \"2 s\"", "time-limit-ms: invalid type")]
#[case::zero("memory-limit-mb = 0", "memory-limit-mb: invalid value")]
#[case::negative("float-tolerance = -1", "negative")]
#[case::ignored("float-tolerance = 1\nchecker = \"check\"", "no effect")]
#[case::quote("checker = \"'check\"", "unclosed quote")]
fn refuses_bad_metadata(#[case] metadata: &str, #[case] complaint: &str) {
    project(metadata, &[("1", "say 1", "1")])
        .xtask(&["test", "sum"])
        .fails()
        .says(complaint);
}

#[test]
fn applies_a_float_tolerance() {
    let cases = [("far", "say 0.51", "0.5"), ("near", "say 0.5000001", "0.5")];
    let ran = project("float-tolerance = 1e-6", &cases)
        .xtask(&["test", "sum"])
        .fails();
    assert_eq!(ran.verdicts(), ["WA far", "AC near"]);
}

/// Accepts any output as long as the answer, in the file order of testlib.
const CHECKER: &str = r#"fn main() {
    let read = |index| std::fs::read_to_string(std::env::args().nth(index).unwrap()).unwrap();
    let (input, output, answer) = (read(1), read(2), read(3));
    if input.contains("broken") { std::process::exit(3) }
    if output.trim().len() != answer.len() {
        eprintln!("{} is not as long as {answer}", output.trim());
        std::process::exit(1)
    }
}"#;

#[test]
fn asks_a_checker() {
    let cases = [
        ("1", "say ab", "xy"),
        ("2", "say abc", "xy"),
        ("3", "say broken", ""),
    ];
    let project = project("checker = \"check\"", &cases);
    project.write("crates/sum/examples/check.rs", CHECKER);
    let ran = project
        .xtask(&["test", "sum"])
        .fails()
        .says("abc is not as long as xy");
    assert_eq!(ran.verdicts(), ["AC 1", "WA 2", "ERR 3"]);
    ran.says("the checker ended with exit");
}

#[cfg(unix)]
#[test]
fn runs_a_script_checker_in_the_package_folder() {
    let project = project("checker = \"sh 'my check.sh'\"", &[("1", "say a", "b")]);
    project.write("crates/sum/my check.sh", "grep -q a \"$2\"");
    assert_eq!(
        project.xtask(&["test", "sum"]).succeeds().verdicts(),
        ["AC 1"]
    );
}

#[test]
fn talks_to_an_interactor() {
    // Sends its input as an order, wants `ok` back, and leaves the rest for the checker.
    let interactor = r#"fn main() {
        let paths: Vec<_> = std::env::args().collect();
        println!("{}", std::fs::read_to_string(&paths[1]).unwrap());
        let mut reply = String::new();
        std::io::stdin().read_line(&mut reply).unwrap();
        let Some(rest) = reply.strip_prefix("ok") else { eprintln!("got {reply}"); std::process::exit(1) };
        std::fs::write(&paths[2], rest).unwrap();
    }"#;
    let cases = [
        ("1", "say ok", ""),
        ("2", "say no", ""),
        ("3", "panic 0", ""),
        ("4", "sleep 0", ""),
        ("5", "say ok long", "x"),
    ];
    let metadata = "interactor = \"interact\"\nchecker = \"check\"\ntime-limit-ms = 1000";
    let project = project(metadata, &cases);
    project.write("crates/sum/examples/interact.rs", interactor);
    project.write("crates/sum/examples/check.rs", CHECKER);
    let ran = project
        .xtask(&["test", "sum"])
        .fails()
        .says("got no")
        .says("not as long as x");
    assert_eq!(ran.verdicts(), ["AC 1", "WA 2", "RE 3", "TLE 4", "WA 5"]);
}
