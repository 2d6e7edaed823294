//! Baekjoon 2206, a budget: cross the map, breaking at most one wall.

use gridkit::{Moves, ORTHOGONAL, Pos, grid, input};

fn main() {
    input! { map: with grid!() }
    let digger = Moves::new(&map, |&cell| cell == b'0').step(ORTHOGONAL, 0).smash(ORTHOGONAL, 1);
    println!(
        "{}",
        digger.fewest([Pos::ORIGIN], map.last(), 1).map_or(-1, |moves| moves as i32 + 1)
    );
}
