//! The distance to every cell at once.

use super::Board;
use crate::{Grid, Pos, Shape};
use std::ops::Add;

/// The distance to each cell that a search reached; a *field*.
///
/// ```
/// use gridkit::{Grid, Maze, Pos, ORTHOGONAL};
///
/// let grid = Grid::from_text("o..#. ..o#.");
/// let maze = Maze::unit(&grid, ORTHOGONAL, |&cell| cell != b'#');
/// let field = maze.distances(grid.find_all(b'o'));
/// assert_eq!(field.get(Pos::new(1, 1)), Some(1));
/// assert_eq!(field.get(Pos::new(1, 4)), None);
/// assert_eq!(field.iter().count(), 6);
/// ```
#[derive(Clone, Debug)]
pub struct Distances {
    board: Board,
    /// Each distance plus one, so that untouched memory reads as unreached.
    field: Vec<u32>,
}

impl Distances {
    /// The shape of the grid that was searched, in constant time.
    pub fn shape(&self) -> Shape {
        self.board.shape
    }

    /// The distance to `pos`, or `None` if it was not reached, in constant time.
    ///
    /// # Panics
    /// If `pos` is outside the grid.
    #[inline]
    #[track_caller]
    pub fn get(&self, pos: Pos) -> Option<u32> {
        self.field[self.board.cell(pos)].checked_sub(1)
    }

    /// Each reached cell with its distance, in reading order and O(area) time.
    pub fn iter(&self) -> impl Iterator<Item = (Pos, u32)> + '_ {
        let rows = self.field[self.board.origin..].chunks(self.board.stride);
        rows.zip(0..).flat_map(|(line, row)| {
            // The fold is vectorised, so the rows that a short search left empty cost little.
            let any = line.iter().fold(0, |any, stored| any | stored) != 0;
            let line = if any { line } else { &[] };
            let reached = line.iter().zip(0..).filter(|&(&stored, _)| stored != 0);
            reached.map(move |(stored, col)| (Pos { row, col }, stored - 1))
        })
    }

    /// The distances as a grid, in O(area) time.
    pub fn to_grid(&self) -> Grid<Option<u32>> {
        Grid::from_fn(self.shape(), |pos| self.get(pos))
    }

    /// The distances as a grid of plain numbers, with `unreached` for the other cells, in O(area)
    /// time and the same memory.
    pub fn into_grid(self, unreached: u32) -> Grid<u32> {
        let (shape, mut cells) = (self.board.shape, self.field);
        for (row, start) in self.board.row_starts().enumerate() {
            cells.copy_within(start..start + shape.width(), row * shape.width());
        }
        cells.truncate(shape.area());
        cells.iter_mut().for_each(|cell| *cell = cell.checked_sub(1).unwrap_or(unreached));
        Grid { shape, cells }
    }

    /// Like [`Grid::to_text`], with `.` for a cell that was not reached.
    pub fn to_text(&self) -> String {
        let word = |cell: &Option<u32>| cell.map_or(".".to_owned(), |far| far.to_string());
        self.to_grid().map(word).to_text()
    }

    pub(crate) fn blank(board: Board) -> Distances {
        Distances { board, field: vec![0; board.size] }
    }

    /// Becomes [`Distances::blank`] in the same memory.
    pub(crate) fn reset(&mut self, board: Board) {
        self.board = board;
        self.field.clear();
        self.field.resize(board.size, 0);
    }

    /// A function that records a cell's distance.
    #[inline]
    pub(crate) fn recorder(&mut self) -> impl FnMut(usize, u32) + '_ {
        let field = &mut self.field[..];
        move |cell, distance| field[cell] = distance + 1
    }
}

/// The sum of two fields, on the cells that both reached, in O(area) time: the cost of meeting there.
///
/// # Panics
/// If their shapes differ, or a sum would reach `u32::MAX`.
impl Add for Distances {
    type Output = Distances;

    #[track_caller]
    fn add(mut self, other: Distances) -> Distances {
        let (shape, mut overflows) = (self.board.shape, 0);
        assert!(shape == other.board.shape, "the fields differ in shape");
        for (ours, theirs) in self.board.row_starts().zip(other.board.row_starts()) {
            let row = &mut self.field[ours..][..shape.width()];
            for (stored, &other) in row.iter_mut().zip(&other.field[theirs..]) {
                // A mask instead of a branch, so that the compiler uses vector instructions.
                let both = u32::from((*stored != 0) & (other != 0)).wrapping_neg();
                *stored = stored.wrapping_add(other).wrapping_sub(1) & both;
                overflows |= u32::from(*stored < other) & both;
            }
        }
        assert!(overflows == 0, "a distance overflows u32");
        self
    }
}

/// A field of one unreached cell, to give to [`Maze::distances_into`](crate::Maze::distances_into).
impl Default for Distances {
    fn default() -> Distances {
        Distances::blank(Board::new(Shape::new(1, 1), &[]))
    }
}
