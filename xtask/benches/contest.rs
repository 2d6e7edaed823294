//! Races `test` against `oj test`, and `stress` against a shell loop, on A + B.
//!
//! Needs `oj` (online-judge-tools), `bash` and `diff`. Our times include Cargo's start-up for the
//! `cargo xtask` alias and the check that the programs are built; the rivals get built programs.

#[path = "../tests/common/mod.rs"]
mod common;

use common::Project;
use std::process::Command;
use std::time::Instant;

const REPEATS: usize = 7;

const SUM: &str = r#"fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", input.split_whitespace().flat_map(str::parse::<u64>).sum::<u64>());
}"#;

const GENERATE: &str = r#"fn main() {
    std::env::args().skip(1).for_each(|number| println!("{number}"));
}"#;

const SHELL_LOOP: &str = "for ((seed = 0; seed < 1000; seed++)); do
    target/release/examples/generate $seed 10 > input
    target/release/sum < input > output
    target/release/examples/brute < input > answer
    diff output answer || exit 1
done";

/// A fresh entry in `oj`'s cache, so that it does not go online to look for updates.
const NO_UPDATES: &str = r#"{
    "online-judge-tools": {"time": 1e12, "version": "0.0.0"},
    "online-judge-api-client": {"time": 1e12, "version": "0.0.0"}
}"#;

fn main() {
    let project = Project::with_problem("", SUM);
    project.write("crates/sum/examples/brute.rs", SUM);
    project.write("crates/sum/examples/generate.rs", GENERATE);
    project.write("cache/online-judge-tools/pypi.json", NO_UPDATES);
    project
        .cargo(&["build", "--release", "--bins", "--examples"])
        .succeeds();
    let xtask = |arguments: &[&str]| {
        let mut command = project.command(env!("CARGO"), &["run", "--quiet", "--profile=xtask"]);
        command.args(["--manifest-path", env!("CARGO_MANIFEST_PATH")]);
        command.args(["--target-dir", concat!(env!("CARGO_TARGET_TMPDIR"), "/..")]);
        command.arg("--").args(arguments);
        command
    };

    for count in [100, 1000] {
        for case in 0..count {
            project.write(&format!("fixtures/sum/{case}.in"), format!("{case} 1\n"));
            project.write(
                &format!("fixtures/sum/{case}.out"),
                format!("{}\n", case + 1),
            );
        }
        let arguments = [
            "test",
            "--command=target/release/sum",
            "--directory=fixtures/sum",
        ];
        let mut oj = project.command("oj", &arguments);
        oj.env("XDG_CACHE_HOME", project.path("cache"));
        race(
            &project,
            &format!("test, {count} fixtures"),
            [xtask(&["test", "sum"]), oj],
        );
    }
    let ours = xtask(&["stress", "sum", "--rounds", "1000"]);
    let shell = project.command("bash", &["-c", SHELL_LOOP]);
    race(&project, "stress, 1000 rounds", [ours, shell]);
}

/// Runs the two commands in turn, and prints their median times.
fn race(project: &Project, label: &str, mut commands: [Command; 2]) {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..REPEATS {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let start = Instant::now();
            let output = command
                .output()
                .unwrap_or_else(|error| panic!("{command:?}: {error}"));
            times.push(start.elapsed());
            project.ran(output).succeeds();
        }
    }
    let [ours, rival] = times.map(|mut times| {
        times.sort();
        times[REPEATS / 2].as_secs_f64()
    });
    println!(
        "{label:<22} xtask {ours:6.3} s   rival {rival:6.3} s   {:.1}x",
        rival / ours
    );
}
