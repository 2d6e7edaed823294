//! AtCoder ABC170 F, slides with a limit: the fewest strokes across a pond, each of up to K cells.
//! <https://atcoder.jp/contests/abc170/tasks/abc170_f>

use gridkit::{grid, input, pos, Moves, ORTHOGONAL};

fn main() {
    input! { h: usize, w: usize, reach: usize, start: with pos!(), goal: with pos!() }
    input! { pond: with grid!(h, w) }
    let skater = Moves::new(&pond, |&cell| cell == b'.').slide(ORTHOGONAL, reach, 1);
    println!("{}", skater.distance([start], goal).map_or(-1, i64::from));
}
