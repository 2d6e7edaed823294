//! The search behind every query of a maze: `levels`, `zero_one` or `buckets`, as its costs need.
//!
//! Cost belongs to the cell entered, so the first neighbour to claim a cell gives it its final
//! distance: one byte for each cell is all the state there is.

pub mod buckets;
mod corridor;
pub mod levels;
mod steps;
pub mod zero_one;

pub use steps::Steps;

use super::{Costs, Maze};
use crate::bits::{self, Bits};
use std::mem::take;
use steps::Cross;

/// A cell and its distance.
pub type Found = Option<(usize, u32)>;

/// Hears of a cell and its distance, and says whether it is a goal.
pub trait Visit: FnMut(usize, u32) -> bool {}

impl<F: FnMut(usize, u32) -> bool> Visit for F {}

/// A search about to start.
pub struct Flood {
    /// For each cell: 1 until it is claimed, and 0 after that or for a wall.
    free: Vec<u8>,
    /// The cells at distance 0, which are claimed already.
    pub queue: Vec<u32>,
    /// How many at the front of `queue` are chasers, which claim cells without visiting them and
    /// win ties. There can be none unless every cost is 1.
    pub chasers: usize,
}

impl Flood {
    pub fn over(open: &Bits) -> Flood {
        Flood { free: open.to_bytes(), queue: Vec::new(), chasers: 0 }
    }

    /// A flood in which `crowd` holds its cells. Only those with somewhere to go are queued, so a
    /// map that is all crowd costs no more than an empty one.
    pub fn from_crowd<C>(maze: &Maze<C>, crowd: &Bits) -> Flood {
        let free =
            Bits(maze.open.0.iter().zip(&crowd.0).map(|(open, held)| open & !held).collect());
        let mut flood = Flood::over(&free);
        for (index, &word) in crowd.0.iter().enumerate().filter(|word| *word.1 != 0) {
            let ahead =
                maze.offsets.iter().map(|&offset| free.window(offset.wrapping_add(index * 64)));
            let can_move = word & ahead.fold(0, |any, window| any | window);
            flood.queue.extend(bits::ones(can_move).map(|bit| (index * 64 + bit) as u32));
        }
        flood
    }

    /// Claims and queues `cells`, even if they are walls.
    pub fn add_sources(&mut self, cells: Vec<u32>) {
        for &cell in &cells {
            self.free[cell as usize] = 1;
        }
        self.add_if_free(cells);
    }

    pub fn add_if_free(&mut self, mut cells: Vec<u32>) {
        let free = &mut self.free[..];
        cells.retain(move |&cell| take(&mut free[cell as usize]) == 1);
        if self.queue.is_empty() {
            self.queue = cells;
        } else {
            self.queue.append(&mut cells);
        }
    }

    /// Visits each cell that the queue's runners reach, nearest first. On meeting a goal, which it
    /// may visit twice, it finishes that distance and returns one. If every cost is 1, the queue
    /// then holds the next level, so the flood can run on.
    pub fn run(&mut self, maze: &Maze<impl Costs>, visit: impl Visit) -> Found {
        if maze.orthogonal {
            maze.costs.search(self, Cross(maze.board.stride), visit)
        } else {
            maze.costs.search(self, &maze.offsets[..], visit)
        }
    }
}

/// Claims the free neighbours of `cells` into `next`, and counts them. Unless the ground is
/// `REGULAR`, a test of each would be mispredicted. So each is written at the end of the list, and
/// the list grows by its `free` byte: the next write replaces one that was not free.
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
        for neighbor in steps.around(cell as usize) {
            if !REGULAR || free[neighbor] != 0 {
                let free = take(&mut free[neighbor]);
                next[count] = neighbor as u32;
                count += usize::from(free);
            }
        }
    }
    count
}

/// Makes room in `list` for `length` cells. None holds a cell twice, so `cells` is always enough.
#[inline(always)]
fn reserve(list: &mut Vec<u32>, length: usize, cells: usize) {
    if list.len() < length {
        list.resize(cells.min(length + 512.min(cells / 8)), 0);
    }
}
