//! Baekjoon 14502, many small searches: the most cells that three new walls keep from a virus.

use gridkit::{Maze, ORTHOGONAL, grid, input};

fn main() {
    input! { lab: with grid!(u8) }
    let (empty, mut best) = (Vec::from_iter(lab.find_all(0)), 0);
    let mut maze = Maze::unit(&lab, ORTHOGONAL, |&cell| cell != 1);
    let unwalled = lab.area() - lab.count(1) - 3;
    for p in 0..empty.len() {
        for q in 0..p {
            for r in 0..q {
                for wall in [p, q, r] {
                    maze.set_open(empty[wall], false);
                }
                best = best.max(unwalled - maze.reachable(lab.find_all(2)).count());
                for wall in [p, q, r] {
                    maze.set_open(empty[wall], true);
                }
            }
        }
    }
    println!("{best}");
}
