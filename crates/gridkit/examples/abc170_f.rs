//! AtCoder ABC170 F, slides with a limit: the fewest strokes across a pond, each of up to K cells.
//! <https://atcoder.jp/contests/abc170/tasks/abc170_f>

use gridkit::{grid, Moves, ORTHOGONAL};
use proconio::{input, marker::Usize1};

fn main() {
    input! { h: usize, w: usize, reach: usize, start: (Usize1, Usize1), goal: (Usize1, Usize1) }
    input! { pond: with grid!(h, w) }
    let skater = Moves::new(&pond, |&cell| cell == b'.').slide(ORTHOGONAL, reach, 1);
    println!("{}", skater.distance([start.into()], goal.into()).map_or(-1, i64::from));
}
