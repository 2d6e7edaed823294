//! Shortest paths where a move's cost depends only on the cell entered.
//!
//! Positions become *cells*, which index a flat board with a margin of wall on every side, and
//! steps become offsets. `flood` is the search behind every query; `sweep` is a short cut that
//! [`Maze::distance`] tries first.

mod board;
mod distances;
mod flood;
mod sweep;

pub use distances::Distances;

use crate::{Grid, Pos, Step, ORTHOGONAL};
use board::Board;
use flood::Flood;

/// A grid prepared for searching: its walls, what each other cell costs to enter, and the steps
/// that a walker may take.
///
/// Any number of sources start at distance 0. A source is never entered, so it costs nothing and
/// may even be a wall. Steps jump: only the cell landed on matters.
///
/// ```
/// use gridkit::{Grid, Maze, Pos, ORTHOGONAL};
///
/// let grid = Grid::from_rows([*b".#.", *b".D.", *b".#."])?;
/// let maze = Maze::new(&grid, ORTHOGONAL, |&cell| match cell {
///     b'#' => None,    // a wall
///     b'D' => Some(1), // a door
///     _ => Some(0),    // free floor
/// });
/// assert_eq!(maze.distance([Pos::ORIGIN], Pos::new(2, 2)), Some(1));
/// assert_eq!(maze.distance([Pos::ORIGIN], Pos::new(0, 1)), None);
/// # Ok::<(), gridkit::GridError>(())
/// ```
///
/// # Cost
/// A search takes O(area × steps) time and O(area) memory. When some cost is not 1, it also takes
/// time in proportion to the greatest distance.
///
/// # Panics
/// Every method panics if given a position outside the grid, and a search panics if a distance
/// would reach `u32::MAX`.
#[derive(Clone, Debug)]
pub struct Maze {
    board: Board,
    /// In groups of four, so that the inner loop unrolls. Spare places hold 0, which leads nowhere.
    offsets: Vec<[usize; 4]>,
    /// One bit for each cell, set unless it is a wall.
    open: Vec<u8>,
    /// The cost of entering each cell; empty while all are 1.
    costs: Vec<u8>,
}

impl Maze {
    /// Prepares `grid` in O(area) time. `cost` gives the cost of entering a cell, or `None` for a
    /// wall; it may be asked about a cell twice.
    ///
    /// # Panics
    /// If the grid, with a margin as wide as the longest step that fits in it, has 2³² cells.
    pub fn new<T>(grid: &Grid<T>, steps: &[Step], cost: impl Fn(&T) -> Option<u8>) -> Maze {
        let (board, offsets) = Board::new(grid.shape, steps);
        let (mut open, mut costs) = (vec![0; board.size / 8], Vec::new());
        let mut line = vec![0; board.stride];
        for (row, start) in grid.rows().zip((board.origin..).step_by(board.stride)) {
            let mut unit = true;
            for (byte, cell) in line.iter_mut().zip(row) {
                let cost = cost(cell);
                *byte = u8::from(cost.is_some());
                unit &= cost.unwrap_or(1) == 1;
            }
            board::pack(&line, &mut open[start / 8..]);
            if !unit {
                costs.resize(board.size, 1);
                for (byte, cell) in costs[start..].iter_mut().zip(row) {
                    *byte = cost(cell).unwrap_or(1);
                }
            }
        }
        Maze {
            board,
            offsets,
            open,
            costs,
        }
    }

    /// Changes the cost of entering `pos`; `None` makes it a wall. Takes constant time, except
    /// that a maze's first cost other than 1 takes O(area).
    #[track_caller]
    pub fn set(&mut self, pos: Pos, cost: Option<u8>) {
        let cell = self.board.cell(pos);
        self.open[cell / 8] &= !(1 << (cell % 8));
        self.open[cell / 8] |= u8::from(cost.is_some()) << (cell % 8);
        if let Some(cost) = cost.filter(|&cost| cost != 1 || !self.costs.is_empty()) {
            self.costs.resize(self.board.size, 1);
            self.costs[cell] = cost;
        }
    }

