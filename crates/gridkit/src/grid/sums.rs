//! Sums of the grid and of its rectangles, and additions to rectangles.

use crate::{Grid, Pos, Shape};
use std::convert::TryInto;
use std::ops::{Add, Neg, Sub};

/// The sum of any rectangle of a grid, in constant time.
///
/// ```
/// let sums = gridkit::Grid::from_rows([[1, 2, 3], [4, 5, 6]])?.into_prefix_sums();
/// assert_eq!(sums.sum((0, 1), (1, 2)), 16);
/// # Ok::<(), gridkit::GridError>(())
/// ```
#[derive(Clone, Debug)]
pub struct PrefixSums<T>(Grid<T>);

impl<T: Copy> Grid<T> {
    /// The sum of the values. The sum is an `i64`, so a small cell type does not overflow.
    ///
    /// # Panics
    /// If a value does not fit in `i64`.
    #[inline]
    pub fn sum(&self) -> i64
    where
        T: TryInto<i64>,
    {
        let wide = |&value: &T| value.try_into().ok().expect("a value does not fit in i64");
        self.values().map(wide).sum()
    }
}

impl<T: Copy + Default + Add<Output = T> + Sub<Output = T>> Grid<T> {
    /// Turns the grid into its prefix sums, in place. `T` must be wide enough for them, so `map` a
    /// grid of bytes to a wider type first.
    pub fn into_prefix_sums(mut self) -> PrefixSums<T> {
        let mut above = &vec![T::default(); self.shape.width()][..];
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

    /// The grid in which each cell holds the total amount of the `rectangles` that cover it. Each
    /// is its top left, its bottom right and an amount. Takes O(area + rectangles) time. `T` must
    /// be signed, since the work is done on differences.
    ///
    /// ```
    /// use gridkit::Grid;
    ///
    /// let layers = [((0, 0), (1, 1), 1), ((1, 1), (1, 2), 5)];
    /// assert_eq!(Grid::from_rectangles((2, 3), layers).to_text(), "1 1 0\n1 6 5\n");
    /// ```
    ///
    /// # Panics
    /// If a corner is outside the grid, or a bottom right is above or left of its top left.
    #[track_caller]
    pub fn from_rectangles<P: Into<Pos>>(
        shape: impl Into<Shape>,
        rectangles: impl IntoIterator<Item = (P, P, T)>,
    ) -> Self
    where
        T: Neg<Output = T>,
    {
        let mut changes = Grid::filled(shape, T::default());
        for (first, last, amount) in rectangles {
            let (first, last) = changes.corners(first, last);
            for (row, amount) in [(first.row, amount), (last.row + 1, -amount)] {
                for (col, amount) in [(first.col, amount), (last.col + 1, -amount)] {
                    if let Some(change) = changes.get_mut(Pos { row, col }) {
                        *change = *change + amount;
                    }
                }
            }
        }
        changes.into_prefix_sums().0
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
