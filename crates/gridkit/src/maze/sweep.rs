//! Hadlock's detour search, 64 cells at a time, for unit costs and orthogonal steps.
//!
//! Call the vertical and the horizontal step towards the goal *forward*. A route with k backward
//! steps is 2k longer than the Manhattan distance. All that forward steps reach is found in one
//! pass over the rows, since addition carries a bit along a run of open cells. So an open or
//! thinly walled board takes a few passes, where a flood would visit every cell.

use super::{Found, Maze};

/// Winding routes need a pass for every backward step. Giving up after this many passes' worth of
/// rows wastes about a tenth of the flood that follows. A pass counts as at least a quarter, so the
/// short ones in a labyrinth are abandoned sooner.
const PASSES: usize = 12;

/// Each source is swept to each goal, so beyond this many pairs one flood is the better bet.
const PAIRS: usize = 8;

const NEVER: u32 = u32::MAX;

/// As many of `cells` as [`race`] needs to see: all, or enough to make it decline.
pub fn few(cells: impl Iterator<Item = usize>) -> Vec<u32> {
    cells.take(PAIRS + 1).map(|cell| cell as u32).collect()
}

/// What a flood would find if every cost were 1, or `None` if it would find it sooner.
pub fn race<C>(maze: &Maze<C>, runners: &[u32], chasers: &[u32], goals: &[u32]) -> Option<Found> {
    let open = |cell: &u32| maze.open.has(*cell as usize);
    // Sources being open, a goal in a wall is out of reach, and routes can be walked backwards.
    let goals = goals.iter().filter(|goal| open(goal));
    let pairs = (runners.len() + chasers.len()).saturating_mul(goals.clone().count());
    if !maze.orthogonal || pairs > PAIRS || !runners.iter().chain(chasers).all(open) {
        return None;
    }
    let mut wins = Vec::new();
    for goal in goals.filter(|goal| !chasers.contains(goal)).map(|&goal| goal as usize) {
        let nearest = |team: &[u32]| {
            let closer = |best: u32, &from| Some(best.min(distance(maze, from as usize, goal)?));
            team.iter().try_fold(NEVER, closer)
        };
        let arrival = nearest(runners)?;
        if arrival < nearest(chasers)? {
            wins.push((goal, arrival));
        }
    }
    Some(wins.into_iter().min_by_key(|&(_, arrival)| arrival))
}

/// The distance between two open cells, [`NEVER`] if there is no way, or `None` on giving up.
fn distance<C>(maze: &Maze<C>, source: usize, goal: usize) -> Option<u32> {
    // Carries run rightwards, so start from the end on the left, and flip the rows to run down.
    let mut ends = [source, goal].map(|cell| maze.board.position(cell));
    ends.sort_by_key(|pos| pos.col);
    let cols = maze.board.shape.width();
    let (height, width) = (maze.board.shape.height(), cols.div_ceil(64));
    let flipped = ends[0].row > ends[1].row;
    let line = |row: usize| if flipped { height - row } else { row + 1 };
    let [start, end] = ends.map(|pos| (line(pos.row as usize), pos.col as usize));

    // The open cells not yet reached, with a blank row above and below.
    let mut free = vec![0_u64; (height + 2) * width];
    for (row, first) in maze.board.row_starts().enumerate() {
        let words = &mut free[line(row) * width..][..width];
        words.iter_mut().zip(maze.open.span(first, cols)).for_each(|(word, open)| *word = open);
    }
    // Before a row's turn in a pass, its seeds are the cells one backward step from the last pass.
    let mut seeds = vec![0_u64; free.len()];
    let mut seeded = vec![false; height + 2];
    seeds[start.0 * width + start.1 / 64] = 1 << (start.1 % 64);
    seeded[start.0] = true;

    // A pass covers the seeded rows, `top..=bottom`, and any that it descends into.
    let (mut top, mut bottom, mut budget) = (start.0, start.0, PASSES * height);
    let mut length = (end.0 - start.0 + end.1 - start.1) as u32;
    let mut reached = vec![0; width];
    while top <= bottom {
        let (mut row, last) = (top.max(1), bottom);
        let mut descending = false;
        (top, bottom) = (usize::MAX, 0);
        reached.fill(0);
        while row <= height && (descending || row <= last) {
            if std::mem::take(&mut seeded[row]) || descending {
                budget = budget.checked_sub(1)?;
                let (above, here) = seeds[(row - 1) * width..].split_at_mut(width);
                descending = advance(&mut free[row * width..], here, above, &mut reached);
                if descending {
                    seeded[row - 1..=row].fill(true);
                    (top, bottom) = (top.min(row - 1), row);
                }
                if row == end.0 && reached[end.1 / 64] >> (end.1 % 64) & 1 == 1 {
                    return Some(length);
                }
            }
            row += 1;
        }
        length += 2;
        budget = budget.checked_sub(height / 4)?;
    }
    Some(NEVER)
}

/// Takes one row's turn. `reached` comes in as the cells reached in the row above and leaves as
/// this row's; the cells left of and above them seed the next pass. Returns whether there are any.
#[inline]
fn advance(free: &mut [u64], seeds: &mut [u64], above: &mut [u64], reached: &mut [u64]) -> bool {
    let width = reached.len();
    let (free, seeds, above) = (&mut free[..width], &mut seeds[..width], &mut above[..width]);
    let (mut carry, mut any) = (0, 0);
    for word in 0..width {
        let entered = (reached[word] | seeds[word] | carry) & free[word];
        // Adding a bit to a run of ones flips the run from that bit up: a walk to the right.
        let run = (free[word].wrapping_add(entered) ^ free[word] | entered) & free[word];
        free[word] ^= run;
        above[word] |= run;
        reached[word] = run;
        seeds[word] = run >> 1;
        if word > 0 {
            seeds[word - 1] |= run << 63;
        }
        carry = run >> 63;
        any |= run;
    }
    any != 0
}
