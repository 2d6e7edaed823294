//! Baekjoon 7562, other steps: the fewest moves of a knight.

use gridkit::{Grid, KNIGHT, Maze, input, pos};

fn main() {
    input! { cases: usize }
    for _ in 0..cases {
        input! { n: usize, start: with pos!(0), goal: with pos!(0) }
        let board = Maze::unit(&Grid::filled((n, n), ()), KNIGHT, |_| true);
        println!("{}", board.distance([start], goal).unwrap());
    }
}
