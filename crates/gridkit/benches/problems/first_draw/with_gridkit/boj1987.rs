//! Baekjoon 1987, backtracking: the longest walk that meets no letter twice.

use gridkit::{Cell, ORTHOGONAL, Pos, Walled, grid, input};

fn longest(letters: &Walled<u32>, cell: Cell, used: u32) -> u32 {
    let (used, mut best) = (used | letters[cell], 0);
    for next in letters.neighbors(cell, ORTHOGONAL) {
        if used & letters[next] == 0 {
            best = best.max(longest(letters, next, used));
        }
    }
    best + 1
}

fn main() {
    input! { board: with grid!() }
    let letters = board.map(|letter| 1 << (letter - b'A')).walled(u32::MAX);
    println!("{}", longest(&letters, letters.cell(Pos::ORIGIN), 0));
}
