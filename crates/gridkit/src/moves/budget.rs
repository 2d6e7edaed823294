//! The fewest moves within a budget.
//!
//! This is a breadth-first search that comes back to a cell only with more of the budget left than
//! ever before, so it needs one number for each cell rather than a layer for each amount.

use super::Moves;
use crate::board::add_cost;
use crate::Pos;

/// A cell's *purse* is one more than the most budget left on arriving there, or 0 before that. It
/// is stored doubled, with 1 added for an open cell, so that one load serves a move.
type Stored = i16;

const MAX_BUDGET: usize = 16_000;

/// No arrival improves on this, so none enters the margin.
const MARGIN: Stored = Stored::MAX - 1;

/// What a move that is not allowed takes from a purse.
const FORBIDDEN: Stored = Stored::MAX;

/// An offset, and what moving by it takes from a purse on landing on a wall and on an open cell.
type Toll = (usize, [Stored; 2]);

/// A cell, and what was stored there on arriving.
type Arrival = (u32, Stored);

impl Moves {
    /// The fewest moves from any of `sources` to `goal` whose costs add up to at most `budget`, or
    /// `None` if there is no such route. Each cell is searched from at most `budget + 1` times.
    ///
    /// ```
    /// use gridkit::{Grid, Moves, Pos, ORTHOGONAL};
    ///
    /// let map = Grid::from_text(".#. .#. ...");
    /// let digger = Moves::new(&map, |&cell| cell == b'.').step(ORTHOGONAL, 0).smash(ORTHOGONAL, 1);
    /// let fewest = |walls| digger.fewest([Pos::ORIGIN], Pos::new(0, 2), walls);
    /// assert_eq!([fewest(0), fewest(1)], [Some(6), Some(2)]);
    /// ```
    ///
    /// # Panics
    /// If `budget` is over 16,000, or some move is a slide.
    #[track_caller]
    pub fn fewest(
        &self,
        sources: impl IntoIterator<Item = Pos>,
        goal: Pos,
        budget: usize,
    ) -> Option<u32> {
        assert!(budget <= MAX_BUDGET, "a budget of {} is over the limit of {}", budget, MAX_BUDGET);
        let (tolls, cells) = (self.tolls(), &mut self.empty_purses()[..]);
        let mut level = Vec::new();
        for cell in self.board.set(sources).members() {
            cells[cell] |= doubled(budget as u32 + 1);
            level.push((cell as u32, cells[cell]));
        }
        search(cells, &tolls, level, self.board.cell(goal))
    }

    fn empty_purses(&self) -> Vec<Stored> {
        let (mut cells, open) = (vec![MARGIN; self.board.size], self.open.tester());
        for start in self.board.row_starts() {
            let row = cells[start..][..self.board.shape.width()].iter_mut();
            row.zip(start..).for_each(|(stored, cell)| *stored = open(cell).into());
        }
        cells
    }

    /// Each offset once, at its cheapest.
    fn tolls(&self) -> Vec<Toll> {
        let mut tolls = Vec::new();
        for kind in &self.kinds {
            assert!(kind.reach <= 1, "`fewest` does not take slides");
            let toll = doubled(kind.cost.min(MAX_BUDGET as u32 + 1));
            for offset in kind.steps.iter().map(|step| self.board.offset(step)) {
                tolls.push((offset, [if kind.enters_walls { toll } else { FORBIDDEN }, toll]));
            }
        }
        tolls.sort_unstable();
        tolls.dedup_by(|(offset, [_, onto_open]), (first, kept)| {
            if offset == first {
                kept[1] = kept[1].min(*onto_open);
            }
            offset == first
        });
        tolls
    }
}

fn search(
    cells: &mut [Stored],
    tolls: &[Toll],
    mut level: Vec<Arrival>,
    goal: usize,
) -> Option<u32> {
    let (mut next, mut arrivals, mut last_width, mut moves) = (Vec::new(), level.len(), 0, 0);
    while cells[goal] < doubled(1) {
        // A cell that was improved twice in a level goes on only with its better purse.
        let mut width = 0;
        for index in 0..arrivals {
            let (cell, stored) = level[index];
            level[width] = (cell, stored);
            width += usize::from(cells[cell as usize] == stored);
        }
        if width == 0 {
            return None;
        }
        if next.len() < width * tolls.len() {
            next.resize(width * tolls.len(), (0, 0));
        }
        let (level_now, regular) = (&level[..width], width.abs_diff(last_width) <= 2);
        // Four steps are the usual number, and a known length is unrolled.
        arrivals = match (tolls.len(), regular) {
            (4, true) => spread::<true>(cells, &tolls[..4], level_now, &mut next),
            (4, false) => spread::<false>(cells, &tolls[..4], level_now, &mut next),
            _ => spread::<false>(cells, tolls, level_now, &mut next),
        };
        std::mem::swap(&mut level, &mut next);
        (last_width, moves) = (width, add_cost(moves, 1));
    }
    Some(moves)
}

/// Lists in `next` the arrivals from `level` that improve a purse, and counts them. As in a maze's
/// flood, each is tested only on `REGULAR` ground, and otherwise written in any case.
#[inline(always)]
fn spread<const REGULAR: bool>(
    cells: &mut [Stored],
    tolls: &[Toll],
    level: &[Arrival],
    next: &mut [Arrival],
) -> usize {
    let mut count = 0;
    for &(cell, stored) in level {
        for (offset, toll) in tolls {
            let to = offset.wrapping_add(cell as usize);
            let (best, open) = (cells[to], cells[to] & 1);
            if REGULAR && stored | 1 <= best {
                continue;
            }
            let arrival = ((stored & !1) - toll[open as usize]) | open;
            if !REGULAR || arrival > best {
                cells[to] = best.max(arrival);
                next[count] = (to as u32, arrival);
                count += usize::from(arrival > best);
            }
        }
    }
    count
}

fn doubled(amount: u32) -> Stored {
    2 * amount as Stored
}
