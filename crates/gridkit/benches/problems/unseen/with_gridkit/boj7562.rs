//! Baekjoon 7562, other steps: the fewest moves of a knight.

use gridkit::{pos, Grid, Maze, Shape, KNIGHT};
use proconio::input;

fn main() {
    input! { cases: usize }
    for _ in 0..cases {
        input! { n: usize, start: with pos!(0), goal: with pos!(0) }
        let board = Maze::unit(&Grid::filled(Shape::new(n, n), ()), KNIGHT, |_| true);
        println!("{}", board.distance([start], goal).unwrap());
    }
}
