//! Routes, traced back from the goal through the marks that a flood leaves.

use super::flood::Found;
use super::{Costs, Maze};
use crate::bits::Bits;
use crate::{Pos, ORTHOGONAL};
use std::iter::successors;

impl<C: Costs> Maze<C> {
    /// A cheapest route from one of `sources` to `goal`, with both ends, or `None` if there is none.
    ///
    /// ```
    /// use gridkit::{Grid, Maze, Pos, ORTHOGONAL};
    ///
    /// let maze = Maze::unit(&Grid::from_text(".# .."), ORTHOGONAL, |&cell| cell != b'#');
    /// let route = maze.path([Pos::ORIGIN], Pos::new(1, 1));
    /// assert_eq!(route, Some(vec![Pos::ORIGIN, Pos::new(1, 0), Pos::new(1, 1)]));
    /// ```
    pub fn path(&self, sources: impl IntoIterator<Item = Pos>, goal: Pos) -> Option<Vec<Pos>> {
        self.race_path(sources, [], [goal])
    }

    /// A cheapest route, with both ends, to a goal that would win [`Maze::race`].
    pub fn race_path(
        &self,
        runners: impl IntoIterator<Item = Pos>,
        chasers: impl IntoIterator<Item = Pos>,
        goals: impl IntoIterator<Item = Pos>,
    ) -> Option<Vec<Pos>> {
        let board = self.board;
        let (runners, chasers, goals) = (board.list(runners), board.set(chasers), board.set(goals));
        let mut route = if self.orthogonal && self.costs.all_one() {
            self.back_by_distance(&runners, &chasers, &goals)?
        } else {
            self.back_by_rank(&runners, &chasers, &goals)?
        };
        route.reverse();
        Some(route)
    }

    /// Neighbours' distances differ by at most 1, so a byte of each is enough to find the nearer.
    fn back_by_distance(&self, runners: &[u32], chasers: &Bits, goals: &Bits) -> Option<Vec<Pos>> {
        let mark = |distance: u32| distance as u8 | 0x80; // Never 0, which means not visited.
        let mut marks = vec![0; self.board.size];
        let all = &mut marks[..];
        let visit = move |cell, distance| all[cell] = mark(distance);
        let (mut cell, length) = self.flood_race(runners, chasers, goals, visit)?;
        let mut route = Vec::with_capacity(length as usize + 1);
        let mut pos = self.board.position(cell);
        route.push(pos);
        for distance in (0..length).rev() {
            let mut around =
                ORTHOGONAL.iter().map(|step| (step, cell.wrapping_add(self.board.offset(step))));
            let (&step, nearer) = around.find(|&(_, near)| marks[near] == mark(distance))?;
            (cell, pos) = (nearer, pos + step);
            route.push(pos);
        }
        Some(route)
    }

    /// A cell was claimed by whichever of its neighbours was visited first.
    fn back_by_rank(&self, runners: &[u32], chasers: &Bits, goals: &Bits) -> Option<Vec<Pos>> {
        // Ranks count down, so that untouched memory reads as never visited.
        let (mut ranks, mut rank) = (vec![0; self.board.size], u32::MAX);
        let found: Found = self.flood_race(runners, chasers, goals, |cell, _| {
            rank -= 1;
            ranks[cell] = rank;
        });
        // A runner that started on a chaser was never visited, and starts no route.
        for &cell in runners {
            let rank = &mut ranks[cell as usize];
            *rank = if *rank == 0 { 0 } else { u32::MAX };
        }
        let parent = |&cell: &usize| {
            let before = self.offsets.iter().map(|&offset| cell.wrapping_sub(offset));
            before.max_by_key(|&cell| ranks[cell]).filter(|_| ranks[cell] != u32::MAX)
        };
        Some(successors(Some(found?.0), parent).map(|cell| self.board.position(cell)).collect())
    }
}
