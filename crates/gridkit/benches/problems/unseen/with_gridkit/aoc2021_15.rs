use gridkit::{grid, input, Grid, Maze, Pos, ORTHOGONAL};

fn main() {
    input! { tile: with grid!(..) }
    let n = tile.height();
    let cave = Grid::from_fn((5 * n, 5 * n), |pos| {
        let (row, col) = pos.indices();
        (tile[tile.wrap(pos)] - b'1' + (row / n + col / n) as u8) % 9 + 1
    });
    let maze = Maze::new(&cave, ORTHOGONAL, |&risk| Some(risk));
    println!("{}", maze.distance([Pos::ORIGIN], cave.last()).unwrap());
}
