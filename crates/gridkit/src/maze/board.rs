//! Where each position lives in a maze's flat arrays.

use crate::shape::position;
use crate::{Pos, Shape, Step};

/// Rows laid end to end, with enough wall between and around them that no step needs an edge test.
#[derive(Clone, Copy, Debug)]
pub struct Board {
    pub shape: Shape,
    /// A multiple of 8, so that each row starts a byte of a bit set.
    pub stride: usize,
    /// The cell of [`Pos::ORIGIN`].
    pub origin: usize,
    pub size: usize,
}

impl Board {
    /// The board for walking `shape` by `steps`, which must fit in it.
    pub fn new(shape: Shape, steps: &[Step]) -> Board {
        let (mut rows, mut cols) = (1, 1);
        for step in steps {
            rows = rows.max(step.rows.unsigned_abs() as usize);
            cols = cols.max(step.cols.unsigned_abs() as usize);
        }
        // An odd multiple keeps a column's cells out of one another's cache sets.
        let stride = ((shape.cols + cols).div_ceil(8) | 1) * 8;
        let origin = (rows + 1) * stride;
        let size = stride.checked_mul(shape.rows + 2 * rows + 1);
        let size = size.filter(|&size| size <= u32::MAX as usize);
        let size = size.expect("the maze and its margin exceed 2^32 cells");
        Board { shape, stride, origin, size }
    }

    /// What `step` adds to a cell, with wrapping.
    pub fn offset(self, step: &Step) -> usize {
        (step.rows as isize * self.stride as isize + step.cols as isize) as usize
    }

    #[inline]
    #[track_caller]
    pub fn cell(self, pos: Pos) -> usize {
        self.origin + self.shape.offset(pos, self.stride)
    }

    pub fn cells(self, positions: impl IntoIterator<Item = Pos>) -> Vec<u32> {
        // Faster than `collect`, which takes a nested iterator apart one item at a time.
        let mut cells = Vec::new();
        positions.into_iter().for_each(|pos| cells.push(self.cell(pos) as u32));
        cells
    }

    #[inline]
    pub fn position(self, cell: usize) -> Pos {
        position(cell - self.origin, self.stride)
    }
}
