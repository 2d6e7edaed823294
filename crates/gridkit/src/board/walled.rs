//! A grid on a board, for the searches that the caller writes.

use super::Board;
use crate::bits::{full_span, Bits};
use crate::{Grid, Pos, Space, Step};
use std::ops::{Index, IndexMut};

/// How thick the wall is: enough for a knight's move.
const THICKNESS: u32 = 2;

/// A place in a [`Walled`] grid or in its wall. It suits every such grid of the same shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u32);

/// A grid inside a wall, for a faster [`Bfs`](crate::Bfs) or [`Dijkstra`](crate::Dijkstra).
///
/// A place in it is a [`Cell`], which is a single number. A step off the grid lands in the wall, so
/// no step needs an edge test. A reference to the grid is the [`Space`] of its cells.
///
/// ```
/// use gridkit::{Bfs, Grid, Pos, ORTHOGONAL};
///
/// // Climb at most one letter with each step. Nothing can climb the wall.
/// let hill = Grid::from_text("abz dcd").walled(u8::MAX);
/// let mut bfs = Bfs::with_distances(&hill, [hill.cell(Pos::ORIGIN)]);
/// while let Some((cell, _steps)) = bfs.pop() {
///     bfs.extend(hill.neighbors(cell, ORTHOGONAL).filter(|&next| hill[next] <= hill[cell] + 1));
/// }
/// assert_eq!(bfs.known_distance(hill.cell((1, 0))), Some(3));
/// ```
///
/// # Panics
/// If a step starts in the wall, since it could lead to the far side of the grid.
#[derive(Clone, Debug)]
pub struct Walled<T> {
    board: Board,
    cells: Vec<T>,
    /// The cells that are not in the wall.
    inside: Bits,
}

impl<T: Clone> Grid<T> {
    /// A copy of this grid with `wall` all round it. Unlike [`Grid::padded`], it moves no position.
    #[inline(always)]
    pub fn walled(&self, wall: T) -> Walled<T> {
        let board = Board::new(self.shape, &[Step::new(1, 1) * THICKNESS]);
        let (mut cells, mut inside) = (vec![wall; board.size], Bits::new(board.size));
        for (row, start) in self.rows().zip(board.row_starts()) {
            cells[start..][..row.len()].clone_from_slice(row);
            inside.add_span(start, full_span(row.len()));
        }
        Walled { board, cells, inside }
    }
}

impl<T> Walled<T> {
    /// The cell at `pos`.
    ///
    /// # Panics
    /// If `pos` is outside the grid.
    #[inline(always)]
    #[track_caller]
    pub fn cell(&self, pos: impl Into<Pos>) -> Cell {
        Cell(self.board.cell(pos.into()) as u32)
    }

    /// The position of `cell`, or `None` if it is in the wall. This takes a division.
    #[inline]
    pub fn pos(&self, cell: Cell) -> Option<Pos> {
        self.inside.has(cell.0 as usize).then(|| self.board.position(cell.0 as usize))
    }

    /// The cell that `step` leads to from `cell`. It may be in the wall.
    ///
    /// # Panics
    /// If `step` moves more than two rows or more than two columns.
    #[inline(always)]
    #[track_caller]
    pub fn step(&self, cell: Cell, step: Step) -> Cell {
        self.check(cell, &[step]);
        Cell(cell.0.wrapping_add(self.board.offset(&step) as u32))
    }

    /// [`Walled::step`] for each of `steps`, in their order.
    #[inline(always)]
    #[track_caller]
    pub fn neighbors<'a>(&self, cell: Cell, steps: &'a [Step]) -> impl Iterator<Item = Cell> + 'a {
        self.check(cell, steps);
        let board = self.board;
        steps.iter().map(move |step| Cell(cell.0.wrapping_add(board.offset(step) as u32)))
    }

    /// The compiler removes the loop if `steps` are constant.
    #[inline(always)]
    #[track_caller]
    fn check(&self, cell: Cell, steps: &[Step]) {
        for step in steps {
            assert!(
                step.is_within(THICKNESS),
                "a step could jump the wall, which is two cells thick"
            );
        }
        assert!(self.inside.has(cell.0 as usize), "a step starts in the wall");
    }
}

impl<T> Index<Cell> for Walled<T> {
    type Output = T;

    #[inline(always)]
    #[track_caller]
    fn index(&self, cell: Cell) -> &T {
        &self.cells[cell.0 as usize]
    }
}

impl<T> IndexMut<Cell> for Walled<T> {
    #[inline(always)]
    #[track_caller]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.cells[cell.0 as usize]
    }
}

impl<T> Space for &Walled<T> {
    type State = Cell;

    #[inline(always)]
    fn size(&self) -> usize {
        self.cells.len()
    }

    #[inline(always)]
    #[track_caller]
    fn index(&self, cell: Cell) -> usize {
        Space::index(&self.cells.len(), cell.0 as usize)
    }
}
