//! The first draw of unseen problems, which gridkit has since been tuned on.

use crate::text::{board, map, numbers, rectangles, table, with_ends};
use crate::Problem;
use fastrand::Rng;

const BOARDS: &[&str] = &["open", "25% walls", "labyrinth"];

pub const PROBLEMS: [Problem; 14] = [
    Problem("boj12100", &["full", "sparse"], |rng, kind| {
        let percent = if kind == "full" { 100 } else { 30 };
        format!("20\n{}", numbers(20, |_, _| u32::from(rng.u8(..100) < percent) << rng.u32(1..=10)))
    }),
    Problem("boj14502", &["open", "25% walls"], |rng, kind| {
        let walls = if kind == "open" { 0 } else { 25 };
        let virus = |row, col| [(1, 2), (6, 5)].contains(&(row, col));
        let cell = |row, col| if virus(row, col) { 2 } else { u32::from(rng.u8(..100) < walls) };
        format!("8 8\n{}", numbers(8, cell))
    }),
    Problem("boj14940", BOARDS, |rng, kind| {
        let rows = board(rng, kind, 999);
        let cell =
            |row: usize, col: usize| u32::from(rows[row][col] != 0) + u32::from(row + col == 0);
        format!("999 999\n{}", numbers(999, cell))
    }),
    Problem("boj16926", &["random"], |rng, _| {
        format!("300 300 1000\n{}", numbers(300, |_, _| rng.u32(1..=100_000_000)))
    }),
    Problem("boj16933", BOARDS, |rng, kind| {
        format!("999 999 10\n{}", map(&board(rng, kind, 999), "01"))
    }),
    Problem("boj1937", &["random", "slope"], |rng, kind| {
        let (rise, noise) = if kind == "slope" { (100, 150) } else { (0, 1_000_000) };
        format!("500\n{}", numbers(500, |row, col| (row + col) as u32 * rise + rng.u32(1..=noise)))
    }),
    Problem("boj1987", &["diagonals"], |_, _| {
        let line = |row: u8| (row..row + 20).map(|sum| char::from(b'A' + sum % 21)).chain(['\n']);
        format!("20 20\n{}", (0..20).flat_map(line).collect::<String>())
    }),
    Problem("boj20056", &["full"], |rng, _| {
        let mut ball = |cell: u32| {
            vec![cell / 50 + 1, cell % 50 + 1, rng.u32(1..=1000), rng.u32(1..=1000), rng.u32(..8)]
        };
        format!("50 2500 1000\n{}", table(&(0..2500).map(&mut ball).collect::<Vec<_>>()))
    }),
    Problem("boj2206", BOARDS, |rng, kind| {
        format!("999 999\n{}", map(&board(rng, kind, 999), "01"))
    }),
    Problem("boj2468", &["random", "slope"], |rng, kind| {
        let (rise, noise) = if kind == "slope" { (2, 20) } else { (0, 100) };
        format!(
            "100\n{}",
            numbers(100, |row, col| (row + col) as u32 * rise / 5 + rng.u32(1..=noise))
        )
    }),
    Problem("boj5427", BOARDS, |rng, kind| {
        format!("3\n{}", [(); 3].map(|()| fire(rng, kind)).concat())
    }),
    Problem("boj7562", &["random"], |rng, _| {
        let mut case =
            |_| vec![300, rng.u32(..300), rng.u32(..300), rng.u32(..300), rng.u32(..300)];
        format!("30\n{}", table(&(0..30).map(&mut case).collect::<Vec<_>>()))
    }),
    Problem("cses_forest", &["25% walls"], |rng, kind| {
        let forest = map(&board(rng, kind, 999), ".*");
        format!("999 200000\n{forest}{}", rectangles(rng, 999, 200_000))
    }),
    Problem("typical90_043", BOARDS, |rng, kind| {
        format!("999 999 1 1 999 999\n{}", map(&board(rng, kind, 999), ".#"))
    }),
];

/// A walled building with a fire in one corner, a way out in the other, and a runner between.
fn fire(rng: &mut Rng, kind: &str) -> String {
    let mut rows = board(rng, kind, 997);
    rows[498][498] = 1;
    let mut inside = with_ends(map(&rows, ".#"), "*.");
    inside.replace_range(498 * 999..498 * 999 + 1, "@");
    let (wall, lines) = ("#".repeat(997), inside.lines().collect::<Vec<_>>().join("#\n#"));
    format!("999 999\n##{wall}\n#{lines}#\n{wall}.#\n")
}
