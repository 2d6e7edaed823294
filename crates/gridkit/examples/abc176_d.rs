//! AtCoder ABC176 D, two kinds of move: walk for free, and cast as few jumping spells as possible.
//! <https://atcoder.jp/contests/abc176/tasks/abc176_d>

use gridkit::{grid, Moves, Step, ORTHOGONAL};
use proconio::{input, marker::Usize1};

fn main() {
    input! { h: usize, w: usize, start: (Usize1, Usize1), goal: (Usize1, Usize1), map: with grid!(h, w) }
    let wizard =
        Moves::new(&map, |&cell| cell == b'.').step(ORTHOGONAL, 0).step(&Step::square(2), 1);
    println!("{}", wizard.distance([start.into()], goal.into()).map_or(-1, i64::from));
}
