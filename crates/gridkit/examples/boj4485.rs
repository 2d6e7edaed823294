//! Baekjoon 4485, weights: cross each cave for the least loss.
//! <https://www.acmicpc.net/problem/4485>

use gridkit::{grid, input, Maze, Pos, ORTHOGONAL};

fn main() {
    for problem in 1.. {
        input! { n: usize }
        if n == 0 {
            break;
        }
        input! { cave: with grid!(n, n, u8) }
        let maze = Maze::new(&cave, ORTHOGONAL, |&loss| Some(loss));
        let onward = maze.distance([Pos::ORIGIN], cave.last()).expect("a cave has no walls");
        // A source is free, but this problem charges for the first cell too.
        println!("Problem {problem}: {}", u32::from(cave[Pos::ORIGIN]) + onward);
    }
}
