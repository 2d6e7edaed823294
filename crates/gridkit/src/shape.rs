//! A grid's size, and the questions that need nothing else.

use crate::{Pos, Step};
use std::iter::successors;

/// The rows and columns of a grid.
///
/// Every method takes constant time, or constant time for each position that it yields.
///
/// ```
/// use gridkit::{Pos, Shape, Step, KING};
///
/// let shape = Shape::new(2, 3);
/// assert_eq!(shape.last(), Pos::new(1, 2));
/// assert_eq!(shape.neighbors(Pos::ORIGIN, KING).count(), 3);
/// assert_eq!(shape.wrap(Pos::ORIGIN + Step::LEFT), Pos::new(0, 2));
/// assert_eq!(shape.ray(Pos::ORIGIN, Step::RIGHT).count(), 2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
}

impl Shape {
    /// The most cells that a shape may have: 2³⁰, or 32,768 on each side.
    pub const MAX_AREA: usize = 1 << 30;

    /// The shape with `rows` and `cols`.
    ///
    /// # Panics
    /// If it has no cells, or more than [`Shape::MAX_AREA`].
    #[track_caller]
    pub fn new(rows: usize, cols: usize) -> Shape {
        match Shape::checked(rows, cols) {
            Ok(shape) => shape,
            Err(error) => panic!("{}", error),
        }
    }

    /// The number of rows, at least 1.
    pub fn rows(self) -> usize {
        self.rows
    }

    /// The number of columns, at least 1.
    pub fn cols(self) -> usize {
        self.cols
    }

    /// The number of cells.
    pub fn area(self) -> usize {
        self.rows * self.cols
    }

    /// The bottom-right cell.
    #[inline]
    pub fn last(self) -> Pos {
        Pos::new(self.rows as i32 - 1, self.cols as i32 - 1)
    }

    /// Whether `pos` is one of the cells.
    #[inline]
    pub fn contains(self, pos: Pos) -> bool {
        (pos.row as usize) < self.rows && (pos.col as usize) < self.cols
    }

    /// Whether `pos` is a cell in the first or last row or column.
    #[inline]
    pub fn on_border(self, pos: Pos) -> bool {
        let Pos { row, col } = self.last();
        self.contains(pos) && (pos.row == 0 || pos.col == 0 || pos.row == row || pos.col == col)
    }

    /// Every cell, in reading order.
    pub fn positions(self) -> impl Iterator<Item = Pos> {
        let cols = self.cols as i32;
        (0..self.rows as i32).flat_map(move |row| (0..cols).map(move |col| Pos { row, col }))
    }

    /// Each cell of the first and last rows and columns once, in reading order.
    pub fn border(self) -> impl Iterator<Item = Pos> {
        let last = self.last();
        (0..=last.row).flat_map(move |row| {
            let inner = row != 0 && row != last.row;
            let gap = if inner { last.col.max(1) } else { 1 };
            let cols = (0..=last.col).step_by(gap as usize);
            cols.map(move |col| Pos { row, col })
        })
    }

    /// The cells that one of `steps` leads to from `pos`, in the order of `steps`.
    #[inline]
    pub fn neighbors(self, pos: Pos, steps: &[Step]) -> impl Iterator<Item = Pos> + '_ {
        let around = steps.iter().map(move |&step| pos + step);
        around.filter(move |&next| self.contains(next))
    }

    /// The cells met by repeating `step` from `pos` until the edge; `pos` is not among them.
    ///
    /// # Panics
    /// If `step` does not move, since that ray would never end.
    #[track_caller]
    pub fn ray(self, pos: Pos, step: Step) -> impl Iterator<Item = Pos> {
        assert!(step != Step::new(0, 0), "a ray needs a step that moves");
        let line = successors(Some(pos + step), move |&pos| Some(pos + step));
        line.take_while(move |&pos| self.contains(pos))
    }

    /// The cell that `pos` stands for when opposite edges are joined.
    #[inline]
    pub fn wrap(self, pos: Pos) -> Pos {
        let (rows, cols) = (self.rows as i32, self.cols as i32);
        Pos::new(pos.row.rem_euclid(rows), pos.col.rem_euclid(cols))
    }

    /// Whether `step` can both start and end on a cell.
    pub(crate) fn fits(self, step: Step) -> bool {
        self.contains(Pos::new(step.rows.wrapping_abs(), step.cols.wrapping_abs()))
    }

    /// The place of `pos` in rows laid `stride` apart. Every lookup by position comes through
    /// here, so a column past the edge can never read the next row.
    #[inline]
    #[track_caller]
    pub(crate) fn offset(self, pos: Pos, stride: usize) -> usize {
        if !self.contains(pos) {
            outside(pos, self.rows, self.cols);
        }
        pos.row as usize * stride + pos.col as usize
    }
}

/// The inverse of [`Shape::offset`].
#[inline]
pub(crate) fn position(offset: usize, stride: usize) -> Pos {
    Pos::new((offset / stride) as i32, (offset % stride) as i32)
}

#[cold]
#[track_caller]
fn outside(pos: Pos, rows: usize, cols: usize) -> ! {
    panic!("{:?} is outside the {} x {} grid", pos, rows, cols)
}
