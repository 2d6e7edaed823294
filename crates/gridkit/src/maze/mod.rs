//! Shortest paths where a move's cost depends only on the cell entered.
//!
//! Positions become *cells*, which index a flat board with a margin of wall on every side, and
//! steps become offsets. `flood` can answer every query; `sweep` is a short cut that is tried
//! first when there are few sources and goals.

mod board;
mod distances;
mod flood;
mod sweep;

pub use distances::Distances;

use crate::{bits, Grid, Pos, Step, ORTHOGONAL};
use board::Board;
use flood::{Flood, Found};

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
    offsets: Vec<usize>,
    /// Whether the steps are those of [`ORTHOGONAL`], in any order.
    orthogonal: bool,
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
        let orthogonal = steps.len() == 4 && ORTHOGONAL.iter().all(|step| steps.contains(step));
        let mut steps = steps.to_vec();
        steps.retain(|&step| grid.shape.fits(step));
        let board = Board::new(grid.shape, &steps);
        let offsets = steps.iter().map(|step| board.offset(step)).collect();
        let (mut open, mut costs) = (vec![0; board.size / 8], Vec::new());
        let mut line = vec![0; board.stride];
        for (row, start) in grid.rows().zip((board.origin..).step_by(board.stride)) {
            let mut unit = true;
            for (byte, cell) in line.iter_mut().zip(row) {
                let cost = cost(cell);
                *byte = u8::from(cost.is_some());
                unit &= cost.unwrap_or(1) == 1;
            }
            bits::pack(&line, &mut open[start / 8..]);
            if !unit {
                costs.resize(board.size, 1);
                for (byte, cell) in costs[start..].iter_mut().zip(row) {
                    *byte = cost(cell).unwrap_or(1);
                }
            }
        }
        Maze { board, offsets, orthogonal, open, costs }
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
        let flood = || Flood::default().run(self, &sources, &[], move |cell, _| cell == goal);
        let found = sweep::race(self, &sources, &[], &[goal as u32]).unwrap_or_else(flood);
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
        Flood::default().run(self, &sources, &[], |cell, _| {
            rank -= 1;
            ranks[cell] = rank;
            cell == goal
        })?;
        sources.iter().for_each(|&cell| ranks[cell as usize] = u32::MAX);
        let parent = |&cell: &usize| {
            let before = self.offsets.iter().map(|&offset| cell.wrapping_sub(offset));
            before.max_by_key(|&cell| ranks[cell]).filter(|_| ranks[cell] != u32::MAX)
        };
        let route = std::iter::successors(Some(goal), parent);
        let mut route: Vec<Pos> = route.map(|cell| self.board.position(cell)).collect();
        route.reverse();
        Some(route)
    }

    /// A nearest one of `goals` that `runners` reach strictly before any of `chasers`, with its
    /// distance. Every cheapest route to it stays ahead of the chasers too. If some cost is not 1,
    /// it takes two searches.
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
        let (runners, chasers) = (self.board.cells(runners), self.board.cells(chasers));
        let goals = self.board.cells(goals);
        let flood = || self.race_by_flood(&runners, &chasers, &goals);
        let (cell, distance) =
            sweep::race(self, &runners, &chasers, &goals).unwrap_or_else(flood)?;
        Some((self.board.position(cell), distance))
    }

    fn race_by_flood(&self, runners: &[u32], chasers: &[u32], goals: &[u32]) -> Found {
        let (goals, mut flood) = (&bits::of(goals, self.board.size)[..], Flood::default());
        if self.costs.is_empty() {
            return flood.run(self, runners, chasers, move |cell, _| bits::has(goals, cell));
        }
        let mut deadlines = vec![u32::MAX; self.board.size];
        flood.run(self, chasers, &[], |cell, distance| {
            deadlines[cell] = distance;
            false
        });
        let in_time = |cell, distance| bits::has(goals, cell) && distance < deadlines[cell];
        flood.run(self, runners, &[], in_time)
    }
}
