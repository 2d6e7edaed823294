//! Each search as a user of gridkit would write it.

use crate::{Rule, BUDGET, TURN};
use gridkit::{Bfs, Dijkstra, Grid, Maze, Pos, ORTHOGONAL};

pub fn distance(grid: &Grid<u8>, rule: impl Rule) -> Option<u64> {
    let maze = Maze::new(grid, ORTHOGONAL, rule);
    Some(maze.distance([Pos::ORIGIN], grid.shape().last())?.into())
}

pub fn field(grid: &Grid<u8>, rule: impl Rule) -> Option<u64> {
    let field = Maze::new(grid, ORTHOGONAL, rule).distances([Pos::ORIGIN]);
    Some(std::hint::black_box(field).get(grid.shape().last())?.into())
}

pub fn budget(grid: &Grid<u8>) -> Option<u64> {
    let mut bfs = Bfs::new((grid.shape(), BUDGET + 1), [(Pos::ORIGIN, 0)]);
    while let Some(((pos, broken), steps)) = bfs.pop() {
        if pos == grid.shape().last() {
            return Some(steps.into());
        }
        for next in grid.shape().neighbors(pos, ORTHOGONAL) {
            let broken = broken + usize::from(grid[next] == 0);
            if broken <= BUDGET {
                bfs.push((next, broken));
            }
        }
    }
    None
}

pub fn walled_budget(grid: &Grid<u8>) -> Option<u64> {
    let breaks = grid.map(|&cell| u8::from(cell == 0)).walled(u8::MAX);
    let goal = breaks.cell(grid.last());
    let mut bfs = Bfs::new((&breaks, BUDGET + 1), [(breaks.cell(Pos::ORIGIN), 0)]);
    while let Some(((cell, broken), steps)) = bfs.pop() {
        if cell == goal {
            return Some(steps.into());
        }
        for next in breaks.neighbors(cell, ORTHOGONAL) {
            let broken = broken + usize::from(breaks[next]);
            if broken <= BUDGET {
                bfs.push((next, broken));
            }
        }
    }
    None
}

pub fn facing(grid: &Grid<u8>, rule: impl Rule) -> Option<u64> {
    let mut search = Dijkstra::new((grid.shape(), 4), [(Pos::ORIGIN, 0)]);
    while let Some(((pos, facing), distance)) = search.pop() {
        if pos == grid.shape().last() {
            return Some(distance);
        }
        search.push((pos, (facing + 1) % 4), TURN.into());
        search.push((pos, (facing + 3) % 4), TURN.into());
        let ahead = pos + ORTHOGONAL[facing];
        if let Some(cost) = grid.get(ahead).and_then(rule) {
            search.push((ahead, facing), cost.into());
        }
    }
    None
}

pub fn walled_facing(grid: &Grid<u8>, rule: impl Rule) -> Option<u64> {
    let map = grid.walled(0);
    let goal = map.cell(grid.last());
    let mut search = Dijkstra::new((&map, 4), [(map.cell(Pos::ORIGIN), 0)]);
    while let Some(((cell, facing), distance)) = search.pop() {
        if cell == goal {
            return Some(distance);
        }
        search.push((cell, (facing + 1) % 4), TURN.into());
        search.push((cell, (facing + 3) % 4), TURN.into());
        let ahead = map.step(cell, ORTHOGONAL[facing]);
        if let Some(cost) = rule(&map[ahead]) {
            search.push((ahead, facing), cost.into());
        }
    }
    None
}

pub fn components(grid: &Grid<u8>) -> Option<u64> {
    let regions = grid.components(ORTHOGONAL, |&a, &b| (a == 0) == (b == 0));
    Some(std::hint::black_box(regions).groups().len() as u64)
}
