//! `stdin!` and `print_lines` need a process of their own, so each test runs itself again as one.

use gridkit::{print_lines, stdin, Grid};
use proconio::{input, source::Source};
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

const IN_CHILD: &str = "GRIDKIT_TEST_CHILD";
const START: &str = "<start>";

/// Starts `program` in another process, and returns that process and the lines that it prints.
fn start(test: &str, program: fn()) -> (Child, Lines<BufReader<ChildStdout>>) {
    if std::env::var_os(IN_CHILD).is_some() {
        println!("{START}");
        program();
        std::process::exit(0);
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", &format!("stdin::{test}"), "--nocapture"]).env(IN_CHILD, "1");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().ends_with(START)), "there is no test {test}");
    (child, lines)
}

/// The lines that `program` prints for `text`.
fn output(test: &str, program: fn(), text: String) -> Vec<String> {
    let (mut child, lines) = start(test, program);
    let mut pipe = child.stdin.take().unwrap();
    std::thread::spawn(move || pipe.write_all(text.as_bytes()));
    let lines = lines.map(Result::unwrap).collect();
    assert!(child.wait().unwrap().success());
    lines
}

#[test]
fn sources_take_turns_over_many_batches() {
    let program = || {
        let mut old = stdin!();
        while !old.is_empty() {
            input! { from &mut old, first: String }
            input! { from stdin!(), more: [String; 999] }
            let thread =
                std::thread::spawn(|| proconio::read_value!(from stdin!(), [String; 1000]));
            print_lines([vec![first], more, thread.join().unwrap()].concat());
        }
    };
    let mut rng = fastrand::Rng::with_seed(1);
    let mut words: Vec<String> =
        (0..20_000).map(|n| format!("{n}{}", "é!".repeat(rng.usize(..6)))).collect();
    words[77] = "long".repeat(20_000);
    let blanks = [" ", "\n", "\t", " \r\n\r\n"];
    let text = words.iter().flat_map(|word| [blanks[rng.usize(..4)], word]).collect();
    assert!(output("sources_take_turns_over_many_batches", program, text) == words);
}

#[test]
fn a_map_with_no_size_is_the_rest_of_the_input() {
    let program = || {
        input! { from stdin!(), zero: u8 }
        Grid::from_stdin().map(|&cell| i32::from(cell) - i32::from(zero)).print();
    };
    let lines = output(
        "a_map_with_no_size_is_the_rest_of_the_input",
        program,
        "48\r\n12 \r\n\r\n/9".into(),
    );
    assert_eq!(lines, ["1 2", "-1 9"]);
}

#[test]
fn an_interactive_judge_is_answered_at_once() {
    let (mut child, mut lines) = start("an_interactive_judge_is_answered_at_once", || {
        for _ in 0..3 {
            input! { from stdin!(), number: u32 }
            print_lines([number * 2]);
        }
    });
    for number in [1, 20, 300] {
        writeln!(child.stdin.as_mut().unwrap(), "{number}").unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), (number * 2).to_string());
    }
    assert!(child.wait().unwrap().success());
}
