//! Races the examples against the hand-written solutions in `by_hand/`, as whole processes from
//! input to output, and checks that they agree.
//!
//! `cargo bench -p gridkit --bench problems -- [PROBLEM...]`

#[allow(dead_code)] // The boards that only the searches use.
#[path = "../boards/mod.rs"]
mod boards;
mod inputs;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const ROUNDS: usize = 5;

/// Builds both solutions of each problem in a package of their own, as a user's would be.
fn build(package: &Path, problems: &[&str]) {
    let mut manifest = format!(
        "[package]\nname = 'race'\nedition = '2021'\n[workspace]\n\
         [dependencies]\ngridkit.path = '{ROOT}'\nproconio = '0.6'\n"
    );
    for name in problems {
        for (side, folder) in [("kit", "examples"), ("hand", "benches/problems/by_hand")] {
            manifest +=
                &format!("[[bin]]\nname = '{side}_{name}'\npath = '{ROOT}/{folder}/{name}.rs'\n");
        }
    }
    fs::create_dir_all(package).unwrap();
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--quiet", "--target-dir", "target"]).current_dir(package);
    assert!(cargo.status().unwrap().success(), "the solutions do not build");
}

/// The program's lines of output, and the milliseconds that it took.
fn run(program: &Path, input: &Path) -> (Vec<String>, f64) {
    let mut command = Command::new(program);
    command.stdin(File::open(input).unwrap()).stdout(Stdio::piped());
    let (start, mut child) = (Instant::now(), command.spawn().unwrap());
    let text = io::read_to_string(child.stdout.take().unwrap()).unwrap();
    let time = processor_time(child.id()).unwrap_or(start.elapsed()).as_secs_f64() * 1e3;
    assert!(child.wait().unwrap().success(), "{} fails", program.display());
    // Many routes are equally short, so one is compared only by the length printed before it.
    let is_route = |line: &str| line.chars().all(|letter| "URDL".contains(letter));
    (text.lines().filter(|line| !is_route(line)).map(str::to_owned).collect(), time)
}

/// On Linux, the time that an ending process has run. Other work disturbs it less than the clock.
fn processor_time(process: u32) -> Option<Duration> {
    let read = |file| fs::read_to_string(format!("/proc/{process}/{file}")).ok();
    // The count lags until the process has stopped.
    while !read("stat")?.contains(") Z ") {
        std::thread::sleep(Duration::from_micros(200));
    }
    let counters = read("schedstat")?;
    counters.split(' ').next()?.parse().ok().filter(|&nanos| nanos > 0).map(Duration::from_nanos)
}

/// Each program's best time. They take turns, so that noise falls on both alike.
fn race(programs: &[PathBuf; 2], input: &Path) -> [f64; 2] {
    let mut best = [f64::MAX; 2];
    for _ in 0..ROUNDS {
        let (hand, kit) = (run(&programs[0], input), run(&programs[1], input));
        assert!(hand.0 == kit.0, "the answers to {} differ", input.display());
        best = [best[0].min(hand.1), best[1].min(kit.1)];
    }
    best
}

fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let given = |word: &str| words.iter().any(|given| given == word);
    if !given("--bench") {
        return; // `cargo test --benches` runs this too.
    }
    let mut problems = inputs::PROBLEMS.to_vec();
    if problems.iter().any(|problem| given(problem.0)) {
        problems.retain(|problem| given(problem.0));
    }
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("problems");
    build(&package, &problems.iter().map(|problem| problem.0).collect::<Vec<_>>());

    let families = boards::USUAL.map(|family| family.0).join(" | ");
    println!(
        "| Problem | {families} | Speed-up |\n|---|{}",
        "--:|".repeat(boards::USUAL.len() + 1)
    );
    let (mut means, input) = (Vec::new(), package.join("case.in"));
    for (name, make) in problems {
        let programs =
            ["hand", "kit"].map(|side| package.join(format!("target/release/{side}_{name}")));
        let times = boards::USUAL.map(|(_, family)| {
            fs::write(&input, make(&mut fastrand::Rng::with_seed(1), family)).unwrap();
            race(&programs, &input)
        });
        let mean = geometric_mean(&times.map(|[hand, kit]| hand / kit));
        let cells = times.map(|[hand, kit]| format!("{hand:.1} / {kit:.1}")).join(" | ");
        println!("| {name} | {cells} | {mean:.1}x |");
        means.push(mean);
    }
    println!(
        "\nGeometric mean: {:.2}x. Times are hand-written / gridkit, in ms.",
        geometric_mean(&means)
    );
}
