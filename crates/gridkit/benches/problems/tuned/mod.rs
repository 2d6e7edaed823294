//! Examples that gridkit was tuned on, with inputs of each judge's largest size.

use crate::text::{board, map, rectangles, table, with_ends};
use crate::Problem;
use fastrand::Rng;

const BOARDS: &[&str] = &["open", "25% walls", "labyrinth", "serpentine"];

#[rustfmt::skip]
pub const PROBLEMS: [Problem; 13] = [
    Problem("abc170_f", BOARDS, |rng, kind| format!("999 999 50 1 1 999 999\n{}", map(&board(rng, kind, 999), ".@"))),
    Problem("abc176_d", BOARDS, |rng, kind| format!("999 999 1 1 999 999\n{}", map(&board(rng, kind, 999), ".#"))),
    Problem("abc184_e", BOARDS, teleports),
    Problem("abc213_e", BOARDS, |rng, kind| format!("499 499\n{}", map(&board(rng, kind, 499), ".#"))),
    Problem("abc246_e", BOARDS, |rng, kind| format!("1499 1 1 1499 1499\n{}", map(&board(rng, kind, 1499), ".#"))),
    Problem("abc339_d", BOARDS, |rng, kind| format!("59\n{}", with_ends(map(&board(rng, kind, 59), ".#"), "PP"))),
    Problem("boj11660", BOARDS, |rng, kind| format!("1023 100000\n{}{}", table(&board(rng, kind, 1023)), rectangles(rng, 1023, 100_000))),
    Problem("boj14442", BOARDS, |rng, kind| format!("999 999 10\n{}", map(&board(rng, kind, 999), "01"))),
    Problem("boj3197", BOARDS, |rng, kind| format!("1499 1499\n{}", with_ends(map(&board(rng, kind, 1499), "X."), "LL"))),
    Problem("boj4485", BOARDS, caves),
    Problem("cf1063_b", BOARDS, from_the_centre),
    Problem("cses_grid_paths", BOARDS, |rng, kind| format!("999\n{}", map(&board(rng, kind, 999), ".*"))),
    Problem("cses_labyrinth", BOARDS, |rng, kind| format!("999 999\n{}", with_ends(map(&board(rng, kind, 999), ".#"), "AB"))),
];

fn from_the_centre(rng: &mut Rng, kind: &str) -> String {
    let mut rows = board(rng, kind, 1999);
    rows[1000][1000] = 1;
    format!("1999 1999 1001 1001 900000 900000\n{}", map(&rows, ".*"))
}

/// The pads are in the top quarter, so most of the map is still walked.
fn teleports(rng: &mut Rng, kind: &str) -> String {
    let mut map = map(&board(rng, kind, 1999), ".#").into_bytes();
    for _ in 0..100 {
        map[rng.usize(1..500) * 2000 + rng.usize(..1999)] = rng.lowercase() as u8;
    }
    format!("1999 1999\n{}", with_ends(String::from_utf8(map).unwrap(), "SG"))
}

fn caves(rng: &mut Rng, kind: &str) -> String {
    [(); 20].map(|()| format!("125\n{}", table(&board(rng, kind, 125)))).concat() + "0\n"
}
