//! Baekjoon 14442, a budget: cross the map, breaking at most K walls.
//! <https://www.acmicpc.net/problem/14442>

use gridkit::{grid, input, Moves, Pos, ORTHOGONAL};

fn main() {
    input! { h: usize, w: usize, budget: usize, map: with grid!(h, w) }
    let digger = Moves::new(&map, |&cell| cell == b'0').step(ORTHOGONAL, 0).smash(ORTHOGONAL, 1);
    match digger.fewest([Pos::ORIGIN], map.last(), budget) {
        Some(moves) => println!("{}", moves + 1),
        None => println!("-1"),
    }
}
