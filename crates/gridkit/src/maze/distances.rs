//! The distance to every cell at once.

use super::{Flood, Maze};
use crate::{Pos, Shape};

/// A distance for each cell that a search reached.
#[derive(Clone)]
pub struct Distances {
    shape: Shape,
    stride: usize,
    field: Vec<u32>,
}

impl Distances {
    /// The distance to `pos`.
    #[inline]
    pub fn get(&self, pos: Pos) -> Option<u32> {
        self.field[self.shape.offset(pos, self.stride)].checked_sub(1)
    }

    /// Each reached cell with its distance.
    pub fn iter(&self) -> impl Iterator<Item = (Pos, u32)> + '_ {
        self.shape
            .positions()
            .filter_map(move |pos| Some((pos, self.get(pos)?)))
    }
}

impl Maze {
    /// The distances as far as the nearest of `goals`.
    pub fn distances_until(
        &self,
        sources: impl IntoIterator<Item = Pos>,
        goals: impl IntoIterator<Item = Pos>,
    ) -> Distances {
        let mut field = vec![0; self.shape.rows * self.stride];
        let record = |cell: usize, distance| field[cell - self.origin] = distance + 1;
        Flood::default().run(
            self,
            [Vec::new(), self.cells(sources)],
            &self.cells(goals),
            record,
        );
        Distances {
            shape: self.shape,
            stride: self.stride,
            field,
        }
    }
}
