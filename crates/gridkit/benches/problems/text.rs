//! Boards and tables as the text of an input.

use crate::boards::{Rows, USUAL};
use fastrand::Rng;

/// A board of the family named `kind`.
pub fn board(rng: &mut Rng, kind: &str, side: usize) -> Rows {
    let (_, family) = USUAL.iter().find(|family| family.0 == kind).expect("a known family");
    family(rng, side)
}

/// The board in a problem's own `symbols`: one for an open cell, then one for a wall.
pub fn map(board: &Rows, symbols: &str) -> String {
    let symbol = |&cell: &u8| char::from(symbols.as_bytes()[usize::from(cell == 0)]);
    board.iter().flat_map(|row| row.iter().map(symbol).chain(['\n'])).collect()
}

/// Puts two `marks` on the first and last cells.
pub fn with_ends(map: String, marks: &str) -> String {
    format!("{}{}{}\n", &marks[..1], &map[1..map.len() - 2], &marks[1..])
}

pub fn table<T: ToString>(rows: &[Vec<T>]) -> String {
    let line = |row: &Vec<T>| row.iter().map(T::to_string).collect::<Vec<_>>().join(" ") + "\n";
    rows.iter().map(line).collect()
}

/// A square table.
pub fn numbers(side: usize, mut value: impl FnMut(usize, usize) -> u32) -> String {
    table(&(0..side).map(|row| (0..side).map(|col| value(row, col)).collect()).collect::<Vec<_>>())
}

/// The top left and the bottom right of random rectangles in a square, counted from 1.
pub fn rectangles(rng: &mut Rng, side: u32, count: usize) -> String {
    let rectangle = |_| {
        let (top, left) = (rng.u32(1..=side), rng.u32(1..=side));
        vec![top, left, rng.u32(top..=side), rng.u32(left..=side)]
    };
    table(&(0..count).map(rectangle).collect::<Vec<_>>())
}
