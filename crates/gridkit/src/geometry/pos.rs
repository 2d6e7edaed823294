//! A cell's place. Everything here takes constant time.

use crate::Step;
use std::ops::{Add, AddAssign, Sub, SubAssign};

/// A cell's place, counted from the top left. Positions sort in reading order.
///
/// Coordinates are signed, so a step off the grid gives a position that
/// [`Shape::contains`](crate::Shape::contains) rejects. What `input!` reads as `(Usize1, Usize1)`
/// becomes a position by `into`.
///
/// ```
/// use gridkit::{Pos, Step};
///
/// let mut pos = Pos::from((2, 0));
/// pos += Step::LEFT;
/// assert_eq!(pos, Pos::new(2, -1));
/// assert_eq!(pos - Pos::ORIGIN, Step::new(2, -1));
/// assert_eq!(pos.manhattan(Pos::ORIGIN), 3);
/// assert_eq!((pos - Step::LEFT).indices(), (2, 0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    /// Rows below the top one.
    pub row: i32,
    /// Columns right of the first one.
    pub col: i32,
}

impl Pos {
    /// The top-left cell.
    pub const ORIGIN: Pos = Pos::new(0, 0);

    /// The position at `row` and `col`.
    #[inline]
    pub const fn new(row: i32, col: i32) -> Pos {
        Pos { row, col }
    }

    /// The number of orthogonal steps to `other` on open ground.
    #[inline]
    pub const fn manhattan(self, other: Pos) -> u32 {
        self.row.abs_diff(other.row) + self.col.abs_diff(other.col)
    }

    /// The row and the column, for indexing something other than a grid.
    ///
    /// # Panics
    /// If either is negative.
    #[inline]
    #[track_caller]
    pub fn indices(self) -> (usize, usize) {
        assert!(self.row >= 0 && self.col >= 0, "{:?} has a negative coordinate", self);
        (self.row as usize, self.col as usize)
    }
}

/// A coordinate too great for `i32`, such as a wrapped `0 - 1`, stays outside every grid.
impl From<(usize, usize)> for Pos {
    #[inline]
    fn from((row, col): (usize, usize)) -> Pos {
        Pos::new(row.min(i32::MAX as usize) as i32, col.min(i32::MAX as usize) as i32)
    }
}

impl Add<Step> for Pos {
    type Output = Pos;

    #[inline]
    fn add(self, step: Step) -> Pos {
        Pos::new(self.row + step.rows, self.col + step.cols)
    }
}

impl Sub<Step> for Pos {
    type Output = Pos;

    #[inline]
    fn sub(self, step: Step) -> Pos {
        Pos::new(self.row - step.rows, self.col - step.cols)
    }
}

impl Sub for Pos {
    type Output = Step;

    #[inline]
    fn sub(self, from: Pos) -> Step {
        Step::new(self.row - from.row, self.col - from.col)
    }
}

impl AddAssign<Step> for Pos {
    #[inline]
    fn add_assign(&mut self, step: Step) {
        *self = *self + step;
    }
}

impl SubAssign<Step> for Pos {
    #[inline]
    fn sub_assign(&mut self, step: Step) {
        *self = *self - step;
    }
}
