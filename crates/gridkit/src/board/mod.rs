//! The flat layout on which `Maze` and `Moves` search, and which `Walled` lends to other searches.
//!
//! Positions become *cells*, which index a board with a margin of wall on every side, and steps
//! become offsets.

mod distances;
mod walled;

pub use distances::Distances;
pub use walled::{Cell, Walled};

use crate::bits::{self, Bits};
use crate::geometry::position;
use crate::{Grid, Pos, Shape, Step};

/// Rows laid end to end, with enough wall between and around them that no step needs an edge test.
#[derive(Clone, Copy, Debug)]
pub struct Board {
    pub shape: Shape,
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
        // An odd multiple of 8 keeps a column's cells out of one another's cache sets.
        let stride = ((shape.width() + cols).div_ceil(8) | 1) * 8;
        // The margin also holds a word, since 64 cells may take a step together.
        let margin_rows = rows + 1 + 64_usize.div_ceil(stride);
        let size = stride.checked_mul(shape.height() + 2 * margin_rows);
        let size = size.filter(|&size| size <= u32::MAX as usize);
        let size = size.expect("the maze and its margin exceed 2^32 cells");
        Board { shape, stride, origin: margin_rows * stride, size }
    }

    /// What `step` adds to a cell, with wrapping.
    #[inline]
    pub fn offset(self, step: &Step) -> usize {
        (step.rows as isize * self.stride as isize + step.cols as isize) as usize
    }

    #[inline]
    #[track_caller]
    pub fn cell(self, pos: Pos) -> usize {
        self.origin + self.shape.offset(pos, self.stride)
    }

    #[inline]
    pub fn position(self, cell: usize) -> Pos {
        position(cell - self.origin, self.stride)
    }

    /// The first cell of each row.
    pub fn row_starts(self) -> impl Iterator<Item = usize> {
        (0..self.shape.height()).map(move |row| self.origin + row * self.stride)
    }

    pub fn list(self, positions: impl IntoIterator<Item = Pos>) -> Vec<u32> {
        // Faster than `collect`, which takes a nested iterator apart one item at a time.
        let mut cells = Vec::new();
        positions.into_iter().for_each(|pos| cells.push(self.cell(pos) as u32));
        cells
    }

    pub fn set(self, positions: impl IntoIterator<Item = Pos>) -> Bits {
        let mut cells = Bits::new(self.size);
        let words = &mut cells.0[..];
        let positions = positions.into_iter().map(|pos| self.cell(pos));
        positions.for_each(move |cell| words[cell / 64] |= 1 << (cell % 64));
        cells
    }

    /// The cells of `grid` that pass `test`.
    pub fn matching<T>(self, grid: &Grid<T>, test: impl Fn(&T) -> bool) -> Bits {
        let mut cells = Bits::new(self.size);
        for (row, start) in grid.rows().zip(self.row_starts()) {
            cells.add_span(start, row.chunks(64).map(|block| bits::matching(block, &test)));
        }
        cells
    }
}

/// The distance after a move, which leaves room for [`Distances`] to add one.
#[inline(always)]
pub fn add_cost(distance: u32, cost: u32) -> u32 {
    assert!(distance < u32::MAX - cost, "a distance overflows u32");
    distance + cost
}
