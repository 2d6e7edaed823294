//! Times each search from corner to corner, set-up included, beside a tuned hand-written one and
//! the `pathfinding` crate, and checks that all three agree.
//!
//! `cargo bench -p gridkit --bench searches -- [SEARCH...] [SIDE...] [--no-pathfinding]`

#[path = "../boards/mod.rs"]
mod boards;
mod by_gridkit;
mod by_hand;
mod by_pathfinding;

use boards::Rows;
use gridkit::Grid;
use std::hint::black_box;
use std::time::{Duration, Instant};

/// The walls that the `budget` search may break.
const BUDGET: usize = 3;
/// What a quarter turn costs in the `facing` search.
const TURN: u32 = 5;
/// The least side of a board that counts as large.
const LARGE: usize = 500;

/// What a cell costs to enter.
trait Rule: Fn(&u8) -> Option<u8> + Copy {}
impl<F: Fn(&u8) -> Option<u8> + Copy> Rule for F {}

fn unit(&cell: &u8) -> Option<u8> {
    (cell != 0).then_some(1)
}

fn zero_one(&cell: &u8) -> Option<u8> {
    (cell != 0).then_some(cell % 2)
}

fn weight(&cell: &u8) -> Option<u8> {
    (cell != 0).then_some(cell)
}

type Solver<Input> = fn(&Input) -> Option<u64>;

/// A name, then gridkit's way, the hand-written way and `pathfinding`'s.
struct Search(&'static str, Solver<Grid<u8>>, Solver<Rows>, Solver<Rows>);

#[rustfmt::skip]
const SEARCHES: [Search; 9] = [
    Search("distance", |g| by_gridkit::distance(g, unit), |r| by_hand::distance(r, unit), |r| by_pathfinding::distance(r, unit)),
    Search("field", |g| by_gridkit::field(g, unit), |r| by_hand::field(r, unit), |r| by_pathfinding::field(r, unit)),
    Search("zero-one", |g| by_gridkit::distance(g, zero_one), |r| by_hand::zero_one(r, zero_one), |r| by_pathfinding::weighted(r, zero_one)),
    Search("weighted", |g| by_gridkit::distance(g, weight), |r| by_hand::weighted(r, weight), |r| by_pathfinding::weighted(r, weight)),
    Search("budget", by_gridkit::budget, by_hand::budget, by_pathfinding::budget),
    Search("walled-budget", by_gridkit::walled_budget, by_hand::budget, by_pathfinding::budget),
    Search("facing", |g| by_gridkit::facing(g, weight), |r| by_hand::facing(r, weight), |r| by_pathfinding::facing(r, weight)),
    Search("walled-facing", |g| by_gridkit::walled_facing(g, weight), |r| by_hand::facing(r, weight), |r| by_pathfinding::facing(r, weight)),
    Search("components", by_gridkit::components, by_hand::components, by_pathfinding::components),
];

/// On Linux, the time that this thread has run. Other work disturbs it less than the clock.
fn processor_time() -> Option<Duration> {
    std::thread::yield_now(); // Brings the count up to date.
    let counters = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    counters.split(' ').next()?.parse().ok().filter(|&nanos| nanos > 0).map(Duration::from_nanos)
}

/// Each contender's best time in seconds. They take turns, so that noise falls on all alike, and
/// a slow one drops out once it has had its share of time.
fn race(contenders: &[&dyn Fn() -> Vec<Option<u64>>]) -> Vec<f64> {
    let expected = contenders[0]();
    let mut times = vec![(Duration::MAX, Duration::ZERO); contenders.len()];
    for _ in 0..200 {
        for (contender, (best, spent)) in contenders.iter().zip(&mut times) {
            if *spent < Duration::from_millis(200) {
                let (clock, before) = (Instant::now(), processor_time());
                let answer = contender();
                let (by_clock, spans) = (clock.elapsed(), processor_time().zip(before));
                let time = spans.map_or(by_clock, |(after, before)| after - before);
                assert_eq!(answer, expected, "the contenders disagree");
                (*best, *spent) = (time.min(*best), *spent + time);
            }
        }
    }
    times.iter().map(|(best, _)| best.as_secs_f64()).collect()
}

fn report(&Search(name, ours, by_hand, hashed): &Search, sides: &[usize], rivals: usize) {
    let headings = ["vs hand-written", "vs pathfinding"][..rivals].join(" | ");
    println!("\n| {name} | side | gridkit, ms | {headings} |");
    println!("|---|--:|--:|{}", "--:|".repeat(rivals));
    let cells = |ratios: &[f64]| {
        ratios.iter().fold(String::new(), |row, ratio| format!("{row} {ratio:.2}x |"))
    };
    for (families, label) in [(&boards::USUAL[..], "usual"), (&boards::AWKWARD, "awkward")] {
        let (mut logs, mut large) = (vec![0.0; rivals], 0.0);
        for (side, (family, make)) in
            sides.iter().flat_map(|&side| families.iter().map(move |family| (side, family)))
        {
            let rng = &mut fastrand::Rng::with_seed(side as u64);
            // Several boards, or the branch predictor would learn a small one by heart.
            let boards: Vec<Rows> =
                (0..(3_500_000 / side.pow(2)).clamp(1, 100)).map(|_| make(rng, side)).collect();
            let grids: Vec<_> =
                boards.iter().map(|rows| Grid::from_rows(rows.clone()).unwrap()).collect();
            let contenders: [&dyn Fn() -> _; 3] = [
                &|| black_box(&grids).iter().map(ours).collect(),
                &|| black_box(&boards).iter().map(by_hand).collect(),
                &|| black_box(&boards).iter().map(hashed).collect(),
            ];
            let times = race(&contenders[..=rivals]);
            let ratios: Vec<f64> = times[1..].iter().map(|time| time / times[0]).collect();
            println!(
                "| {family} | {side} | {:.4} |{}",
                times[0] * 1e3 / boards.len() as f64,
                cells(&ratios)
            );
            if side >= LARGE {
                logs.iter_mut().zip(ratios).for_each(|(sum, ratio)| *sum += ratio.ln());
                large += 1.0;
            }
        }
        if large > 0.0 {
            let means: Vec<f64> = logs.iter().map(|sum| (sum / large).exp()).collect();
            println!("| **geometric mean, large {label} boards** | | |{}", cells(&means));
        }
    }
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let given = |word: &str| words.iter().any(|given| given == word);
    let mut sides: Vec<usize> = words
        .iter()
        .filter_map(|word| word.parse().ok())
        .map(|side: usize| side.max(9) | 1)
        .collect();
    if sides.is_empty() {
        // `cargo test --benches` runs this unoptimised, and without `--bench`.
        sides = if given("--bench") { vec![49, 1001, 3001] } else { vec![9] };
    }
    let all = !SEARCHES.iter().any(|search| given(search.0));
    for search in SEARCHES.iter().filter(|search| all || given(search.0)) {
        report(search, &sides, if given("--no-pathfinding") { 1 } else { 2 });
    }
}
