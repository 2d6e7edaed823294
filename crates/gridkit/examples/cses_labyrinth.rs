//! CSES Labyrinth, the route: spell out a shortest way from A to B.
//! <https://cses.fi/problemset/task/1193>

use gridkit::{grid, stdin, Maze, Step, ORTHOGONAL};
use proconio::input;

fn main() {
    input! { from stdin!(), map: with grid!() }
    let maze = Maze::unit(&map, ORTHOGONAL, |&cell| cell != b'#');
    match maze.path(map.find(b'A'), map.find(b'B').expect("the map has a B")) {
        Some(route) => println!("YES\n{}\n{}", route.len() - 1, Step::spell(&route)),
        None => println!("NO"),
    }
}
