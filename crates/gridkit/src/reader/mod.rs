//! Reading grids and positions inside proconio's `input!`.
//!
//! gridkit does not depend on proconio. The macros implement its traits in the caller's crate, for
//! whichever version that uses, and pass its words to the functions here.

mod stdin;

pub use crate::grid::one_of;
pub use stdin::Words;

use crate::error::or_panic;
use crate::{Grid, GridError, Pos, Shape};
use std::{any::type_name, fmt::Display, str::FromStr};

/// Reads a grid inside proconio's `input!`, from version 0.5 on, straight into its final place.
///
/// `grid!(rows, cols)` reads a map, a word for each row, as a `Grid<u8>`. `grid!(rows, cols, T)`
/// reads a table, a word for each cell, as a `Grid<T>`. `grid!()` and `grid!(T)` first read the
/// number of rows and then the number of columns. `grid!(..)` reads all the words that are left as a
/// map, for input that gives no size.
///
/// ```
/// use gridkit::grid;
/// use proconio::{input, source::once::OnceSource};
///
/// let source = OnceSource::from("2 3  S.# ..G  1 2 3 4 5 6");
/// input! { from source, map: with grid!(), tolls: with grid!(map.height(), map.width(), u32) }
/// assert_eq!(map.find(b'G').map(|goal| tolls[goal]), Some(6));
/// ```
///
/// # Panics
/// If [`Shape::checked`] refuses the size, or a row or a cell is missing or malformed. The message
/// says which. [`try_grid!`](crate::try_grid) returns the error instead.
#[macro_export]
macro_rules! grid {
    () => {
        $crate::readable!(None, Option<(usize, usize)>, $crate::Grid<u8>, $crate::reader::read_map)
    };
    (..) => {
        $crate::readable!((), (), $crate::Grid<u8>, $crate::reader::read_rest)
    };
    ($rows:expr, $cols:expr) => {
        $crate::readable!(
            Some(($rows, $cols)),
            Option<(usize, usize)>,
            $crate::Grid<u8>,
            $crate::reader::read_map
        )
    };
    ($rows:expr, $cols:expr, $cell:ty) => {
        $crate::readable!(
            Some(($rows, $cols)),
            Option<(usize, usize)>,
            $crate::Grid<$cell>,
            $crate::reader::read_table
        )
    };
    ($cell:ty) => {
        $crate::readable!(
            None,
            Option<(usize, usize)>,
            $crate::Grid<$cell>,
            $crate::reader::read_table
        )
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
            ($rows, $cols),
            (usize, usize),
            ::std::result::Result<$crate::Grid<u8>, $crate::GridError>,
            $crate::reader::checked_map,
            $crate::reader::one_of($alphabet)
        )
    };
}

/// Reads a row and a column inside proconio's `input!`, as a [`Pos`]. `pos!()` is for input that
/// counts them from 1, and `pos!(0)` for input that counts from 0.
///
/// ```
/// use gridkit::{pos, Pos};
/// use proconio::{input, source::once::OnceSource};
///
/// input! { from OnceSource::from("1 3  1 3"), start: with pos!(), goal: with pos!(0) }
/// assert_eq!((start, goal), (Pos::new(0, 2), Pos::new(1, 3)));
/// ```
///
/// # Panics
/// If either is missing, or is not an `i32`.
#[macro_export]
macro_rules! pos {
    () => {
        $crate::pos!(1)
    };
    ($first:expr) => {
        $crate::readable!($first, i32, $crate::Pos, $crate::reader::read_pos)
    };
}

/// Reads `count` positions inside proconio's `input!`, as a `Vec<Pos>`. Like [`pos!`], it counts
/// from 1 unless a second argument gives another start.
///
/// ```
/// use gridkit::{positions, Pos};
/// use proconio::{input, source::once::OnceSource};
///
/// input! { from OnceSource::from("2  1 1  1 3  4 5"), n: usize, walls: with positions!(n), more: with positions!(1, 0) }
/// assert_eq!((walls, more), (vec![Pos::ORIGIN, Pos::new(0, 2)], vec![Pos::new(4, 5)]));
/// ```
#[macro_export]
macro_rules! positions {
    ($count:expr) => {
        $crate::positions!($count, 1)
    };
    ($count:expr, $first:expr) => {
        $crate::readable!(
            ($count, $first),
            (usize, i32),
            ::std::vec::Vec<$crate::Pos>,
            $crate::reader::read_positions
        )
    };
}

