//! Grids and fields as aligned text.
//!
//! These are methods rather than `Display`, because a bundler must keep the trait implementations
//! of every type in use, and can drop a method that nothing calls.

use crate::{Distances, Grid};
use std::fmt::Display;

impl<T: Display> Grid<T> {
    /// One line for each row, with the values right-aligned, in O(area) time. Map bytes to `char`
    /// to see them as characters.
    ///
    /// ```
    /// let grid = gridkit::Grid::from_rows([[1, 20], [-3, 4]])?;
    /// assert_eq!(grid.to_text(), " 1 20\n-3  4\n");
    /// # Ok::<(), gridkit::GridError>(())
    /// ```
    pub fn to_text(&self) -> String {
        let words = self.map(T::to_string);
        let widths = words.cells.iter().map(|word| word.chars().count());
        let width = widths.max().unwrap_or(0);
        let aligned = words.map(|word| format!("{word:>width$}"));
        aligned.rows().map(|row| row.join(" ") + "\n").collect()
    }
}

impl Distances {
    /// Like [`Grid::to_text`], with `.` for a cell that was not reached.
    pub fn to_text(&self) -> String {
        let word = |cell: &Option<u32>| cell.map_or(".".to_owned(), |far| far.to_string());
        self.to_grid().map(word).to_text()
    }
}
