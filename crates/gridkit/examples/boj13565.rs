//! Baekjoon 13565, a flood fill: does a current pass from the top of a fabric to its bottom?
//! <https://www.acmicpc.net/problem/13565>

use gridkit::{grid, input, Maze, ORTHOGONAL};

fn main() {
    input! { fabric: with grid!() }
    let top = fabric.find_all(b'0').take_while(|pos| pos.row == 0);
    let live = Maze::unit(&fabric, ORTHOGONAL, |&cell| cell == b'0').reachable(top);
    let passes = live.members().any(|pos| pos.row == fabric.last().row);
    println!("{}", if passes { "YES" } else { "NO" });
}
