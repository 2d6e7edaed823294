//! AtCoder ABC184 E, teleports: the fewest moves, where cells with the same letter are a move apart.
//! <https://atcoder.jp/contests/abc184/tasks/abc184_e>

use gridkit::{grid, input, Maze, ORTHOGONAL};

fn main() {
    input! { map: with grid!() }
    let maze = Maze::unit(&map, ORTHOGONAL, |&cell| cell != b'#')
        .with_portals(&map, |&cell| cell.is_ascii_lowercase().then_some(cell.into()));
    let goal = map.find(b'G').expect("the map has a G");
    println!("{}", maze.distance(map.find(b'S'), goal).map_or(-1, i64::from));
}
