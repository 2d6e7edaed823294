//! Turning input into a grid, or into an error that says what is wrong with it.

use crate::error::or_panic;
use crate::{Grid, GridError, Shape};

impl<T> Grid<T> {
    /// The grid made of `rows`, from the top, in time proportional to its area. [`Grid::from`]
    /// does the same, and panics instead of failing.
    ///
    /// # Errors
    /// If the rows differ in length, or [`Shape::checked`] refuses their size.
    pub fn from_rows<Row>(rows: impl IntoIterator<Item = Row>) -> Result<Self, GridError>
    where
        Row: IntoIterator<Item = T>,
    {
        let (mut rows, mut cells, mut count, mut cols) = (rows.into_iter(), Vec::new(), 0, 0);
        while let Some(row) = rows.next() {
            let start = cells.len();
            cells.extend(row);
            count += 1;
            if count == 1 {
                cols = cells.len();
                cells.reserve(cols.saturating_mul(rows.size_hint().0).min(TRUSTED_AREA));
            }
            check_length(count, cells.len() - start, cols)?;
        }
        Ok(Grid { shape: Shape::checked(count, cols)?, cells })
    }
}

/// The grid made of what `input!` reads as `[Bytes; rows]` or `[[T; cols]; rows]`.
///
/// # Panics
/// Where [`Grid::from_rows`] fails.
impl<T> From<Vec<Vec<T>>> for Grid<T> {
    #[track_caller]
    fn from(rows: Vec<Vec<T>>) -> Self {
        or_panic(Grid::from_rows(rows))
    }
}

impl Grid<u8> {
    /// The map with a row for each word of `text`, one byte to a cell, for input that gives no size.
    ///
    /// # Panics
    /// Where [`Grid::from_rows`] fails.
    #[track_caller]
    pub fn from_text(text: &str) -> Self {
        or_panic(Grid::from_rows(text.split_ascii_whitespace().map(str::bytes)))
    }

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
        let mut map = Grid::unfilled(shape);
        for row in 1..=shape.height() {
            map.add_row(row, lines.next().as_ref().map(AsRef::as_ref), one_of(alphabet))?;
        }
        Ok(map)
    }

    /// Adds `line` to an [`unfilled`](Grid::unfilled) map as its row number `row`.
    pub(crate) fn add_row(
        &mut self,
        row: usize,
        line: Option<&str>,
        known: impl Fn(u8) -> bool,
    ) -> Result<(), GridError> {
        let missing = || GridError(format!("row {row} of {} is missing", self.shape.rows));
        let line = line.ok_or_else(missing)?.as_bytes();
        // A fold has no early exit, so it checks the row with vector instructions.
        if !line.iter().fold(true, |all, &byte| all & known(byte)) {
            let col = line.iter().take_while(|&&byte| known(byte)).count();
            let fault = format!("unknown character '{:.1}'", String::from_utf8_lossy(&line[col..]));
            return Err(GridError(format!("row {row}, column {}: {fault}", col + 1)));
        }
        check_length(row, line.len(), self.shape.width())?;
        self.cells.extend_from_slice(line);
        Ok(())
    }
}

/// A size is only a claim until the rows arrive, so no more cells than this are reserved for it.
const TRUSTED_AREA: usize = 1 << 24;

impl<T> Grid<T> {
    /// A grid whose cells are still to be added.
    pub(crate) fn unfilled(shape: Shape) -> Self {
        Grid { shape, cells: Vec::with_capacity(shape.area().min(TRUSTED_AREA)) }
    }
}

/// The test for a byte of `alphabet`.
pub fn one_of<const N: usize>(alphabet: &[u8; N]) -> impl Fn(u8) -> bool + Copy + '_ {
    move |byte| alphabet.iter().fold(false, |any, &known| any | (known == byte))
}

fn check_length(row: usize, length: usize, cols: usize) -> Result<(), GridError> {
    let ragged = || GridError(format!("row {row} has length {length}, expected {cols}"));
    (length == cols).then_some(()).ok_or_else(ragged)
}
