//! Copies of a grid with its cells moved.

use crate::{Grid, Pos, Shape};

impl<T: Clone> Grid<T> {
    /// This grid inside a frame of `value`, which moves every cell one down and one right.
    ///
    /// # Panics
    /// If the result would exceed [`Shape::MAX_AREA`].
    pub fn padded(&self, value: T) -> Self {
        let shape = Shape::new(self.shape.height() + 2, self.shape.width() + 2);
        let mut framed = Grid::filled(shape, value);
        for (line, row) in framed.rows_mut().skip(1).zip(self.rows()) {
            line[1..=row.len()].clone_from_slice(row);
        }
        framed
    }

    /// The rectangle from `first`, its top left, to `last`, its bottom right.
    ///
    /// # Panics
    /// If either is outside the grid, or `last` is above or left of `first`.
    ///
    /// ```
    /// let map = gridkit::Grid::from_text("abc def");
    /// assert_eq!(map.cropped((0, 1), map.last()).to_string(), "bc\nef");
    /// assert_eq!(map.rotated().to_string(), "da\neb\nfc");
    /// assert_eq!(map.transposed().to_string(), "ad\nbe\ncf");
    /// assert_eq!(map.flipped_vertically().to_string(), "def\nabc");
    /// assert_eq!(map.flipped_horizontally().to_string(), "cba\nfed");
    /// ```
    #[track_caller]
    pub fn cropped(&self, first: impl Into<Pos>, last: impl Into<Pos>) -> Self {
        let (first, last) = self.corners(first, last);
        let (rows, cols) = (last.row - first.row + 1, last.col - first.col + 1);
        let shape = Shape::new(rows as usize, cols as usize);
        let mut part = Grid::unfilled(shape);
        for row in self.rows().skip(first.row as usize).take(shape.height()) {
            part.cells.extend_from_slice(&row[first.col as usize..=last.col as usize]);
        }
        part
    }

    /// This grid with its rows as columns.
    pub fn transposed(&self) -> Self {
        let shape = Shape::new(self.shape.width(), self.shape.height());
        let mut cells = Vec::with_capacity(shape.area());
        for col in 0..self.width() {
            cells.extend(self.rows().map(|row| row[col].clone()));
        }
        Grid { shape, cells }
    }

    /// This grid after a quarter turn clockwise.
    pub fn rotated(&self) -> Self {
        self.transposed().mirrored()
    }

    /// This grid with left and right exchanged.
    pub fn flipped_horizontally(&self) -> Self {
        self.clone().mirrored()
    }

    /// This grid with top and bottom exchanged.
    pub fn flipped_vertically(&self) -> Self {
        let mut flipped = Grid::unfilled(self.shape);
        self.rows().rev().for_each(|row| flipped.cells.extend_from_slice(row));
        flipped
    }

    fn mirrored(mut self) -> Self {
        self.rows_mut().for_each(<[T]>::reverse);
        self
    }

    /// Checks that two positions are the top left and the bottom right of a rectangle of cells.
    #[inline]
    #[track_caller]
    pub(super) fn corners(&self, first: impl Into<Pos>, last: impl Into<Pos>) -> (Pos, Pos) {
        let (first, last) = (first.into(), last.into());
        let ordered = self.place(first) <= self.place(last) && first.col <= last.col;
        assert!(ordered, "{:?} is above or left of {:?}", last, first);
        (first, last)
    }
}
