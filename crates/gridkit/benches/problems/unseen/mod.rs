//! Problems that were drawn after gridkit's API was fixed, with inputs of each judge's largest size.
//!
//! Each has a plain solution in `by_hand/NAME.rs` and gridkit's in `with_gridkit/NAME.rs`, as in
//! `first_draw`. Once gridkit has been tuned on them, they move out and a new draw takes their place.

mod advent;

use crate::text::{board, map, numbers, table, with_ends};
use crate::Problem;
use fastrand::Rng;

const BOARDS: &[&str] = &["open", "25% walls", "labyrinth"];

pub const PROBLEMS: [Problem; 14] = [
    Problem("abc183_e", &["open", "25% walls"], |rng, kind| {
        format!("2000 2000\n{}", map(&board(rng, kind, 2000), ".#"))
    }),
    Problem("abc325_c", &["10% sensors", "40% sensors", "90% sensors"], |rng, kind| {
        format!("1000 1000\n{}", speckled(rng, 1000, percent(kind), ".#"))
    }),
    Problem("abc387_d", &["open", "25% walls"], |rng, kind| {
        format!("1000 1000\n{}", with_ends(map(&board(rng, kind, 1000), ".#"), "SG"))
    }),
    Problem("abc400_d", BOARDS, |rng, kind| {
        format!("999 999\n{}1 1 999 999\n", map(&board(rng, kind, 999), ".#"))
    }),
    Problem("aoc2020_11", &["random"], |rng, _| advent::waiting_area(rng)),
    Problem("aoc2021_15", &["random"], |rng, _| {
        numbers(100, |_, _| rng.u32(1..=9)).replace(' ', "")
    }),
    Problem("aoc2024_06", &["long route"], |rng, _| advent::guarded_lab(rng)),
    Problem("boj14500", &["random"], |rng, _| {
        format!("500 500\n{}", numbers(500, |_, _| rng.u32(1..=1000)))
    }),
    Problem("boj16946", BOARDS, |rng, kind| {
        format!("999 999\n{}", map(&board(rng, kind, 999), "01"))
    }),
    Problem("boj17142", &["open", "25% walls"], |rng, kind| {
        let rows = board(rng, kind, 50);
        let viruses = rng.choose_multiple(0..2500, 10);
        let virus = |row, col| viruses.contains(&(row * 50 + col));
        let cell = |row: usize, col: usize| {
            if virus(row, col) {
                2
            } else {
                u32::from(rows[row][col] == 0)
            }
        };
        format!("50 5\n{}", numbers(50, cell))
    }),
    Problem("boj17143", &["full"], |rng, _| {
        let mut sizes: Vec<u32> = (1..=10_000).collect();
        rng.shuffle(&mut sizes);
        let shark = |(cell, size): (u32, u32)| {
            vec![cell / 100 + 1, cell % 100 + 1, rng.u32(..=1000), rng.u32(1..=4), size]
        };
        format!("100 100 10000\n{}", table(&(0..).zip(sizes).map(shark).collect::<Vec<_>>()))
    }),
    Problem("boj2169", &["random"], |rng, _| {
        let row = |_| (0..1000).map(|_| rng.i32(-100..=100)).collect();
        format!("1000 1000\n{}", table(&(0..1000).map(row).collect::<Vec<_>>()))
    }),
    Problem("boj2447", &["largest"], |_, _| "2187\n".to_owned()),
    Problem("boj25682", &["K = 8", "K = 1000"], |rng, kind| {
        format!("2000 2000 {}\n{}", kind.trim_start_matches("K = "), speckled(rng, 2000, 50, "WB"))
    }),
];

/// The percentage that the name of a kind starts with.
fn percent(kind: &str) -> u8 {
    kind.split('%').next().unwrap().parse().unwrap()
}

/// A square map in which each cell has the second of two `symbols` with a chance of `percent`.
fn speckled(rng: &mut Rng, side: usize, percent: u8, symbols: &str) -> String {
    let row = |_| (0..side).map(|_| u8::from(rng.u8(..100) >= percent)).collect();
    map(&(0..side).map(row).collect(), symbols)
}
