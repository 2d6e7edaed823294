//! CSES Labyrinth, the route: spell out a shortest way from A to B.
//! <https://cses.fi/problemset/task/1193>

use gridkit::{grid, input, Maze, Step, ORTHOGONAL};

fn main() {
    input! { map: with grid!() }
    let maze = Maze::unit(&map, ORTHOGONAL, |&cell| cell != b'#');
    match maze.path(map.find(b'A'), map.find(b'B').expect("the map has a B")) {
        Some(route) => println!("YES\n{}\n{}", route.len() - 1, Step::spell(&route)),
        None => println!("NO"),
    }
}
