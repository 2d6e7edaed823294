//! Baekjoon 5427, a race: leave each building ahead of the fire.

use gridkit::{grid, stdin, Maze, ORTHOGONAL};
use proconio::input;

fn main() {
    input! { from stdin!(), cases: usize }
    for _ in 0..cases {
        input! { from stdin!(), w: usize, h: usize, map: with grid!(h, w) }
        let maze = Maze::unit(&map, ORTHOGONAL, |&cell| cell != b'#');
        match maze.race(map.find(b'@'), map.find_all(b'*'), map.border()) {
            Some((_, steps)) => println!("{}", steps + 1),
            None => println!("IMPOSSIBLE"),
        }
    }
}
