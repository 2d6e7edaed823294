//! AtCoder ABC383 C, a depth limit: count the cells within D steps of some humidifier.
//! <https://atcoder.jp/contests/abc383/tasks/abc383_c>

use gridkit::{grid, input, Maze, ORTHOGONAL};

fn main() {
    input! { h: usize, w: usize, reach: u32, office: with grid!(h, w) }
    let maze = Maze::unit(&office, ORTHOGONAL, |&cell| cell != b'#');
    println!("{}", maze.within(office.find_all(b'H'), reach).count());
}
