//! CSES Monsters, a race: spell out a way to the border that no monster can cut.
//! <https://cses.fi/problemset/task/1194>

use gridkit::{grid, input, Maze, Step, ORTHOGONAL};

fn main() {
    input! { map: with grid!() }
    let maze = Maze::unit(&map, ORTHOGONAL, |&cell| cell != b'#');
    match maze.race_path(map.find(b'A'), map.find_all(b'M'), map.border()) {
        Some(route) => println!("YES\n{}\n{}", route.len() - 1, Step::spell(&route)),
        None => println!("NO"),
    }
}
