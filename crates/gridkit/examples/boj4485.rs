//! Baekjoon 4485, weights: cross each cave for the least loss.
//! <https://www.acmicpc.net/problem/4485>

use gridkit::{Grid, GridError, Maze, Pos, ORTHOGONAL};
use proconio::input;

fn main() -> Result<(), GridError> {
    for problem in 1.. {
        input! { side: usize, cave: [[u8; side]; side] }
        if side == 0 {
            break;
        }
        let cave = Grid::from_rows(cave)?;
        let maze = Maze::new(&cave, ORTHOGONAL, |&loss| Some(loss));
        let onward = maze.distance([Pos::ORIGIN], cave.shape().last());
        // A source is free, but this problem charges for the first cell too.
        let loss = u32::from(cave[Pos::ORIGIN]) + onward.expect("a cave has no walls");
        println!("Problem {problem}: {loss}");
    }
    Ok(())
}
