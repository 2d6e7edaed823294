//! A grid's size, and the questions that need nothing else.

use super::neighbors::Neighbors;
use crate::error::or_panic;
use crate::{bits, GridError, Pos, Step};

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
    pub(crate) rows: u32,
    pub(crate) cols: u32,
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
        or_panic(Shape::checked(rows, cols))
    }

    /// Like [`Shape::new`], for a size that comes from input.
    ///
    /// # Errors
    /// If the shape has no cells, or more than [`Shape::MAX_AREA`].
    pub fn checked(rows: usize, cols: usize) -> Result<Shape, GridError> {
        let fault = match rows.saturating_mul(cols) {
            0 => "is empty",
            1..=Shape::MAX_AREA => return Ok(Shape { rows: rows as u32, cols: cols as u32 }),
            _ => "is too large: the limit is 2^30 cells",
        };
        Err(GridError(format!("a {rows} x {cols} grid {fault}")))
    }

    /// The number of rows, at least 1.
    #[inline]
    pub fn height(self) -> usize {
        self.rows as usize
    }

    /// The number of columns, at least 1.
    #[inline]
    pub fn width(self) -> usize {
        self.cols as usize
    }

    /// The same as [`Shape::height`]. On a grid, [`rows`](crate::Grid::rows) gives the rows themselves.
    #[inline]
    pub fn rows(self) -> usize {
        self.height()
    }

    /// The same as [`Shape::width`].
    #[inline]
    pub fn cols(self) -> usize {
        self.width()
    }

    /// The number of cells.
    #[inline]
    pub fn area(self) -> usize {
        self.height() * self.width()
    }

    /// The bottom-right cell.
    #[inline]
    pub fn last(self) -> Pos {
        Pos::new(self.rows as i32 - 1, self.cols as i32 - 1)
    }

    /// Whether `pos` is one of the cells.
    #[inline]
    pub fn contains(self, pos: Pos) -> bool {
        (pos.row as u32) < self.rows && (pos.col as u32) < self.cols
    }

    /// Whether `pos` is a cell in the first or last row or column.
    #[inline]
    pub fn on_border(self, pos: Pos) -> bool {
        let Pos { row, col } = self.last();
        self.contains(pos) && (pos.row == 0 || pos.col == 0 || pos.row == row || pos.col == col)
    }

    /// Every cell, in reading order.
    #[inline]
    pub fn positions(self) -> impl DoubleEndedIterator<Item = Pos> + Clone {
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
    #[inline(always)]
    pub fn neighbors(self, pos: Pos, steps: &[Step]) -> impl Iterator<Item = Pos> + '_ {
        Neighbors { shape: self, pos, steps: steps.iter() }
    }

    /// Like [`Shape::neighbors`], with the step that leads to each.
    #[inline(always)]
    pub fn steps_from(self, pos: Pos, steps: &[Step]) -> impl Iterator<Item = (Step, Pos)> + '_ {
        self.neighbors(pos, steps).map(move |next| (next - pos, next))
    }

    /// Each cell with each of its [`neighbors`](Shape::neighbors), step by step in reading order.
    #[inline]
    pub fn pairs(self, steps: &[Step]) -> impl Iterator<Item = (Pos, Pos)> + '_ {
        steps.iter().filter(move |&&step| self.fits(step)).flat_map(move |&step| {
            let starts = |size: u32, by: i32| (-by).max(0)..size as i32 - by.max(0);
            let cols = starts(self.cols, step.cols);
            let line =
                move |row| cols.clone().map(move |col| (Pos { row, col }, Pos { row, col } + step));
            starts(self.rows, step.rows).flat_map(line)
        })
    }

    /// The cells met by repeating `step` from `pos` until the edge; `pos` is not among them.
    ///
    /// # Panics
    /// If `step` does not move, since that ray would never end.
    #[inline(always)]
    #[track_caller]
    pub fn ray(self, mut pos: Pos, step: Step) -> impl Iterator<Item = Pos> {
        assert!(step != Step::new(0, 0), "a ray needs a step that moves");
        std::iter::from_fn(move || {
            pos = Some(pos + step).filter(|&next| self.contains(next))?;
            Some(pos)
        })
    }

    /// The cell that `pos` stands for when opposite edges are joined.
    #[inline]
    pub fn wrap(self, pos: Pos) -> Pos {
        // Most positions are inside already, and a test is cheaper than a division.
        let wrap = |at: i32, size| if (at as u32) < size { at } else { at.rem_euclid(size as i32) };
        Pos::new(wrap(pos.row, self.rows), wrap(pos.col, self.cols))
    }

    /// Whether `step` can both start and end on a cell.
    #[inline]
    pub(crate) fn fits(self, step: Step) -> bool {
        self.contains(Pos::new(step.rows.wrapping_abs(), step.cols.wrapping_abs()))
    }

    #[inline]
    #[track_caller]
    pub(crate) fn assert_same(self, other: Shape) {
        let Shape { rows, cols } = other;
        assert!(
            self == other,
            "one grid is {} x {} and the other {} x {}",
            self.rows,
            self.cols,
            rows,
            cols
        );
    }

    /// The place of `pos` in rows laid `stride` apart. Every lookup by position comes through
    /// here, so a column past the edge can never read the next row.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn offset(self, pos: Pos, stride: usize) -> usize {
        if !self.contains(pos) {
            outside(pos.row, pos.col, self.rows, self.cols);
        }
        (pos.row as u32 * stride as u32 + pos.col as u32) as usize
    }
}

/// The shape with this height and width.
///
/// # Panics
/// As [`Shape::new`] does.
impl From<(usize, usize)> for Shape {
    #[track_caller]
    fn from((height, width): (usize, usize)) -> Shape {
        Shape::new(height, width)
    }
}

/// The inverse of [`Shape::offset`].
#[inline]
pub fn position(offset: usize, stride: usize) -> Pos {
    let (offset, stride) = (offset as u32, stride as u32);
    Pos::new((offset / stride) as i32, (offset % stride) as i32)
}

/// The [`position`] of `first + n` for each bit n of `word`. Only those that spill into a later
/// row cost a division of their own.
#[inline]
pub fn positions_in(word: u64, first: usize, stride: usize) -> impl Iterator<Item = Pos> {
    let Pos { row, col } = position(first, stride);
    bits::ones(word).map(move |bit| match col as usize + bit {
        col if col < stride => Pos::new(row, col as i32),
        _ => position(first + bit, stride),
    })
}

/// Takes plain numbers, which a caller's loop need not store anywhere in advance.
#[cold]
#[inline(never)]
#[track_caller]
fn outside(row: i32, col: i32, rows: u32, cols: u32) -> ! {
    panic!("{:?} is outside the {} x {} grid", Pos { row, col }, rows, cols)
}
