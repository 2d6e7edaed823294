//! A rectangle of values in one flat allocation.

use crate::shape::position;
use crate::{Pos, Shape};
use std::ops::{Index, IndexMut};

/// A value for each cell of a [`Shape`], indexed by [`Pos`].
///
/// Indexing takes constant time, checks both axes, and panics with the position and the shape.
/// Methods that build or scan a grid take time in proportion to its area.
///
/// ```
/// use gridkit::{Grid, Pos};
///
/// let mut grid = Grid::from_rows([[1, 2, 3], [4, 5, 6]])?;
/// grid[Pos::new(1, 0)] = 3;
/// assert!(grid.find_all(3).eq([Pos::new(0, 2), Pos::new(1, 0)]));
/// assert_eq!(grid.get(Pos::new(0, 3)), None);
/// assert_eq!(grid.rotated(), Grid::from_rows([[3, 1], [5, 2], [6, 3]])?);
/// # Ok::<(), gridkit::GridError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    pub(crate) shape: Shape,
    pub(crate) cells: Vec<T>,
}

impl<T> Grid<T> {
    /// The grid that holds `value` everywhere.
    pub fn filled(shape: Shape, value: T) -> Self
    where
        T: Clone,
    {
        Grid { shape, cells: vec![value; shape.area()] }
    }

    /// The grid that holds `value(pos)` at each position, computed in reading order.
    pub fn from_fn(shape: Shape, mut value: impl FnMut(Pos) -> T) -> Self {
        let mut cells = Vec::with_capacity(shape.area());
        shape.positions().for_each(|pos| cells.push(value(pos)));
        Grid { shape, cells }
    }

    /// The grid's size, in constant time.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The value at `pos`, or `None` outside the grid, in constant time.
    pub fn get(&self, pos: Pos) -> Option<&T> {
        self.shape.contains(pos).then(|| &self[pos])
    }

    /// The rows, from the top.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, T> {
        self.cells.chunks_exact(self.shape.cols)
    }

    /// The grid of the same shape that holds `change` of each value.
    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Grid<U> {
        let (shape, cells) = (self.shape, self.cells.iter().map(change).collect());
        Grid { shape, cells }
    }

    /// The positions that hold `value`, in reading order.
    pub fn find_all(&self, value: T) -> impl Iterator<Item = Pos> + '_
    where
        T: PartialEq + Copy,
    {
        // A fold has no early exit, so it rules a block out with vector instructions.
        let holds = move |block: &[T]| block.iter().fold(false, |any, &cell| any | (cell == value));
        let blocks = self.cells.chunks(64).enumerate().filter(move |block| holds(block.1));
        let cells = blocks.flat_map(|(index, block)| block.iter().zip(index * 64..));
        cells
            .filter(move |cell| *cell.0 == value)
            .map(move |cell| position(cell.1, self.shape.cols))
    }

    /// This grid inside a frame of `value`, which moves every cell one down and one right.
    ///
    /// # Panics
    /// If the result would exceed [`Shape::MAX_AREA`].
    pub fn padded(&self, value: T) -> Self
    where
        T: Clone,
    {
        let mut framed = Grid::filled(Shape::new(self.shape.rows + 2, self.shape.cols + 2), value);
        for (line, row) in framed.cells.chunks_mut(framed.shape.cols).skip(1).zip(self.rows()) {
            line[1..=row.len()].clone_from_slice(row);
        }
        framed
    }

    /// This grid after a quarter turn clockwise.
    pub fn rotated(&self) -> Self
    where
        T: Clone,
    {
        let bottom = self.shape.last().row;
        let shape = Shape::new(self.shape.cols, self.shape.rows);
        Grid::from_fn(shape, |pos| self[Pos::new(bottom - pos.col, pos.row)].clone())
    }
}

impl<T> Index<Pos> for Grid<T> {
    type Output = T;

    #[track_caller]
    fn index(&self, pos: Pos) -> &T {
        &self.cells[self.shape.offset(pos, self.shape.cols)]
    }
}

impl<T> IndexMut<Pos> for Grid<T> {
    #[track_caller]
    fn index_mut(&mut self, pos: Pos) -> &mut T {
        &mut self.cells[self.shape.offset(pos, self.shape.cols)]
    }
}
