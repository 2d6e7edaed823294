//! Sums of rectangles.

use crate::{Grid, Pos};
use std::ops::{Add, Sub};

/// The sum of any rectangle of a grid, in constant time.
///
/// ```
/// let sums = gridkit::Grid::from_rows([[1, 2, 3], [4, 5, 6]])?.into_prefix_sums();
/// assert_eq!(sums.sum((0, 1), (1, 2)), 16);
/// # Ok::<(), gridkit::GridError>(())
/// ```
#[derive(Clone, Debug)]
pub struct PrefixSums<T>(Grid<T>);

impl<T: Copy + Default + Add<Output = T> + Sub<Output = T>> Grid<T> {
    /// Turns the grid into its prefix sums, in place. `T` must be wide enough for them, so `map` a
    /// grid of bytes to a wider type first.
    pub fn into_prefix_sums(mut self) -> PrefixSums<T> {
        let mut above = &vec![T::default(); self.shape.cols()][..];
        for row in self.rows_mut() {
            let mut along = T::default();
            for (cell, &above) in row.iter_mut().zip(above) {
                along = along + *cell;
                *cell = along + above;
            }
            above = row;
        }
        PrefixSums(self)
    }
}

impl<T: Copy + Default + Sub<Output = T>> PrefixSums<T> {
    /// The sum of the rectangle from `first`, its top left, to `last`, its bottom right.
    ///
    /// # Panics
    /// If either is outside the grid, or `last` is above or left of `first`.
    #[inline(always)]
    #[track_caller]
    pub fn sum(&self, first: impl Into<Pos>, last: impl Into<Pos>) -> T {
        let (first, last) = self.0.corners(first, last);
        let up_to = |row, col| self.0.get(Pos { row, col }).copied().unwrap_or_default();
        let band_up_to = |col| up_to(last.row, col) - up_to(first.row - 1, col);
        band_up_to(last.col) - band_up_to(first.col - 1)
    }
}
