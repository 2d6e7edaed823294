//! Baekjoon 7569, layers and many sources: the days until every tomato in a stack of boxes is ripe.
//! <https://www.acmicpc.net/problem/7569>

use gridkit::{input, Grid, GridError, Maze, Step};

fn main() -> Result<(), GridError> {
    input! { cols: usize, rows: usize, layers: usize, boxes: [[[i8; cols]; rows]; layers] }
    // Lay the boxes one below another with an empty row between, so a layer is one long step away.
    let gap = || [vec![-1; cols]];
    let stack = Grid::from_rows(boxes.iter().flat_map(|layer| [layer, &gap()[..]].concat()))?;
    let layer = Step::DOWN * (rows + 1);
    let steps = [Step::UP, Step::RIGHT, Step::DOWN, Step::LEFT, layer, -layer];
    let maze = Maze::unit(&stack, &steps, |&tomato| tomato >= 0);
    let days = maze.distances(stack.find_all(1));
    match stack.find_all(0).try_fold(0, |last, pos| Some(days.get(pos)?.max(last))) {
        Some(last) => println!("{last}"),
        None => println!("-1"),
    }
    Ok(())
}
