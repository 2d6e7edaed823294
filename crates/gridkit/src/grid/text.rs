//! Grids as text.

use crate::{print_lines, Grid, Print};
use std::fmt::{self, Display};

/// A map of bytes or characters as it was read: a line for each row, and no line break at the end.
///
/// ```
/// assert_eq!(gridkit::Grid::from_text("#. .#").to_string(), "#.\n.#");
/// ```
impl<T: Copy + Into<char>> Display for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // One write, since standard output is flushed at each write that ends a line.
        let mut text = Vec::with_capacity(self.area() + self.height());
        for row in self.rows() {
            let characters = row.iter().map(|&cell| cell.into());
            if characters.clone().fold(true, |all, character: char| all & character.is_ascii()) {
                text.extend(characters.map(|character| character as u8));
            } else {
                characters.for_each(|character| character.append_to(&mut text));
            }
            text.push(b'\n');
        }
        f.write_str(std::str::from_utf8(&text[..text.len() - 1]).map_err(|_| fmt::Error)?)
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

impl<T: Print> Grid<T> {
    /// Prints a table as judges expect it: a line for each row, with a space between values. Bytes
    /// show as numbers, so print a map with `println!("{map}")` instead.
    pub fn print(&self) {
        print_lines(self.rows().collect());
    }
}
