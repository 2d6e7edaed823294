//! The three kinds of maze. Each names only the kernels that it can use, so a bundle holds no others.

use super::flood::{buckets, levels, zero_one, Flood, Found, Steps, Visit};
use super::{sweep, Maze};
use crate::board::Board;
use crate::{Grid, Pos, Step};

/// What the cells of a [`Maze`] may cost: [`Unit`], [`ZeroOne`] or [`Weighted`].
pub trait Costs: Sized {
    /// Whether every cell costs 1.
    #[doc(hidden)]
    fn all_one(&self) -> bool;

    /// Finishes [`Flood::run`].
    #[doc(hidden)]
    fn search(&self, flood: &mut Flood, steps: impl Steps, visit: impl Visit) -> Found;

    /// What a race between the runners and the chasers to the goals would find, or `None` if it
    /// takes a flood to tell.
    #[doc(hidden)]
    fn short_cut(_: &Maze<Self>, _runners: &[u32], _chasers: &[u32], _: &[u32]) -> Option<Found> {
        None
    }
}

/// The costs of [`Maze::unit`]: always 1.
#[derive(Clone, Debug)]
pub struct Unit;

impl Maze<Unit> {
    /// The maze in which entering a cell that is `open` costs 1, and the other cells are walls.
    ///
    /// ```
    /// use gridkit::{Grid, Maze, Pos, ORTHOGONAL};
    ///
    /// let grid = Grid::from_text("..#. #... ..#.");
    /// let maze = Maze::unit(&grid, ORTHOGONAL, |&cell| cell != b'#');
    /// assert_eq!(maze.distance([Pos::ORIGIN], grid.last()), Some(5));
    /// ```
    pub fn unit<T>(grid: &Grid<T>, steps: &[Step], open: impl Fn(&T) -> bool) -> Self {
        Maze::with_costs(grid, steps, open, |_| Unit)
    }
}

impl Costs for Unit {
    fn all_one(&self) -> bool {
        true
    }

    fn search(&self, flood: &mut Flood, steps: impl Steps, visit: impl Visit) -> Found {
        levels::search(flood, steps, visit)
    }

    fn short_cut(
        maze: &Maze<Self>,
        runners: &[u32],
        chasers: &[u32],
        goals: &[u32],
    ) -> Option<Found> {
        sweep::race(maze, runners, chasers, goals)
    }
}

/// The costs of [`Maze::zero_one`]: 0 or 1.
#[derive(Clone, Debug)]
pub struct ZeroOne(Vec<u8>);

impl Maze<ZeroOne> {
    /// The maze in which entering a cell that is `open` costs 1 if it is `paid` and else nothing,
    /// and the other cells are walls.
    ///
    /// ```
    /// use gridkit::{Grid, Maze, Pos, ORTHOGONAL};
    ///
    /// let grid = Grid::from_text(".#. .D. .#.");
    /// let maze = Maze::zero_one(&grid, ORTHOGONAL, |&cell| cell != b'#', |&cell| cell == b'D');
    /// assert_eq!(maze.distance([Pos::ORIGIN], grid.last()), Some(1));
    /// ```
    pub fn zero_one<T>(
        grid: &Grid<T>,
        steps: &[Step],
        open: impl Fn(&T) -> bool,
        paid: impl Fn(&T) -> bool,
    ) -> Self {
        let cost = |cell: &T| u8::from(!open(cell) || paid(cell));
        Maze::with_costs(grid, steps, &open, |board| ZeroOne(cost_table(board, grid, cost)))
    }
}

impl Costs for ZeroOne {
    fn all_one(&self) -> bool {
        false
    }

    fn search(&self, flood: &mut Flood, steps: impl Steps, visit: impl Visit) -> Found {
        zero_one::search(flood, steps, &self.0, visit)
    }
}

/// The costs of [`Maze::new`]: from 0 to 255.
#[derive(Clone, Debug)]
pub struct Weighted {
    /// Empty while every cost is 1.
    table: Vec<u8>,
    /// No cost is greater.
    dearest: u8,
}

impl Maze {
    /// The maze in which `cost` gives the cost of entering a cell, or `None` for a wall. It may be
    /// asked about a cell more than once.
    pub fn new<T>(grid: &Grid<T>, steps: &[Step], cost: impl Fn(&T) -> Option<u8>) -> Maze {
        let costs = |board| {
            let cost = |cell: &T| cost(cell).unwrap_or(1);
            let range = |(least, most): (u8, u8), cost| (least.min(cost), most.max(cost));
            match grid.values().map(cost).fold((1, 1), range) {
                (1, 1) => Weighted { table: Vec::new(), dearest: 1 },
                (_, dearest) => Weighted { table: cost_table(board, grid, cost), dearest },
            }
        };
        Maze::with_costs(grid, steps, |cell| cost(cell).is_some(), costs)
    }

    /// Changes the cost of entering `pos`; `None` makes it a wall. Takes constant time, except
    /// that a maze's first cost other than 1 takes O(area).
    #[track_caller]
    pub fn set(&mut self, pos: Pos, cost: Option<u8>) {
        self.set_open(pos, cost.is_some());
        if let Some(cost) = cost.filter(|&cost| cost != 1 || !self.costs.all_one()) {
            self.costs.table.resize(self.board.size, 1);
            self.costs.table[self.board.cell(pos)] = cost;
            self.costs.dearest = self.costs.dearest.max(cost);
        }
    }
}

impl Costs for Weighted {
    fn all_one(&self) -> bool {
        self.table.is_empty()
    }

    fn search(&self, flood: &mut Flood, steps: impl Steps, visit: impl Visit) -> Found {
        if self.all_one() {
            levels::search(flood, steps, visit)
        } else if self.dearest == 1 {
            zero_one::search(flood, steps, &self.table, visit)
        } else {
            buckets::search(flood, steps, &self.table, self.dearest, visit)
        }
    }

    fn short_cut(maze: &Maze, runners: &[u32], chasers: &[u32], goals: &[u32]) -> Option<Found> {
        if !maze.costs.all_one() {
            return None;
        }
        sweep::race(maze, runners, chasers, goals)
    }
}

/// The cost of each cell of `board`.
fn cost_table<T>(board: Board, grid: &Grid<T>, cost: impl Fn(&T) -> u8) -> Vec<u8> {
    let mut table = vec![1; board.size];
    for (row, start) in grid.rows().zip(board.row_starts()) {
        table[start..].iter_mut().zip(row).for_each(|(byte, cell)| *byte = cost(cell));
    }
    table
}
