//! Shortest paths where a move's cost depends only on the cell entered.
//!
//! `flood` can answer every query; `sweep` is a short cut that is tried first when there are few
//! sources and goals. `costs` says which of their kernels a maze needs.

mod costs;
mod flood;
mod portals;
mod race;
mod reach;
mod route;
mod sweep;
mod territories;

pub use costs::{Costs, Unit, Weighted, ZeroOne};
pub use portals::Portals;
pub use territories::Territories;

use crate::bits::Bits;
use crate::board::Board;
use crate::{Distances, Grid, Pos, Step, ORTHOGONAL};
use flood::{Flood, Found, Visit};

/// A grid prepared for searching: its walls, what each other cell costs to enter, and the steps
/// that a walker may take.
///
/// Any number of sources start at distance 0. A source is never entered, so it costs nothing and
/// may even be a wall. Steps jump: only the cell landed on matters.
///
/// [`Maze::new`] takes any costs and picks a search to suit. [`Maze::unit`] and [`Maze::zero_one`]
/// are shorter to write, and leave the other searches out of a bundle.
///
/// ```
/// use gridkit::{Grid, Maze, Pos, ORTHOGONAL};
///
/// let grid = Grid::from_text(".#. .D. .#.");
/// let maze = Maze::new(&grid, ORTHOGONAL, |&cell| match cell {
///     b'#' => None,    // a wall
///     b'D' => Some(1), // a door
///     _ => Some(0),    // free floor
/// });
/// assert_eq!(maze.distance([Pos::ORIGIN], Pos::new(2, 2)), Some(1));
/// assert_eq!(maze.distance([Pos::ORIGIN], Pos::new(0, 1)), None);
/// ```
///
/// # Cost
/// Preparing takes O(area) time. A search takes O(area × steps) time and O(area) memory. When some
/// cost is not 1, it also takes time in proportion to the greatest distance.
///
/// # Panics
/// If the grid, with a margin as wide as the longest step that fits in it, has 2³² cells; if a
/// method is given a position outside the grid; or if a distance would reach `u32::MAX`.
#[derive(Clone, Debug)]
pub struct Maze<C = Weighted> {
    board: Board,
    offsets: Vec<usize>,
    /// Whether the steps are those of [`ORTHOGONAL`], in any order.
    orthogonal: bool,
    /// The cells that are not walls.
    open: Bits,
    costs: C,
}

impl<C: Costs> Maze<C> {
    fn with_costs<T>(
        grid: &Grid<T>,
        steps: &[Step],
        open: impl Fn(&T) -> bool,
        costs: impl FnOnce(Board) -> C,
    ) -> Self {
        let orthogonal = steps.len() == 4 && ORTHOGONAL.iter().all(|step| steps.contains(step));
        let mut steps = steps.to_vec();
        steps.retain(|&step| grid.fits(step));
        let board = Board::new(grid.shape, &steps);
        let offsets = steps.iter().map(|step| board.offset(step)).collect();
        Maze { board, offsets, orthogonal, open: board.matching(grid, open), costs: costs(board) }
    }

    /// The least cost from any of `sources` to `goal`, or `None` if there is no way.
    pub fn distance(&self, sources: impl IntoIterator<Item = Pos>, goal: Pos) -> Option<u32> {
        let (sources, goal) = (self.board.list(sources), self.board.cell(goal));
        let short_cut = C::short_cut(self, &sources, &[], &[goal as u32]);
        let found = short_cut.unwrap_or_else(|| self.flood(sources, move |cell, _| cell == goal));
        found.map(|(_, distance)| distance)
    }

    /// The least cost from any of `sources` to every cell.
    pub fn distances(&self, sources: impl IntoIterator<Item = Pos>) -> Distances {
        let (sources, mut distances) = (self.board.set(sources), Distances::blank(self.board));
        let mut record = distances.recorder();
        sources.members().for_each(|cell| record(cell, 0));
        Flood::from_crowd(self, &sources).run(self, move |cell, distance| {
            record(cell, distance);
            false
        });
        distances
    }

    /// Like [`Maze::distances`], but goes no farther than the nearest of `goals`, if any.
    ///
    /// ```
    /// use gridkit::{Grid, Maze, ORTHOGONAL};
    ///
    /// let grid = Grid::from_text("...ox.");
    /// let maze = Maze::unit(&grid, ORTHOGONAL, |_| true);
    /// let field = maze.distances_until(grid.find(b'o'), grid.find_all(b'x'));
    /// assert_eq!(field.to_text(), ". . 1 0 1 .\n");
    /// ```
    pub fn distances_until(
        &self,
        sources: impl IntoIterator<Item = Pos>,
        goals: impl IntoIterator<Item = Pos>,
    ) -> Distances {
        let mut distances = Distances::default();
        self.distances_into(&mut distances, sources, goals);
        distances
    }

    /// Like [`Maze::distances_until`], in the memory of `distances`, which may come from any maze.
    pub fn distances_into(
        &self,
        distances: &mut Distances,
        sources: impl IntoIterator<Item = Pos>,
        goals: impl IntoIterator<Item = Pos>,
    ) {
        let goals = self.board.set(goals);
        distances.reset(self.board);
        let (mut record, is_goal) = (distances.recorder(), goals.tester());
        self.flood(self.board.list(sources), move |cell, distance| {
            record(cell, distance);
            is_goal(cell)
        });
    }

    /// Calls `visit` with each cell that `sources` reach and its distance, nearest first. Unlike
    /// [`Maze::distances`], it keeps none of them.
    pub fn explore(&self, sources: impl IntoIterator<Item = Pos>, mut visit: impl FnMut(Pos, u32)) {
        let board = self.board;
        self.flood(board.list(sources), move |cell, distance| {
            visit(board.position(cell), distance);
            false
        });
    }

    /// Makes `pos` a wall, or opens it at the cost that it last had: 1 if it never had one.
    #[track_caller]
    pub fn set_open(&mut self, pos: Pos, open: bool) {
        self.open.set(self.board.cell(pos), open);
    }

    fn flood(&self, sources: Vec<u32>, visit: impl Visit) -> Found {
        let mut flood = Flood::over(&self.open);
        flood.add_sources(sources);
        flood.run(self, visit)
    }
}