    /// The least cost from any of `sources` to `goal`, or `None` if there is no way.
    pub fn distance(&self, sources: impl IntoIterator<Item = Pos>, goal: Pos) -> Option<u32> {
        let (sources, goal) = (self.board.cells(sources), self.board.cell(goal));
        let plain = self.costs.is_empty() && self.board.offsets(ORTHOGONAL) == self.offsets;
        if let (&[source], true) = (&sources[..], plain) {
            if let Some(answer) = sweep::distance(self, source as usize, goal) {
                return answer;
            }
        }
        let found = Flood::default().run(self, [Vec::new(), sources], |cell, _| cell == goal);
        found.map(|(_, distance)| distance)
    }

    /// A cheapest route from one of `sources` to `goal`, with both ends, or `None` if there is none.
    ///
    /// ```
    /// use gridkit::{Grid, Maze, Pos, ORTHOGONAL};
    ///
    /// let grid = Grid::from_rows([*b".#", *b".."])?;
    /// let maze = Maze::new(&grid, ORTHOGONAL, |&cell| (cell != b'#').then_some(1));
    /// let route = maze.path([Pos::ORIGIN], Pos::new(1, 1));
    /// assert_eq!(route, Some(vec![Pos::ORIGIN, Pos::new(1, 0), Pos::new(1, 1)]));
    /// # Ok::<(), gridkit::GridError>(())
    /// ```
    pub fn path(&self, sources: impl IntoIterator<Item = Pos>, goal: Pos) -> Option<Vec<Pos>> {
        let (sources, goal) = (self.board.cells(sources), self.board.cell(goal));
        // A cell was claimed by whichever of its neighbours was visited first. Ranks count down,
        // so that untouched memory reads as never visited.
        let (mut ranks, mut rank) = (vec![0; self.board.size], u32::MAX);
        Flood::default().run(self, [Vec::new(), sources.clone()], |cell, _| {
            rank -= 1;
            ranks[cell] = rank;
            cell == goal
        })?;
        sources
            .iter()
            .for_each(|&cell| ranks[cell as usize] = u32::MAX);
        let parent = |&cell: &usize| {
            let before = self
                .offsets
                .iter()
                .flatten()
                .map(|&offset| cell.wrapping_sub(offset));
            before
                .max_by_key(|&cell| ranks[cell])
                .filter(|_| ranks[cell] != u32::MAX)
        };
        let route = std::iter::successors(Some(goal), parent);
        let mut route: Vec<Pos> = route.map(|cell| self.board.position(cell)).collect();
        route.reverse();
        Some(route)
    }

    /// A nearest one of `goals` that `runners` reach strictly before any of `chasers`, with its
    /// distance. Every cheapest route to it stays ahead of the chasers too. Takes one search if
    /// every cost is 1, else two.
    ///
    /// ```
    /// use gridkit::{Grid, Maze, Pos, ORTHOGONAL};
    ///
    /// let grid = Grid::from_rows([*b"EF.J...E"])?;
    /// let maze = Maze::new(&grid, ORTHOGONAL, |_| Some(1));
    /// let [runners, fires, exits] = [b'J', b'F', b'E'].map(|mark| grid.find_all(mark));
    /// assert_eq!(maze.race(runners, fires, exits), Some((Pos::new(0, 7), 4)));
    /// # Ok::<(), gridkit::GridError>(())
    /// ```
    pub fn race(
        &self,
        runners: impl IntoIterator<Item = Pos>,
        chasers: impl IntoIterator<Item = Pos>,
        goals: impl IntoIterator<Item = Pos>,
    ) -> Option<(Pos, u32)> {
        let board = self.board;
        let mut teams = [board.cells(chasers), board.cells(runners)];
        let (goals, mut flood, mut deadlines) = (board.subset(goals), Flood::default(), Vec::new());
        if !self.costs.is_empty() {
            deadlines.resize(board.size, u32::MAX);
            flood.run(
                self,
                [Vec::new(), std::mem::take(&mut teams[0])],
                |cell, far| {
                    deadlines[cell] = far;
                    false
                },
            );
        }
        let in_time = |cell, far| far < *deadlines.get(cell).unwrap_or(&u32::MAX);
        let (cell, distance) = flood.run(self, teams, |cell, far| {
            board::has(&goals, cell) && in_time(cell, far)
        })?;
        Some((board.position(cell), distance))
    }
}
