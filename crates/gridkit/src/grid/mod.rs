//! A rectangle of values in one flat allocation.

mod components;
mod find;
mod lines;
mod order;
mod parse;
mod reshape;
mod routes;
mod scan;
mod stencil;
mod sums;
mod text;
mod windows;

pub use components::{Component, Components};
pub use parse::one_of;
pub use stencil::Near;
pub use sums::PrefixSums;

use crate::{Pos, Shape};
use std::ops::{Deref, Index, IndexMut};
use std::slice;

/// A value for each cell of a [`Shape`], indexed by a [`Pos`] or by `(row, col)`. The shape's
/// methods, such as [`height`](Shape::height) and [`neighbors`](Shape::neighbors), work on the grid
/// too. The exception is [`rows`](Grid::rows), which on a grid gives the rows themselves.
///
/// Indexing takes constant time, checks both axes, and panics with the position and the shape.
/// Methods that build or scan a grid take time in proportion to its area.
///
/// ```
/// use gridkit::{Grid, Pos};
///
/// let mut grid = Grid::from_rows([[1, 2, 3], [4, 5, 6]])?;
/// grid[(1, 0)] = 3;
/// grid.swap(Pos::ORIGIN, grid.last());
/// assert_eq!(grid.to_text(), "6 2 3\n3 5 1\n");
/// assert_eq!(grid.get(Pos::new(0, 3)), None);
/// assert_eq!((grid.sum(), grid.max()), (20, 6));
/// # Ok::<(), gridkit::GridError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    pub(crate) shape: Shape,
    pub(crate) cells: Vec<T>,
}

impl<T> Grid<T> {
    /// The grid that holds `value` everywhere. `shape` is a [`Shape`] or `(height, width)`.
    #[inline]
    pub fn filled(shape: impl Into<Shape>, value: T) -> Self
    where
        T: Clone,
    {
        let shape = shape.into();
        Grid { shape, cells: vec![value; shape.area()] }
    }

    /// The grid that holds `value(pos)` at each position, computed in reading order.
    #[inline]
    pub fn from_fn(shape: impl Into<Shape>, mut value: impl FnMut(Pos) -> T) -> Self {
        let shape = shape.into();
        let mut cells = Vec::with_capacity(shape.area());
        for row in 0..shape.rows as i32 {
            cells.extend((0..shape.cols as i32).map(|col| value(Pos { row, col })));
        }
        Grid { shape, cells }
    }

    /// The grid's size, in constant time.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The value at `pos`, or `None` outside the grid, in constant time.
    #[inline]
    pub fn get(&self, pos: Pos) -> Option<&T> {
        self.shape.contains(pos).then(|| &self[pos])
    }

    /// Like [`Grid::get`], but copies the value, and takes `(row, col)` as well as a [`Pos`].
    #[inline]
    pub fn at(&self, pos: impl Into<Pos>) -> Option<T>
    where
        T: Copy,
    {
        self.get(pos.into()).copied()
    }

    /// Like [`Grid::get`], to change the value.
    #[inline]
    pub fn get_mut(&mut self, pos: Pos) -> Option<&mut T> {
        self.shape.contains(pos).then(move || &mut self[pos])
    }

    /// Exchanges two values, in constant time.
    ///
    /// # Panics
    /// If either position is outside the grid.
    #[inline]
    #[track_caller]
    pub fn swap(&mut self, first: Pos, second: Pos) {
        let (first, second) = (self.place(first), self.place(second));
        self.cells.swap(first, second);
    }

    /// Puts `value` everywhere.
    pub fn fill(&mut self, value: T)
    where
        T: Clone,
    {
        self.cells.fill(value);
    }

    /// The rows, from the top. Their number is [`height`](Shape::height).
    #[inline]
    pub fn rows(&self) -> slice::ChunksExact<'_, T> {
        self.cells.chunks_exact(self.shape.width())
    }

    /// Like [`Grid::rows`], to change them.
    #[inline]
    pub fn rows_mut(&mut self) -> slice::ChunksExactMut<'_, T> {
        self.cells.chunks_exact_mut(self.shape.width())
    }

    /// The values, in reading order.
    #[inline]
    pub fn values(&self) -> slice::Iter<'_, T> {
        self.cells.iter()
    }

    /// Like [`Grid::values`], to change them.
    #[inline]
    pub fn values_mut(&mut self) -> slice::IterMut<'_, T> {
        self.cells.iter_mut()
    }

    /// Each position with its value, in reading order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Pos, &T)> {
        self.rows().zip(0..).flat_map(|(line, row)| {
            line.iter().zip(0..).map(move |(value, col)| (Pos { row, col }, value))
        })
    }

    /// The grid of the same shape that holds `change` of each value.
    #[inline]
    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { shape: self.shape, cells: self.cells.iter().map(change).collect() }
    }

    /// The grid that holds `combine` of this grid's value and `other`'s at each position.
    ///
    /// # Panics
    /// If their shapes differ.
    #[inline]
    #[track_caller]
    pub fn zip_map<U, V>(&self, other: &Grid<U>, mut combine: impl FnMut(&T, &U) -> V) -> Grid<V> {
        self.shape.assert_same(other.shape);
        let cells = self.values().zip(other.values()).map(|(ours, theirs)| combine(ours, theirs));
        Grid { shape: self.shape, cells: cells.collect() }
    }

    #[inline(always)]
    #[track_caller]
    fn place(&self, pos: Pos) -> usize {
        self.shape.offset(pos, self.shape.width())
    }
}

impl<T> Deref for Grid<T> {
    type Target = Shape;

    #[inline]
    fn deref(&self) -> &Shape {
        &self.shape
    }
}

impl<T, P: Into<Pos>> Index<P> for Grid<T> {
    type Output = T;

    #[inline(always)]
    #[track_caller]
    fn index(&self, pos: P) -> &T {
        &self.cells[self.place(pos.into())]
    }
}

impl<T, P: Into<Pos>> IndexMut<P> for Grid<T> {
    #[inline(always)]
    #[track_caller]
    fn index_mut(&mut self, pos: P) -> &mut T {
        let place = self.place(pos.into());
        &mut self.cells[place]
    }
}
