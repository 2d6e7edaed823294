//! CSES Labyrinth, the route: spell out a shortest way from A to B.
//! <https://cses.fi/problemset/task/1193>

use gridkit::{Grid, GridError, Maze, Step, ORTHOGONAL};
use proconio::{input, marker::Bytes};

fn main() -> Result<(), GridError> {
    input! { rows: usize, _cols: usize, map: [Bytes; rows] }
    let map = Grid::from_rows(map)?;
    let maze = Maze::new(&map, ORTHOGONAL, |&cell| (cell != b'#').then_some(1));
    let goal = map.find_all(b'B').next().expect("the map has a B");
    let Some(route) = maze.path(map.find_all(b'A'), goal) else {
        println!("NO");
        return Ok(());
    };
    let letter = |step| match step {
        Step::UP => 'U',
        Step::RIGHT => 'R',
        Step::DOWN => 'D',
        _ => 'L',
    };
    let moves: String = route.windows(2).map(|pair| letter(pair[1] - pair[0])).collect();
    println!("YES\n{}\n{moves}", moves.len());
    Ok(())
}
