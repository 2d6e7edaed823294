//! Dynamic programming over the routes that go only right and down.
//!
//! Along a row each value waits for the one before. Along a rising diagonal none waits for another,
//! so the work goes diagonal by diagonal, where the compiler can use vector instructions.

use crate::Grid;

impl<T: Copy> Grid<T> {
    /// Gives each cell the value `combine(cell, above, left)` of its own content and two
    /// neighbours' values, and returns the last cell's. The value above the first cell is `start`,
    /// and every other one off the grid is `outside`. Takes O(area) time and O(rows) memory.
    ///
    /// ```
    /// let tolls = gridkit::Grid::from_rows([[1, 3, 1], [1, 5, 1], [4, 2, 1]])?;
    /// let cheapest = tolls.fold_routes(0, u32::MAX, |toll, above, left| above.min(left) + toll);
    /// assert_eq!(cheapest, 7);
    /// assert_eq!(tolls.fold_routes(1, 0, |_, above, left| above + left), 6);
    /// # Ok::<(), gridkit::GridError>(())
    /// ```
    pub fn fold_routes<U: Copy>(&self, start: U, outside: U, combine: impl Fn(&T, U, U) -> U) -> U {
        let (rows, cols) = (self.shape.height(), self.shape.width());
        // The values on the last diagonal and on this one, by row, after one for the row above.
        let (mut last, mut this) = (vec![outside; 1 + rows], vec![outside; 1 + rows]);
        let mut cells = Vec::new();
        last[0] = start;
        for diagonal in 0..rows + cols - 1 {
            let (top, end) = (diagonal.saturating_sub(cols - 1), rows.min(diagonal + 1));
            let all = &self.cells[..];
            cells.clear();
            cells.extend((top..end).map(move |row| all[row * cols + diagonal - row]));
            let before = last[top..].iter().zip(&last[top + 1..]);
            for ((value, cell), (&above, &left)) in
                this[top + 1..].iter_mut().zip(&cells).zip(before)
            {
                *value = combine(cell, above, left);
            }
            last[0] = outside;
            std::mem::swap(&mut last, &mut this);
        }
        last[rows]
    }
}
