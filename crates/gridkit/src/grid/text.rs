//! Grids as text.

use crate::Grid;
use std::fmt::{self, Display};

/// A map of bytes or characters as it was read: a line for each row, and no line break at the end.
///
/// ```
/// assert_eq!(gridkit::Grid::from_text("#. .#").to_string(), "#.\n.#");
/// ```
impl<T: Copy + Into<char>> Display for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // One write, since standard output is flushed at each write that ends a line.
        let mut text = String::new();
        for row in self.rows() {
            text.extend(row.iter().map(|&cell| cell.into()).chain(['\n']));
        }
        f.write_str(&text[..text.len() - 1])
    }
}

impl<T: Display> Grid<T> {
    /// One line for each row, with the values right-aligned, in O(area) time. Bytes show as numbers.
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
