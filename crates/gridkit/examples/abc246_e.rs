//! AtCoder ABC246 E, slides: the fewest moves of a bishop among pawns.
//! <https://atcoder.jp/contests/abc246/tasks/abc246_e>

use gridkit::{grid, Moves, DIAGONAL};
use proconio::{input, marker::Usize1};

fn main() {
    input! { n: usize, start: (Usize1, Usize1), goal: (Usize1, Usize1), board: with grid!(n, n) }
    let bishop = Moves::new(&board, |&cell| cell == b'.').slide(DIAGONAL, n, 1);
    println!("{}", bishop.distance([start.into()], goal.into()).map_or(-1, i64::from));
}
