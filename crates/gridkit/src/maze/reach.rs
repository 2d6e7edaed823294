//! The cells that a maze's sources reach, as a set.

use super::flood::Flood;
use super::{Costs, Maze};
use crate::bits::{straddle, Bits};
use crate::{BitGrid, Pos};
use std::mem::take;

/// Moving a word takes about as long as moving this many cells one by one.
const WORD_COST: u32 = 4;

/// How many cells' worth of time the words may lose before they give way to a flood.
const PATIENCE: u32 = 512;

impl<C: Costs> Maze<C> {
    /// The cells that `sources` reach at any cost: a flood fill. Where the passages are wide it
    /// moves many cells at once, which is faster than a search for distances.
    ///
    /// ```
    /// use gridkit::{Grid, Maze, ORTHOGONAL};
    ///
    /// let grid = Grid::from_text(".#o... ###...");
    /// let maze = Maze::unit(&grid, ORTHOGONAL, |&cell| cell != b'#');
    /// assert_eq!(maze.reachable(grid.find(b'o')).count(), 7);
    /// assert_eq!(maze.within(grid.find(b'o'), 2).count(), 4);
    /// ```
    pub fn reachable(&self, sources: impl IntoIterator<Item = Pos>) -> BitGrid {
        let mut reached = self.board.set(sources);
        if self.fill_by_words(&mut reached).is_none() {
            Flood::from_crowd(self, &reached).run(self, |cell, _| {
                reached.set(cell, true);
                false
            });
        }
        self.bit_grid(&reached)
    }

    /// Adds to `reached` all that it leads to, or returns `None` with the work partly done.
    fn fill_by_words(&self, reached: &mut Bits) -> Option<()> {
        // For each word, the cells not yet reached, and those that have yet to take their steps.
        let words = self.open.0.iter().zip(&reached.0);
        let mut words: Vec<_> = words.map(|(open, &sources)| (open & !sources, sources)).collect();
        let mut stack = Vec::with_capacity(words.len());
        stack.extend((0..words.len()).filter(|&index| words[index].1 != 0));
        let along_rows = self.offsets.contains(&1) && self.offsets.contains(&usize::MAX);
        let mut credit = PATIENCE;
        while let Some(index) = stack.pop() {
            let (free, waiting) = &mut words[index];
            let movers = if along_rows { runs(take(waiting), *free) } else { take(waiting) };
            credit = (credit + movers.count_ones()).checked_sub(WORD_COST)?;
            *free &= !movers;
            reached.0[index] |= movers;
            for &offset in &self.offsets {
                let first = offset.wrapping_add(index * 64);
                for (ends, index) in straddle(first, movers).iter().zip(first / 64..) {
                    let (free, waiting) = &mut words[index];
                    let new = ends & *free;
                    if new != 0 {
                        if *waiting == 0 {
                            stack.push(index);
                        }
                        (*free, *waiting) = (*free ^ new, *waiting | new);
                    }
                }
            }
        }
        Some(())
    }

    /// The cells that `sources` reach for a cost of at most `limit`. The search goes no farther.
    pub fn within(&self, sources: impl IntoIterator<Item = Pos>, limit: u32) -> BitGrid {
        let mut reached = Bits::new(self.board.size);
        let words = &mut reached.0[..];
        self.flood(self.board.list(sources), move |cell, distance| {
            words[cell / 64] |= u64::from(distance <= limit) << (cell % 64);
            distance >= limit
        });
        self.bit_grid(&reached)
    }

    fn bit_grid(&self, cells: &Bits) -> BitGrid {
        let rows = self.board.row_starts().map(|start| cells.span(start, self.board.shape.width()));
        BitGrid::from_words(self.board.shape, rows.flatten())
    }
}

/// `seeds`, and the `free` bits that they reach by going left or right through `free` bits.
#[inline]
fn runs(seeds: u64, free: u64) -> u64 {
    // A carry runs upwards. Downwards, each round doubles the distance covered.
    let up = (free.wrapping_add((seeds << 1) & free) ^ free) & free;
    let (mut all, mut clear) = (seeds | up | (seeds << 1) & free, free);
    for shift in [1, 2, 4, 8, 16, 32] {
        all |= clear & (all >> shift);
        clear &= clear >> shift;
    }
    all
}
