//! AtCoder ABC176 D, two kinds of move: walk for free, and cast as few jumping spells as possible.
//! <https://atcoder.jp/contests/abc176/tasks/abc176_d>

use gridkit::{grid, input, pos, Moves, Step, ORTHOGONAL};

fn main() {
    input! { h: usize, w: usize, start: with pos!(), goal: with pos!(), map: with grid!(h, w) }
    let wizard =
        Moves::new(&map, |&cell| cell == b'.').step(ORTHOGONAL, 0).step(&Step::square(2), 1);
    println!("{}", wizard.distance([start], goal).map_or(-1, i64::from));
}
