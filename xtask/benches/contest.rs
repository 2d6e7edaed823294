//! Races `test` against `oj test`, and `stress` against a shell loop, on A + B. Then times the
//! cycle of editing a solution and testing it.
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

const MAZE: &str = r#"use gridkit::{Grid, Maze, ORTHOGONAL, Pos};
fn main() {
    proconio::input! { height: usize, rows: [proconio::marker::Bytes; height] }
    let grid = Grid::from_rows(rows).unwrap();
    let maze = Maze::new(&grid, ORTHOGONAL, |&cell| (cell != b'#').then_some(1));
    println!("{}", maze.distance([Pos::ORIGIN], grid.shape().last()).unwrap_or(0));
}"#;

const BUILD_AND_TEST: &str = "cargo build --quiet --release --package maze &&
    oj test --command=target/release/maze --directory=fixtures/maze";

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
    for count in [100, 1000] {
        for case in 0..count {
            project.write_case(
                &format!("fixtures/sum/{case}"),
                &format!("{case} 1\n"),
                &format!("{}\n", case + 1),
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
            &format!("test, {count} cases"),
            [xtask(&project, &["test", "sum"]), oj],
            |_| {},
        );
    }
    let ours = xtask(&project, &["stress", "sum", "--rounds", "1000"]);
    let shell = project.command("bash", &["-c", SHELL_LOOP]);
    race(&project, "stress, 1000 rounds", [ours, shell], |_| {});

    race_edits(&project);
}

/// Starts xtask as `cargo xtask` does.
fn xtask(project: &Project, arguments: &[&str]) -> Command {
    let mut command = project.command(env!("CARGO"), &["run", "--quiet", "--profile=xtask"]);
    command.args(["--manifest-path", env!("CARGO_MANIFEST_PATH")]);
    command.args(["--target-dir", concat!(env!("CARGO_TARGET_TMPDIR"), "/..")]);
    command.arg("--").args(arguments);
    command
}

fn race_edits(project: &Project) {
    let gridkit = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/gridkit");
    let dependencies = format!("[dependencies]\ngridkit.path = '{gridkit}'\nproconio = '0.6'");
    project.add_problem("maze", &dependencies, MAZE);
    project.write_case("fixtures/maze/1", "1\n..\n", "1\n");
    let edit = |round: usize| {
        let edited = MAZE.replace("unwrap_or(0)", &format!("unwrap_or({round})"));
        project.write("crates/maze/src/main.rs", edited);
    };
    let mut oj = project.command("bash", &["-c", BUILD_AND_TEST]);
    oj.env("XDG_CACHE_HOME", project.path("cache"));
    race(
        project,
        "edit and test",
        [xtask(project, &["test", "maze"]), oj],
        edit,
    );
    let builds = [
        xtask(project, &["test", "maze"]),
        xtask(project, &["test", "maze", "--release"]),
    ];
    race(project, "the same, or --release", builds, edit);
}

/// Runs the two commands in turn, and prints their median times. `prepare` comes before each
/// run, with that run's number.
fn race(project: &Project, label: &str, mut commands: [Command; 2], prepare: impl Fn(usize)) {
    let mut times = [Vec::new(), Vec::new()];
    let mut runs = 1..;
    for _ in 0..REPEATS {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            prepare(runs.next().unwrap());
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
