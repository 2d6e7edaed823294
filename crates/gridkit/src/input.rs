//! Reading a grid inside proconio's `input!`.
//!
//! gridkit does not depend on proconio. The macros implement its `RuntimeReadable` in the caller's
//! crate, for whichever version that uses, and pass its words to the functions here.

use crate::error::or_panic;
use crate::grid::one_of;
use crate::{Grid, GridError, Shape};
use std::{any::type_name, str::FromStr};

/// Reads a grid inside proconio's `input!`, from version 0.5 on, straight into its final place.
///
/// `grid!(rows, cols)` reads a map, a word for each row, as a `Grid<u8>`. `grid!(rows, cols, T)`
/// reads a table, a word for each cell, as a `Grid<T>`.
///
/// ```
/// use gridkit::{grid, Pos};
/// use proconio::{input, source::once::OnceSource};
///
/// let source = OnceSource::from("2 3  S.# ..G  1 2 3 4 5 6");
/// input! { from source, h: usize, w: usize, map: with grid!(h, w), tolls: with grid!(h, w, u32) }
/// assert_eq!(map.find(b'G').map(|goal| tolls[goal]), Some(6));
/// ```
///
/// # Panics
/// If [`Shape::checked`] refuses the size, or a row or a cell is missing or malformed. The message
/// says which. [`try_grid!`](crate::try_grid) returns the error instead.
#[macro_export]
macro_rules! grid {
    ($rows:expr, $cols:expr) => {
        $crate::readable!($rows, $cols, $crate::Grid<u8>, $crate::input::map)
    };
    ($rows:expr, $cols:expr, $cell:ty) => {
        $crate::readable!($rows, $cols, $crate::Grid<$cell>, $crate::input::table)
    };
}

/// Like [`grid!`] for a map, but also checks its alphabet, and reads a `Result` as
/// [`Grid::parse`] gives.
///
/// ```
/// use gridkit::try_grid;
/// use proconio::{input, source::once::OnceSource};
///
/// input! { from OnceSource::from("2 .# o."), n: usize, map: with try_grid!(n, n, b".#") }
/// assert_eq!(map.unwrap_err().to_string(), "row 2, column 1: unknown character 'o'");
/// ```
#[macro_export]
macro_rules! try_grid {
    ($rows:expr, $cols:expr, $alphabet:expr) => {
        $crate::readable!(
            $rows,
            $cols,
            ::std::result::Result<$crate::Grid<u8>, $crate::GridError>,
            $crate::input::checked_map,
            $alphabet
        )
    };
}

/// A value that `input!` reads by calling `$read` with the size, the words and any `$extra`.
#[doc(hidden)]
#[macro_export]
macro_rules! readable {
    ($rows:expr, $cols:expr, $output:ty, $read:expr $(, $extra:expr)?) => {{
        struct GridReader(usize, usize);
        impl proconio::source::RuntimeReadable for GridReader {
            type Output = $output;
            #[inline(always)]
            fn read<R: ::std::io::BufRead, S: proconio::source::Source<R>>(self, source: &mut S) -> $output {
                $read(self.0, self.1, source, S::next_token $(, $extra)?)
            }
        }
        GridReader($rows, $cols)
    }};
}

/// Takes the next word from a source, if there is one.
pub trait NextWord<S>: Fn(&mut S) -> Option<&str> {}

impl<S, F: Fn(&mut S) -> Option<&str>> NextWord<S> for F {}

/// What `grid!(rows, cols)` reads.
#[inline(always)]
pub fn map<S>(rows: usize, cols: usize, source: &mut S, next: impl NextWord<S>) -> Grid<u8> {
    or_panic(known_map(rows, cols, source, next, |_| true))
}

/// What `try_grid!` reads.
pub fn checked_map<S, const N: usize>(
    rows: usize,
    cols: usize,
    source: &mut S,
    next: impl NextWord<S>,
    alphabet: &[u8; N],
) -> Result<Grid<u8>, GridError> {
    known_map(rows, cols, source, next, one_of(alphabet))
}

fn known_map<S>(
    rows: usize,
    cols: usize,
    source: &mut S,
    next: impl NextWord<S>,
    known: impl Fn(u8) -> bool,
) -> Result<Grid<u8>, GridError> {
    let mut map = Grid::unfilled(Shape::checked(rows, cols)?);
    (1..=rows).try_for_each(|row| map.add_row(row, next(source), &known))?;
    Ok(map)
}

/// What `grid!(rows, cols, T)` reads.
pub fn table<S, T: FromStr>(
    rows: usize,
    cols: usize,
    source: &mut S,
    next: impl NextWord<S>,
) -> Grid<T> {
    let mut table = Grid::unfilled(Shape::new(rows, cols));
    for row in 1..=rows {
        table.cells.extend((0..cols).map(|col| {
            let word = next(source);
            let value = word.and_then(|word| word.parse().ok());
            value.unwrap_or_else(|| malformed(row, col + 1, word, type_name::<T>()))
        }));
    }
    table
}

#[cold]
fn malformed(row: usize, col: usize, word: Option<&str>, expected: &str) -> ! {
    let found = word.unwrap_or("the end of the input");
    panic!("row {}, column {}: expected {}, found {}", row, col, expected, found)
}
