//! Races gridkit's solutions against plain ones, as whole processes from input to output, and
//! checks that they agree.
//!
//! `cargo bench -p gridkit --bench problems -- [unseen | first_draw | tuned | PROBLEM]...`

#[allow(dead_code)] // The boards that only the searches use.
#[path = "../boards/mod.rs"]
mod boards;
mod first_draw;
mod length;
mod text;
mod tuned;
mod unseen;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const ROUNDS: usize = 9;

/// A name, the kinds of input, and a function that makes one of each kind.
#[derive(Clone, Copy)]
struct Problem(&'static str, &'static [&'static str], fn(&mut fastrand::Rng, &str) -> String);

/// A name, the folder of gridkit's solutions, and the problems.
struct Set(&'static str, &'static str, &'static [Problem]);

const SETS: [Set; 3] = [
    Set("unseen", "benches/problems/unseen/with_gridkit", &unseen::PROBLEMS),
    Set("first_draw", "benches/problems/first_draw/with_gridkit", &first_draw::PROBLEMS),
    Set("tuned", "examples", &tuned::PROBLEMS),
];

impl Set {
    /// The plain solution of a problem, and then gridkit's.
    fn sources(&self, name: &str) -> [String; 2] {
        let by_hand = format!("benches/problems/{}/by_hand", self.0);
        [&by_hand, self.1].map(|folder| format!("{ROOT}/{folder}/{name}.rs"))
    }
}

const SIDES: [&str; 2] = ["hand", "kit"];

/// Builds both solutions of each problem in a package of their own, as a user's would be.
fn build(package: &Path, set: &Set, problems: &[Problem]) {
    let mut manifest = format!(
        "[package]\nname = 'race'\nedition = '2021'\n[workspace]\n\
         [dependencies]\ngridkit.path = '{ROOT}'\nproconio = '0.6'\n"
    );
    for Problem(name, ..) in problems {
        for (side, source) in SIDES.iter().zip(set.sources(name)) {
            manifest += &format!("[[bin]]\nname = '{side}_{name}'\npath = '{source}'\n");
        }
    }
    fs::create_dir_all(package).unwrap();
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--quiet", "--target-dir", "target"]).current_dir(package);
    assert!(cargo.status().unwrap().success(), "the solutions do not build");
}

/// The program's words of output, and the milliseconds that it took.
fn run(program: &Path, input: &Path) -> (Vec<String>, f64) {
    let mut command = Command::new(program);
    command.stdin(File::open(input).unwrap()).stdout(Stdio::piped());
    let (start, mut child) = (Instant::now(), command.spawn().unwrap());
    let text = io::read_to_string(child.stdout.take().unwrap()).unwrap();
    let time = processor_time(child.id()).unwrap_or(start.elapsed()).as_secs_f64() * 1e3;
    assert!(child.wait().unwrap().success(), "{} fails", program.display());
    // Many routes are equally short, so one is compared only by the length printed before it.
    let is_route = |word: &str| word.chars().all(|letter| "URDL".contains(letter));
    (text.split_whitespace().filter(|word| !is_route(word)).map(str::to_owned).collect(), time)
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

fn report(set: &Set, problems: &[Problem]) {
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("problems");
    build(&package, set, problems);
    println!("\n| Problem | Plain / gridkit, in ms | Speed-up | Length |\n|---|---|--:|--:|");
    let (mut speed_ups, mut lengths, input) = (Vec::new(), Vec::new(), package.join("case.in"));
    for Problem(name, kinds, make) in problems {
        let programs = SIDES.map(|side| package.join(format!("target/release/{side}_{name}")));
        let (mut ratios, mut times) = (Vec::new(), Vec::new());
        for kind in *kinds {
            fs::write(&input, make(&mut fastrand::Rng::with_seed(1), kind)).unwrap();
            let [hand, kit] = race(&programs, &input);
            ratios.push(hand / kit);
            times.push(format!("{kind} {hand:.1} / {kit:.1}"));
        }
        let [hand, kit] =
            set.sources(name).map(|path| length::of(&fs::read_to_string(path).unwrap()));
        let (speed_up, length) = (geometric_mean(&ratios), kit as f64 / hand as f64);
        println!("| {name} | {} | {speed_up:.2}x | {length:.2} |", times.join("; "));
        speed_ups.push(speed_up);
        lengths.push(length);
    }
    let [speed_up, length] = [speed_ups, lengths].map(|values| geometric_mean(&values));
    println!("| **Geometric mean, {}** | | **{speed_up:.2}x** | **{length:.2}** |", set.0);
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let given = |word: &str| words.iter().any(|given| given == word);
    if !given("--bench") {
        return; // `cargo test --benches` runs this too.
    }
    for set in &SETS {
        let mut problems = set.2.to_vec();
        problems.retain(|problem| words.len() == 1 || given(set.0) || given(problem.0));
        if !problems.is_empty() {
            report(set, &problems);
        }
    }
}
