//! Baekjoon 2146, the nearest source: the shortest bridge between two islands.
//! <https://www.acmicpc.net/problem/2146>

use gridkit::{grid, Maze, Step, ORTHOGONAL};
use proconio::input;

fn main() {
    input! { n: usize, map: with grid!(n, n, u8) }
    let islands = map.islands(ORTHOGONAL, |&cell| cell == 1);
    let nearest = Maze::unit(&map, ORTHOGONAL, |_| true).territories(map.find_all(1));
    // The best bridge crosses a line where the waters of two islands meet.
    let bridges = map.pairs(&[Step::RIGHT, Step::DOWN]).filter_map(|(here, there)| {
        let ((from, out), (to, back)) = nearest.get(here).zip(nearest.get(there))?;
        (islands.label(from) != islands.label(to)).then_some(out + back)
    });
    println!("{}", bridges.min().expect("there are two islands"));
}
