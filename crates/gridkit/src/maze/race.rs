//! Runners against chasers.

use super::flood::{Flood, Found};
use super::{sweep, Costs, Maze};
use crate::bits::Bits;
use crate::Pos;

impl<C: Costs> Maze<C> {
    /// A nearest one of `goals` that `runners` reach strictly before any of `chasers`, with its
    /// distance. Every cheapest route to it stays ahead of the chasers too. If some cost is not 1,
    /// it takes two searches.
    ///
    /// ```
    /// use gridkit::{Grid, Maze, Pos, ORTHOGONAL};
    ///
    /// let grid = Grid::from_text("EF.J...E");
    /// let maze = Maze::unit(&grid, ORTHOGONAL, |_| true);
    /// let [runners, fires, exits] = [b'J', b'F', b'E'].map(|mark| grid.find_all(mark));
    /// assert_eq!(maze.race(runners, fires, exits), Some((Pos::new(0, 7), 4)));
    /// ```
    pub fn race(
        &self,
        runners: impl IntoIterator<Item = Pos>,
        chasers: impl IntoIterator<Item = Pos>,
        goals: impl IntoIterator<Item = Pos>,
    ) -> Option<(Pos, u32)> {
        let board = self.board;
        let (runners, chasers, goals) = (board.list(runners), board.set(chasers), board.set(goals));
        let exits = sweep::few(goals.members().filter(|&goal| self.open.has(goal)));
        let short_cut = C::short_cut(self, &runners, &sweep::few(chasers.members()), &exits);
        let flood = || self.flood_race(&runners, &chasers, &goals, |_, _| ());
        let (cell, distance) = short_cut.unwrap_or_else(flood)?;
        Some((board.position(cell), distance))
    }

    /// Runs a race, and tells `visit` of the runners' cells as a flood does.
    pub(super) fn flood_race(
        &self,
        runners: &[u32],
        chasers: &Bits,
        goals: &Bits,
        mut visit: impl FnMut(usize, u32),
    ) -> Found {
        let is_goal = goals.tester();
        let mut visit = move |cell, distance| {
            visit(cell, distance);
            is_goal(cell)
        };
        if self.costs.all_one() {
            let mut runners = runners.to_vec();
            runners.retain(|&cell| !chasers.has(cell as usize));
            let mut flood = Flood::from_crowd(self, chasers);
            flood.chasers = flood.queue.len();
            flood.add_sources(runners);
            return flood.run(self, visit);
        }
        let mut deadlines = vec![u32::MAX; self.board.size];
        let chasers: Vec<u32> = chasers.members().map(|cell| cell as u32).collect();
        self.flood(chasers, |cell, distance| {
            deadlines[cell] = distance;
            false
        });
        self.flood(runners.to_vec(), |cell, distance| {
            visit(cell, distance) && distance < deadlines[cell]
        })
    }
}