/// A value that `input!` reads by calling `$read` with `$given`, the words and any `$extra`.
#[doc(hidden)]
#[macro_export]
macro_rules! readable {
    ($given:expr, $kind:ty, $output:ty, $read:expr $(, $extra:expr)?) => {{
        struct GridReader($kind);
        impl proconio::source::RuntimeReadable for GridReader {
            type Output = $output;
            #[inline(always)]
            fn read<R: ::std::io::BufRead, S: proconio::source::Source<R>>(self, source: &mut S) -> $output {
                $read(self.0, source, S::next_token $(, $extra)?)
            }
        }
        GridReader($given)
    }};
}

/// Takes the next word from a source, if there is one.
pub trait NextWord<S>: Fn(&mut S) -> Option<&str> {}

impl<S, F: Fn(&mut S) -> Option<&str>> NextWord<S> for F {}

/// What `grid!` reads without a type.
#[inline(always)]
pub fn read_map<S>(
    size: Option<(usize, usize)>,
    source: &mut S,
    next: impl NextWord<S>,
) -> Grid<u8> {
    let size = size.unwrap_or_else(|| pair("the grid's size", source, &next));
    or_panic(checked_map(size, source, next, |_| true))
}

/// What `grid!(..)` reads.
pub fn read_rest<S>((): (), source: &mut S, next: impl NextWord<S>) -> Grid<u8> {
    or_panic(Grid::from_rows(std::iter::from_fn(|| next(source).map(Vec::from))))
}

/// What `try_grid!` reads.
pub fn checked_map<S>(
    (rows, cols): (usize, usize),
    source: &mut S,
    next: impl NextWord<S>,
    known: impl Fn(u8) -> bool,
) -> Result<Grid<u8>, GridError> {
    let mut map = Grid::unfilled(Shape::checked(rows, cols)?);
    (1..=rows).try_for_each(|row| map.add_row(row, next(source), &known))?;
    Ok(map)
}

/// What `grid!` reads with a type.
pub fn read_table<S, T: FromStr>(
    size: Option<(usize, usize)>,
    source: &mut S,
    next: impl NextWord<S>,
) -> Grid<T> {
    let (rows, cols) = size.unwrap_or_else(|| pair("the grid's size", source, &next));
    let mut table = Grid::unfilled(Shape::new(rows, cols));
    for row in 1..=rows {
        let place = |col| format!("row {}, column {}", row, col + 1);
        table.cells.extend((0..cols).map(|col| parse(next(source), || place(col))));
    }
    table
}

/// What `pos!` reads.
#[inline(always)]
pub fn read_pos<S>(first: i32, source: &mut S, next: impl NextWord<S>) -> Pos {
    let (row, col): (i32, i32) = pair("a position", source, &next);
    Pos::new(row - first, col - first)
}

/// What `positions!` reads.
pub fn read_positions<S>(
    (count, first): (usize, i32),
    source: &mut S,
    next: impl NextWord<S>,
) -> Vec<Pos> {
    (0..count).map(|_| read_pos(first, source, &next)).collect()
}

#[inline(always)]
fn pair<S, T: FromStr>(place: &str, source: &mut S, next: &impl NextWord<S>) -> (T, T) {
    (parse(next(source), || place), parse(next(source), || place))
}

/// The value that `word` spells. `place` says where it is, for a panic's message.
#[inline(always)]
fn parse<T: FromStr, P: Display>(word: Option<&str>, place: impl FnOnce() -> P) -> T {
    let value = word.and_then(|word| word.parse().ok());
    value.unwrap_or_else(|| malformed(&place(), word, type_name::<T>()))
}

#[cold]
fn malformed(place: &dyn Display, word: Option<&str>, expected: &str) -> ! {
    let found = word.unwrap_or("the end of the input");
    panic!("{}: expected {}, found {}", place, expected, found)
}
