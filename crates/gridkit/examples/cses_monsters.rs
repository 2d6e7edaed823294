//! CSES Monsters, a race: spell out a way to the border that no monster can cut.
//! <https://cses.fi/problemset/task/1194>

use gridkit::{grid, stdin, Maze, Step, ORTHOGONAL};
use proconio::input;

fn main() {
    input! { from stdin!(), map: with grid!() }
    let maze = Maze::unit(&map, ORTHOGONAL, |&cell| cell != b'#');
    match maze.race_path(map.find(b'A'), map.find_all(b'M'), map.border()) {
        Some(route) => println!("YES\n{}\n{}", route.len() - 1, Step::spell(&route)),
        None => println!("NO"),
    }
}
