//! Baekjoon 5427, a race: leave each building ahead of the fire.

use gridkit::{Maze, ORTHOGONAL, grid, input};

fn main() {
    input! { cases: usize }
    for _ in 0..cases {
        input! { w: usize, h: usize, map: with grid!(h, w) }
        let maze = Maze::unit(&map, ORTHOGONAL, |&cell| cell != b'#');
        match maze.race(map.find(b'@'), map.find_all(b'*'), map.border()) {
            Some((_, steps)) => println!("{}", steps + 1),
            None => println!("IMPOSSIBLE"),
        }
    }
}
