//! Shortest paths where a move's cost depends only on the cell entered.

mod distances;
mod flood;

pub use distances::Distances;

use crate::shape::position;
use crate::{Grid, Pos, Shape, Step};
use flood::Flood;

/// A grid prepared for searching.
#[derive(Clone)]
pub struct Maze {
    shape: Shape,
    stride: usize,
    origin: usize,
    offsets: Vec<usize>,
    open: Vec<u8>,
    costs: Vec<u8>,
}

impl Maze {
    /// Prepares `grid`.
    pub fn new<T>(grid: &Grid<T>, steps: &[Step], cost: impl Fn(&T) -> Option<u8>) -> Maze {
        let shape = grid.shape;
        let reach = steps
            .iter()
            .map(|s| s.rows.abs().max(s.cols.abs()))
            .max()
            .unwrap_or(0) as usize;
        let stride = shape.cols + reach;
        let origin = reach * stride + reach;
        let offset =
            |step: &Step| (step.rows as isize * stride as isize + step.cols as isize) as usize;
        let offsets = steps.iter().map(offset).collect();
        let mut open = vec![0; 2 * origin + shape.rows * stride];
        let mut costs = open.clone();
        for (index, row) in grid.rows().enumerate() {
            for (at, cell) in (origin + index * stride..).zip(row) {
                open[at] = cost(cell).is_some().into();
                costs[at] = cost(cell).unwrap_or(1);
            }
        }
        Maze {
            shape,
            stride,
            origin,
            offsets,
            open,
            costs,
        }
    }

    /// The least cost from any of `sources` to `goal`.
    pub fn distance(&self, sources: impl IntoIterator<Item = Pos>, goal: Pos) -> Option<u32> {
        self.race(sources, [], [goal]).map(|(_, distance)| distance)
    }

    /// The nearest of `goals` that `runners` reach before `chasers`.
    pub fn race(
        &self,
        runners: impl IntoIterator<Item = Pos>,
        chasers: impl IntoIterator<Item = Pos>,
        goals: impl IntoIterator<Item = Pos>,
    ) -> Option<(Pos, u32)> {
        let teams = [self.cells(chasers), self.cells(runners)];
        let (cell, distance) = Flood::default().run(self, teams, &self.cells(goals), |_, _| {})?;
        Some((position(cell - self.origin, self.stride), distance))
    }

    fn cells(&self, positions: impl IntoIterator<Item = Pos>) -> Vec<u32> {
        let cell = |pos| (self.origin + self.shape.offset(pos, self.stride)) as u32;
        positions.into_iter().map(cell).collect()
    }
}
