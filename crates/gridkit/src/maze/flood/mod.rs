//! The search behind every query of a maze: `levels`, `zero_one` or `buckets`, as its costs need.
//!
//! Cost belongs to the cell entered, so the first neighbour to claim a cell gives it its final
//! distance: one byte for each cell is all the state there is.

mod buckets;
mod corridor;
mod levels;
mod steps;
mod zero_one;

use super::Maze;
use crate::bits;
use std::mem::take;
use steps::{Cross, Steps};

/// A cell and its distance.
pub type Found = Option<(usize, u32)>;

/// Hears of a cell and its distance, and says whether it is a goal.
pub trait Visit: FnMut(usize, u32) -> bool {}

impl<F: FnMut(usize, u32) -> bool> Visit for F {}

/// A search's buffers, which the next search can reuse.
#[derive(Clone, Debug, Default)]
pub struct Flood {
    /// For each cell: 0 for a wall or once claimed, else 1, or 2 in `zero_one` if it costs nothing.
    free: Vec<u8>,
    queue: Vec<u32>,
}

impl Flood {
    /// Visits each cell that `runners` reach, nearest first and perhaps twice in a row. On meeting
    /// a goal, finishes that distance and returns one. `chasers` claim cells too, and win ties;
    /// there can be none unless every cost is 1.
    pub fn run(
        &mut self,
        maze: &Maze,
        runners: &[u32],
        chasers: &[u32],
        visit: impl Visit,
    ) -> Found {
        let Flood { free, queue } = self;
        bits::unpack(&maze.open, free);
        // Sources may be walls, so all are freed before each is claimed once.
        for &cell in chasers.iter().chain(runners) {
            free[cell as usize] = 1;
        }
        let mut claim = |cell: &&u32| take(&mut free[**cell as usize]) == 1;
        queue.clear();
        queue.extend(chasers.iter().filter(&mut claim));
        let split = queue.len();
        queue.extend(runners.iter().filter(claim));

        if maze.orthogonal {
            self.search(maze, Cross(maze.board.stride), split, visit)
        } else {
            self.search(maze, &maze.offsets[..], split, visit)
        }
    }

    fn search(&mut self, maze: &Maze, steps: impl Steps, split: usize, visit: impl Visit) -> Found {
        let (Flood { free, queue }, costs) = (self, &maze.costs);
        match costs.iter().copied().reduce(u8::max) {
            None => levels::search(free, steps, queue, split, visit),
            Some(0 | 1) => zero_one::search(free, steps, queue, costs, visit),
            Some(dearest) => buckets::search(free, steps, queue, costs, dearest, visit),
        }
    }
}

/// Claims the free neighbours of `cells` into `next`, and counts them. Unless the ground is
/// `REGULAR`, a test of each would be mispredicted, so all are written and only the free are kept.
#[inline(always)]
fn spread<const REGULAR: bool>(
    free: &mut [u8],
    steps: impl Steps,
    cells: &[u32],
    next: &mut [u32],
    mut visit: impl FnMut(usize),
) -> usize {
    let mut count = 0;
    for &cell in cells {
        visit(cell as usize);
        steps.around(cell as usize, |neighbor| {
            if !REGULAR || free[neighbor] != 0 {
                let free = take(&mut free[neighbor]);
                next[count] = neighbor as u32;
                count += usize::from(free);
            }
        });
    }
    count
}

/// Makes room in `list` for `length` cells. None holds a cell twice, so `cells` is always enough.
#[inline(always)]
fn reserve(list: &mut Vec<u32>, length: usize, cells: usize) {
    if list.len() < length {
        list.resize(cells.min(length + 512), 0);
    }
}

#[inline(always)]
fn add(distance: u32, cost: u8) -> u32 {
    assert!(distance < u32::MAX - u32::from(cost), "a distance overflows u32");
    distance + u32::from(cost)
}
