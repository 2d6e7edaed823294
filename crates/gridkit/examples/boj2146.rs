//! Baekjoon 2146, the nearest source: the shortest bridge between two islands.
//! <https://www.acmicpc.net/problem/2146>

use gridkit::{grid, input, Maze, ORTHOGONAL};

fn main() {
    input! { n: usize, map: with grid!(n, n, u8) }
    let islands = map.islands(ORTHOGONAL, |&cell| cell == 1);
    let nearest = Maze::unit(&map, ORTHOGONAL, |_| true).territories(map.find_all(1));
    // The best bridge crosses a line where the waters of two islands meet.
    let bridges =
        nearest.meetings().filter(|&(from, to, _)| islands.label(from) != islands.label(to));
    println!("{}", bridges.map(|(_, _, length)| length).min().expect("there are two islands"));
}
