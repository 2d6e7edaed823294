//! Baekjoon 14940, a field: print each cell's distance, with 0 for a wall and -1 for no way.

use gridkit::{Maze, ORTHOGONAL, grid, input};

fn main() {
    input! { map: with grid!(i8) }
    let mut field = map.map(|&cell| -i32::from(cell));
    Maze::unit(&map, ORTHOGONAL, |&cell| cell != 0)
        .explore(map.find(2), |pos, steps| field[pos] = steps as i32);
    field.print();
}
