//! Inputs of each judge's largest size, on the same boards that time the searches.

use crate::boards::{Family, Rows};
use fastrand::Rng;

/// Makes a problem's input from a family of boards.
pub type Input = fn(&mut Rng, Family) -> String;

pub const PROBLEMS: [(&str, Input); 13] = [
    ("abc170_f", |rng, board| format!("999 999 50 1 1 999 999\n{}", map(&board(rng, 999), ".@"))),
    ("abc176_d", |rng, board| format!("999 999 1 1 999 999\n{}", map(&board(rng, 999), ".#"))),
    ("abc184_e", teleports),
    ("abc213_e", |rng, board| format!("499 499\n{}", map(&board(rng, 499), ".#"))),
    ("abc246_e", |rng, board| format!("1499 1 1 1499 1499\n{}", map(&board(rng, 1499), ".#"))),
    ("abc339_d", |rng, board| format!("59\n{}", with_ends(map(&board(rng, 59), ".#"), "PP"))),
    ("boj11660", sums),
    ("boj14442", |rng, board| format!("999 999 10\n{}", map(&board(rng, 999), "01"))),
    ("boj3197", |rng, board| {
        format!("1499 1499\n{}", with_ends(map(&board(rng, 1499), "X."), "LL"))
    }),
    ("boj4485", caves),
    ("cf1063_b", |rng, board| {
        format!("1999 1999 1001 1001 900000 900000\n{}", centred(board(rng, 1999)))
    }),
    ("cses_grid_paths", |rng, board| format!("999\n{}", map(&board(rng, 999), ".*"))),
    ("cses_labyrinth", |rng, board| {
        format!("999 999\n{}", with_ends(map(&board(rng, 999), ".#"), "AB"))
    }),
];

/// The board in a problem's own `symbols`: one for an open cell, then one for a wall.
fn map(board: &Rows, symbols: &str) -> String {
    let symbol = |&cell: &u8| char::from(symbols.as_bytes()[usize::from(cell == 0)]);
    board.iter().flat_map(|row| row.iter().map(symbol).chain(['\n'])).collect()
}

/// Puts two `marks` on the first and last cells.
fn with_ends(map: String, marks: &str) -> String {
    format!("{}{}{}\n", &marks[..1], &map[1..map.len() - 2], &marks[1..])
}

fn centred(mut board: Rows) -> String {
    board[1000][1000] = 1;
    map(&board, ".*")
}

fn table(board: &Rows) -> String {
    let line = |row: &Vec<u8>| row.iter().map(u8::to_string).collect::<Vec<_>>().join(" ") + "\n";
    board.iter().map(line).collect()
}

/// The pads are in the top quarter, so most of the map is still walked.
fn teleports(rng: &mut Rng, board: Family) -> String {
    let mut map = map(&board(rng, 1999), ".#").into_bytes();
    for _ in 0..100 {
        map[rng.usize(1..500) * 2000 + rng.usize(..1999)] = rng.lowercase() as u8;
    }
    format!("1999 1999\n{}", with_ends(String::from_utf8(map).unwrap(), "SG"))
}

fn sums(rng: &mut Rng, board: Family) -> String {
    let mut input = format!("1023 100000\n{}", table(&board(rng, 1023)));
    for _ in 0..100_000 {
        let (top, left) = (rng.u32(1..=1023), rng.u32(1..=1023));
        input += &format!("{top} {left} {} {}\n", rng.u32(top..=1023), rng.u32(left..=1023));
    }
    input
}

fn caves(rng: &mut Rng, board: Family) -> String {
    let caves: Vec<_> = (0..20).map(|_| format!("125\n{}", table(&board(rng, 125)))).collect();
    caves.concat() + "0\n"
}
