//! Turning input into a grid, or into an error that says what is wrong with it.

use crate::{Grid, Shape};
use std::fmt;

/// Why some input is not a grid. The message counts rows and columns from 1, as an editor does.
#[derive(Clone, PartialEq, Eq)]
pub struct GridError(String);

impl fmt::Display for GridError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Shows the message as a `String` would, since `unwrap` and `main` print errors this way.
impl fmt::Debug for GridError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

impl std::error::Error for GridError {}

impl Shape {
    /// Like [`Shape::new`], for a size that comes from input.
    ///
    /// # Errors
    /// If the shape has no cells, or more than [`Shape::MAX_AREA`].
    pub fn checked(rows: usize, cols: usize) -> Result<Shape, GridError> {
        let fault = match rows.saturating_mul(cols) {
            0 => "is empty",
            1..=Shape::MAX_AREA => return Ok(Shape { rows, cols }),
            _ => "is too large: the limit is 2^30 cells",
        };
        Err(GridError(format!("a {rows} x {cols} grid {fault}")))
    }
}

impl<T> Grid<T> {
    /// The grid made of `rows`, from the top, in time proportional to its area.
    ///
    /// # Errors
    /// If the rows differ in length, or [`Shape::checked`] refuses their size.
    pub fn from_rows<Row>(rows: impl IntoIterator<Item = Row>) -> Result<Self, GridError>
    where
        Row: IntoIterator<Item = T>,
    {
        let (mut cells, mut count, mut cols) = (Vec::new(), 0, None);
        for row in rows {
            let start = cells.len();
            cells.extend(row);
            count += 1;
            let length = cells.len() - start;
            check_length(count, length, *cols.get_or_insert(length))?;
        }
        let shape = Shape::checked(count, cols.unwrap_or(0))?;
        Ok(Grid { shape, cells })
    }
}

impl Grid<u8> {
    /// Takes a grid of a declared `shape` from `lines`, one byte to a cell, and leaves later lines
    /// unread. Time and memory follow the lines actually read, whatever `shape` claims.
    ///
    /// # Errors
    /// If a row is missing, has the wrong length, or holds a byte that is not in `alphabet`.
    ///
    /// ```
    /// use gridkit::{Grid, Shape};
    ///
    /// let error = Grid::parse(Shape::new(2, 3), b".#", "..#\n.o.".lines()).unwrap_err();
    /// assert_eq!(error.to_string(), "row 2, column 2: unknown character 'o'");
    /// ```
    pub fn parse<const N: usize>(
        shape: Shape,
        alphabet: &[u8; N],
        mut lines: impl Iterator<Item = impl AsRef<str>>,
    ) -> Result<Self, GridError> {
        // Neither fold exits early, so a row is checked with vector instructions.
        let known = |byte| alphabet.iter().fold(false, |any, &a| any | (a == byte));
        // Capped, since the shape is only a claim until the rows arrive.
        let mut cells = Vec::with_capacity(shape.area().min(1 << 22));
        for row in 1..=shape.rows {
            let missing = || GridError(format!("row {row} of {} is missing", shape.rows));
            let line = lines.next().ok_or_else(missing)?;
            let line = line.as_ref();
            if !line.bytes().fold(true, |all, byte| all & known(byte)) {
                let col = line.bytes().take_while(|&byte| known(byte)).count();
                let rest = String::from_utf8_lossy(&line.as_bytes()[col..]);
                let fault = format!("unknown character '{:.1}'", rest);
                return Err(GridError(format!("row {row}, column {}: {fault}", col + 1)));
            }
            check_length(row, line.len(), shape.cols)?;
            cells.extend_from_slice(line.as_bytes());
        }
        Ok(Grid { shape, cells })
    }
}

fn check_length(row: usize, length: usize, cols: usize) -> Result<(), GridError> {
    let ragged = || GridError(format!("row {row} has length {length}, expected {cols}"));
    (length == cols).then_some(()).ok_or_else(ragged)
}
