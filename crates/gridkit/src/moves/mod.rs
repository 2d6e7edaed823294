//! Shortest paths where the cost belongs to the move: steps, jumps and slides, each at its own price.

mod budget;
mod route;
mod waves;

use crate::bits::{self, Bits};
use crate::board::Board;
use crate::geometry::positions_in;
use crate::{Distances, Grid, Pos, Step};

/// The ways to move among a grid's walls, each with its own cost.
///
/// Start from the walls, add moves with [`step`](Moves::step), [`slide`](Moves::slide) and
/// [`smash`](Moves::smash), and then search. Sources cost nothing, and may be walls.
///
/// ```
/// use gridkit::{Grid, Moves, Pos, Step, ORTHOGONAL};
///
/// let map = Grid::from_text("..#.. .###. ...#.");
/// let floor = Moves::new(&map, |&cell| cell == b'.');
///
/// // Walking is free, and a jump of up to two rows and columns costs 1.
/// let wizard = floor.clone().step(ORTHOGONAL, 0).step(&Step::square(2), 1);
/// assert_eq!(wizard.distance([Pos::ORIGIN], map.last()), Some(1));
///
/// let rook = floor.slide(ORTHOGONAL, usize::MAX, 1);
/// assert_eq!(rook.distance([Pos::ORIGIN], Pos::new(2, 2)), Some(2));
/// ```
///
/// # Cost
/// A search takes O(area × steps) time, however long the slides are, and O(area) memory. It moves
/// up to 64 cells of a row at once, so it is fastest where many cells share a distance. Where every
/// move is one step at cost 1, [`Maze::unit`](crate::Maze::unit) is faster.
///
/// # Panics
/// As [`Maze`](crate::Maze) does.
#[derive(Clone, Debug)]
pub struct Moves {
    board: Board,
    open: Bits,
    kinds: Vec<Kind>,
}

/// Moves that differ only in their step.
#[derive(Clone, Debug)]
struct Kind {
    steps: Vec<Step>,
    /// How many times a move may repeat its step: over 1 only for a slide.
    reach: usize,
    enters_walls: bool,
    cost: u32,
}

impl Moves {
    /// No moves yet, on a grid whose cells are walls unless they are `open`. Takes O(area) time.
    pub fn new<T>(grid: &Grid<T>, open: impl Fn(&T) -> bool) -> Moves {
        let board = Board::new(grid.shape, &[]);
        Moves { board, open: board.matching(grid, open), kinds: Vec::new() }
    }

    /// Adds each of `steps` as a move onto an open cell, whatever lies between.
    #[must_use]
    pub fn step(self, steps: &[Step], cost: u32) -> Moves {
        self.slide(steps, 1, cost)
    }

    /// Adds moves that take one of `steps` from 1 to `reach` times, over open cells only.
    #[must_use]
    pub fn slide(self, steps: &[Step], reach: usize, cost: u32) -> Moves {
        self.with(Kind { steps: steps.to_vec(), reach, enters_walls: false, cost })
    }

    /// Adds each of `steps` as a move onto any cell, even a wall.
    #[must_use]
    pub fn smash(self, steps: &[Step], cost: u32) -> Moves {
        self.with(Kind { steps: steps.to_vec(), reach: 1, enters_walls: true, cost })
    }

    /// The least cost from any of `sources` to `goal`, or `None` if there is no way.
    pub fn distance(&self, sources: impl IntoIterator<Item = Pos>, goal: Pos) -> Option<u32> {
        let goal = self.board.cell(goal);
        waves::search(self, sources, |first, cells, _| {
            first == goal & !63 && cells >> (goal % 64) & 1 == 1
        })
    }

    /// The least cost from any of `sources` to every cell.
    pub fn distances(&self, sources: impl IntoIterator<Item = Pos>) -> Distances {
        let mut distances = Distances::blank(self.board);
        let mut record = distances.recorder();
        waves::search(self, sources, move |first, cells, distance| {
            bits::ones(cells).for_each(|bit| record(first + bit, distance));
            false
        });
        distances
    }

    /// Calls `visit` with each cell that `sources` reach and its distance, nearest first. Unlike
    /// [`Moves::distances`], it keeps none of them.
    pub fn explore(&self, sources: impl IntoIterator<Item = Pos>, mut visit: impl FnMut(Pos, u32)) {
        let Board { origin, stride, .. } = self.board;
        waves::search(self, sources, |first, cells, distance| {
            // The word may start in the margin, which has no positions.
            let skip = cells.trailing_zeros() as usize;
            let cells = positions_in(cells >> skip, first + skip - origin, stride);
            cells.for_each(|pos| visit(pos, distance));
            false
        });
    }

    fn with(mut self, mut kind: Kind) -> Moves {
        let (shape, reach) = (self.board.shape, kind.reach);
        kind.steps.retain(|&step| reach > 0 && shape.fits(step) && step.manhattan() > 0);
        self.kinds.push(kind);

        // A longer step needs a wider margin.
        let steps: Vec<_> = self.kinds.iter().flat_map(|kind| kind.steps.clone()).collect();
        let board = Board::new(shape, &steps);
        if (board.stride, board.origin) == (self.board.stride, self.board.origin) {
            return self;
        }
        let mut open = Bits::new(board.size);
        for (from, to) in self.board.row_starts().zip(board.row_starts()) {
            open.add_span(to, self.open.span(from, shape.width()));
        }
        Moves { board, open, kinds: self.kinds }
    }
}
