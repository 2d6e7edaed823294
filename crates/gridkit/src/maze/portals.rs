//! Teleports. The flood pauses after each level that meets an unused portal, and the other portals
//! on its channel join the next level. Only the first use of a channel can reach anything new.

use super::flood::{Flood, Found};
use super::{Maze, Unit};
use crate::bits::{self, Bits};
use crate::{Distances, Grid, Pos};
use std::mem::take;

/// A maze in which the portals on one channel are all one move apart.
///
/// ```
/// use gridkit::{Grid, Maze, Pos, ORTHOGONAL};
///
/// let map = Grid::from_text(".a#b#a.");
/// let maze = Maze::unit(&map, ORTHOGONAL, |&cell| cell != b'#');
/// let portals = maze.with_portals(&map, |&cell| cell.checked_sub(b'a').map(usize::from));
/// assert_eq!(portals.distances([Pos::ORIGIN]).to_text(), "0 1 . . . 2 3\n");
/// ```
///
/// # Cost
/// That of a [`Maze`], and memory in proportion to the greatest channel.
pub struct Portals<'a, T, F> {
    maze: Maze<Unit>,
    grid: &'a Grid<T>,
    channel: F,
}

impl Maze<Unit> {
    /// Makes a portal of each open cell to whose value in `grid` `channel` gives a number.
    ///
    /// # Panics
    /// If `grid` has another shape than the maze.
    #[track_caller]
    pub fn with_portals<T, F>(self, grid: &Grid<T>, channel: F) -> Portals<'_, T, F>
    where
        F: Fn(&T) -> Option<usize>,
    {
        assert!(
            grid.shape == self.board.shape,
            "the portals' grid has another shape than the maze"
        );
        Portals { maze: self, grid, channel }
    }
}

impl<T, F: Fn(&T) -> Option<usize>> Portals<'_, T, F> {
    /// The fewest moves from any of `sources` to `goal`, or `None` if there is no way.
    pub fn distance(&self, sources: impl IntoIterator<Item = Pos>, goal: Pos) -> Option<u32> {
        let goal = self.maze.board.cell(goal);
        self.flood(sources, move |cell, _| cell == goal).map(|(_, distance)| distance)
    }

    /// The fewest moves from any of `sources` to every cell.
    pub fn distances(&self, sources: impl IntoIterator<Item = Pos>) -> Distances {
        let mut distances = Distances::blank(self.maze.board);
        let mut record = distances.recorder();
        self.flood(sources, move |cell, distance| {
            record(cell, distance);
            false
        });
        distances
    }

    fn flood(
        &self,
        sources: impl IntoIterator<Item = Pos>,
        mut visit: impl FnMut(usize, u32) -> bool,
    ) -> Found {
        let (maze, board) = (&self.maze, self.maze.board);
        let mut unused = board.matching(self.grid, |value| (self.channel)(value).is_some());
        unused.0.iter_mut().zip(&maze.open.0).for_each(|(portals, open)| *portals &= open);
        let mut channels = self.channels(&unused);
        let mut flood = Flood::over(&maze.open);
        flood.add_sources(board.list(sources));
        let (mut start, mut met, mut found) = (0, Vec::new(), None);
        loop {
            let is_unused = unused.tester();
            let (_, paused) = flood.run(maze, |cell, onward| {
                if visit(cell, start + onward) {
                    found = Some((cell, start + onward));
                } else if is_unused(cell) {
                    met.push(cell);
                } else {
                    return false;
                }
                true
            })?;
            if found.is_some() {
                return found;
            }
            start += paused + 1;
            for portal in met.drain(..) {
                let channel = (self.channel)(&self.grid[board.position(portal)])?;
                let ends = take(&mut channels[channel]);
                ends.iter().for_each(|&end| unused.set(end as usize, false));
                flood.add_if_free(ends);
            }
        }
    }

    /// Sorts `portals` by channel.
    fn channels(&self, portals: &Bits) -> Vec<Vec<u32>> {
        let mut channels: Vec<Vec<u32>> = Vec::new();
        for (row, start) in self.grid.rows().zip(self.maze.board.row_starts()) {
            for (block, portals) in portals.span(start, row.len()).enumerate() {
                for col in bits::ones(portals).map(|bit| block * 64 + bit) {
                    let Some(channel) = (self.channel)(&row[col]) else { continue };
                    if channel >= channels.len() {
                        channels.resize(channel + 1, Vec::new());
                    }
                    channels[channel].push((start + col) as u32);
                }
            }
        }
        channels
    }
}
