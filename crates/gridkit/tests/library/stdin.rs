//! `input!` and `print_lines` need a process of their own, so each test runs itself again as one.

use gridkit::{grid, input, print_lines};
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
fn threads_take_turns_over_many_batches() {
    let program = || {
        for _ in 0..10 {
            input! { first: String }
            input! { more: [String; 999] }
            let thread = std::thread::spawn(|| {
                input! { words: [String; 1000] }
                words
            });
            print_lines([vec![first], more, thread.join().unwrap()].concat());
        }
    };
    let mut rng = fastrand::Rng::with_seed(1);
    let mut words: Vec<String> =
        (0..20_000).map(|n| format!("{n}{}", "é!".repeat(rng.usize(..6)))).collect();
    words[77] = "long".repeat(20_000);
    let blanks = [" ", "\n", "\t", " \r\n\r\n"];
    let text = words.iter().flat_map(|word| [blanks[rng.usize(..4)], word]).collect();
    assert!(output("threads_take_turns_over_many_batches", program, text) == words);
}

/// More numbers than one buffer holds, each on a line of its own.
fn many_lines() -> String {
    (0..9000).map(|number| format!("{number}\r\n")).collect()
}

#[test]
fn proconio_can_read_on() {
    let program = || {
        input! { ours: [u32; 3000] }
        proconio::input! { theirs: [u32; 6000] }
        print_lines([ours, theirs].concat());
    };
    assert!(output("proconio_can_read_on", program, many_lines()).iter().eq(many_lines().lines()));
}

/// Prints the panic of an `input!` that must not read.
fn print_refusal() {
    let read = || {
        input! { _number: u32 }
    };
    println!("{}", crate::misuse::panic_of(read));
}

const REFUSAL: &str =
    "another reader has taken standard input: use gridkit's `input!` everywhere or nowhere";

#[test]
fn reading_after_proconio_is_refused() {
    let program = || {
        proconio::input! { _first: u32 }
        print_refusal();
    };
    assert_eq!(output("reading_after_proconio_is_refused", program, many_lines()), [REFUSAL]);
}

#[test]
fn reading_around_another_reader_is_refused() {
    let program = || {
        input! { _first: u32 }
        std::io::stdin().read_line(&mut String::new()).unwrap();
        print_refusal();
    };
    let lines = output("reading_around_another_reader_is_refused", program, many_lines());
    assert_eq!(lines, [REFUSAL]);
}

#[test]
fn a_map_with_no_size_is_the_rest_of_the_input() {
    let program = || {
        input! { zero: u8, from: with grid!(..) }
        from.map(|&cell| i32::from(cell) - i32::from(zero)).print();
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
            input! { number: u32 }
            print_lines(vec![number * 2]);
        }
    });
    for number in [1, 20, 300] {
        writeln!(child.stdin.as_mut().unwrap(), "{number}").unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), (number * 2).to_string());
    }
    assert!(child.wait().unwrap().success());
}
