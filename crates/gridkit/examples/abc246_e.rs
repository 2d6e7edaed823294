//! AtCoder ABC246 E, slides: the fewest moves of a bishop among pawns.
//! <https://atcoder.jp/contests/abc246/tasks/abc246_e>

use gridkit::{grid, input, pos, Moves, DIAGONAL};

fn main() {
    input! { n: usize, start: with pos!(), goal: with pos!(), board: with grid!(n, n) }
    let bishop = Moves::new(&board, |&cell| cell == b'.').slide(DIAGONAL, n, 1);
    println!("{}", bishop.distance([start], goal).map_or(-1, i64::from));
}
