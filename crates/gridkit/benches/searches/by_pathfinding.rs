//! The same searches with the `pathfinding` crate, on a grid of its own kind of nodes.

use crate::boards::Rows;
use crate::{Rule, BUDGET, TURN};
use pathfinding::prelude::{bfs, bfs_reach, dijkstra, dijkstra_all};

type Node = (u32, u32);

const STEPS: [(i32, i32); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

fn goal(rows: &Rows) -> Node {
    (rows.len() as u32 - 1, rows[0].len() as u32 - 1)
}

fn step(rows: &Rows, (row, col): Node, (down, right): (i32, i32)) -> Option<(Node, u8)> {
    let (row, col) = (row.wrapping_add_signed(down), col.wrapping_add_signed(right));
    Some(((row, col), *rows.get(row as usize)?.get(col as usize)?))
}

fn around(rows: &Rows, node: Node) -> impl Iterator<Item = (Node, u8)> + '_ {
    STEPS.iter().filter_map(move |&by| step(rows, node, by))
}

fn moves<'a>(
    rows: &'a Rows,
    node: Node,
    rule: impl Rule + 'a,
) -> impl Iterator<Item = (Node, u32)> + 'a {
    around(rows, node).filter_map(move |(next, cell)| Some((next, rule(&cell)?.into())))
}

pub fn distance(rows: &Rows, rule: impl Rule) -> Option<u64> {
    let (goal, successors) =
        (goal(rows), |&node: &Node| moves(rows, node, rule).map(|(next, _)| next));
    Some(bfs(&(0, 0), successors, |&node| node == goal)?.len() as u64 - 1)
}

pub fn field(rows: &Rows, rule: impl Rule) -> Option<u64> {
    let field = dijkstra_all(&(0, 0), |&node| moves(rows, node, rule));
    Some(field.get(&goal(rows))?.1.into())
}

pub fn weighted(rows: &Rows, rule: impl Rule) -> Option<u64> {
    let goal = goal(rows);
    let found = dijkstra(&(0, 0), |&node| moves(rows, node, rule), |&node| node == goal);
    Some(found?.1.into())
}

pub fn budget(rows: &Rows) -> Option<u64> {
    let successors = |&(node, broken): &(Node, u8)| {
        let states =
            around(rows, node).map(move |(next, cell)| (next, broken + u8::from(cell == 0)));
        states.filter(|&(_, broken)| usize::from(broken) <= BUDGET)
    };
    let goal = goal(rows);
    Some(bfs(&((0, 0), 0), successors, |state| state.0 == goal)?.len() as u64 - 1)
}

pub fn facing(rows: &Rows, rule: impl Rule) -> Option<u64> {
    let successors = |&(node, facing): &(Node, u8)| {
        let turns = [1, 3].map(|turn| ((node, (facing + turn) % 4), TURN));
        let ahead = step(rows, node, STEPS[usize::from(facing)]);
        let ahead = ahead.and_then(|(next, cell)| Some(((next, facing), rule(&cell)?.into())));
        ahead.into_iter().chain(turns)
    };
    let goal = goal(rows);
    Some(dijkstra(&((0, 0), 0), successors, |state| state.0 == goal)?.1.into())
}

pub fn components(rows: &Rows) -> Option<u64> {
    let (mut labels, mut count) = (vec![vec![0; rows[0].len()]; rows.len()], 0);
    for (row, line) in rows.iter().enumerate() {
        for (col, &first) in line.iter().enumerate() {
            if labels[row][col] == 0 {
                count += 1;
                let alike =
                    move |(next, cell): (Node, u8)| ((cell == 0) == (first == 0)).then_some(next);
                let region = bfs_reach((row as u32, col as u32), |&node| {
                    around(rows, node).filter_map(alike)
                });
                region.for_each(|(row, col)| labels[row as usize][col as usize] = count);
            }
        }
    }
    Some(u64::from(count as u32))
}
