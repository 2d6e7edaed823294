//! AtCoder Typical 90, 043, slides: the fewest turns on a way through a maze.

use gridkit::{Moves, ORTHOGONAL, grid, input, pos};

fn main() {
    input! { h: usize, w: usize, start: with pos!(), goal: with pos!(), map: with grid!(h, w) }
    let rook = Moves::new(&map, |&cell| cell == b'.').slide(ORTHOGONAL, usize::MAX, 1);
    println!("{}", rook.distance([start], goal).unwrap() - 1);
}
