//! Dijkstra's algorithm on words of 64 cells.
//!
//! A *level* is all the cells at one distance. Its free moves are made at once, and make it grow.
//! Its other moves wait, kind by kind, until the search has come to the distance at which they
//! land. So the first move to land on a cell gives it its final distance, and a bit says so.

use super::{Kind, Moves};
use crate::bits::{self, Bits};
use crate::board::{add_cost, Board};
use crate::{Pos, Step};
use std::mem::take;

/// Tells `visit` of each level in turn, a word at a time: the word's first cell, its cells in the
/// level, and their distance. Stops when `visit` returns true, and returns that distance.
pub fn search(
    moves: &Moves,
    sources: impl IntoIterator<Item = Pos>,
    mut visit: impl FnMut(usize, u64, u32) -> bool,
) -> Option<u32> {
    let (free, paid): (Vec<_>, Vec<_>) = moves.kinds.iter().partition(|kind| kind.cost == 0);
    let walks = |step| free.iter().any(|kind| kind.steps.contains(&step));
    let (walks_left, walks_right) = (walks(Step::LEFT), walks(Step::RIGHT));
    // Free steps, one after another, go wherever a free slide does.
    let free: Vec<_> = free.iter().flat_map(|kind| Shift::all(kind, moves.board)).collect();
    let mut paid: Vec<_> = paid.iter().map(|kind| Mover::new(kind, moves)).collect();

    let words = &mut Word::all(moves)[..];
    let (unspread, level) = (&mut vec![0; words.len()], &mut vec![0; words.len()]);
    let (mut waves, mut level) = (Waves { words, unspread: Stack(unspread, 0) }, Stack(level, 0));
    for cell in moves.board.list(sources) {
        waves.claim(cell as usize / 64, 1 << (cell % 64), !0);
    }
    let mut distance = 0;
    loop {
        while let Some(index) = waves.unspread.pop() {
            let word = &mut waves.words[index];
            let cells = word.walk(walks_left, walks_right);
            if word.level == 0 {
                level.push(index);
            }
            word.level |= cells;
            waves.jump(index, cells, &free);
        }
        while let Some(index) = level.pop() {
            let cells = take(&mut waves.words[index].level);
            if visit(index * 64, cells, distance) {
                return Some(distance);
            }
            for mover in &mut paid {
                mover.waiting.push((add_cost(distance, mover.cost), index as u32, cells));
            }
        }
        distance = paid.iter().filter_map(|mover| Some(mover.waiting.get(mover.made)?.0)).min()?;
        for mover in &mut paid {
            mover.land(&mut waves, distance);
        }
    }
}

/// What the search knows of 64 cells.
struct Word {
    open: u64,
    /// Cells of the grid, walls included, that no move has landed on.
    unclaimed: u64,
    /// Cells of this level whose free moves are still to be made.
    fresh: u64,
    /// The other cells of this level.
    level: u64,
}

impl Word {
    fn all(moves: &Moves) -> Vec<Word> {
        let word = |&open| Word { open, unclaimed: 0, fresh: 0, level: 0 };
        let mut words: Vec<_> = moves.open.0.iter().map(word).collect();
        for start in moves.board.row_starts() {
            for (cells, index) in bits::full_span(moves.board.shape.width()).zip(start / 64..) {
                let [low, high] = bits::straddle(start, cells);
                words[index].unclaimed |= low;
                words[index + 1].unclaimed |= high;
            }
        }
        words
    }

    /// Takes the fresh cells, with all of this word that they can walk to along their row.
    #[inline(always)]
    fn walk(&mut self, left: bool, right: bool) -> u64 {
        let mut cells = take(&mut self.fresh);
        let ground = self.open & self.unclaimed;
        if right && cells << 1 & ground != 0 {
            // Adding a bit to a run of ones flips the run from that bit up.
            let entered = cells << 1 & ground;
            cells |= (ground.wrapping_add(entered) ^ ground | entered) & ground;
        }
        if left && cells >> 1 & ground != 0 {
            // No carry runs this way, so strides double. `clear` is where a whole stride is ground.
            let mut clear = ground;
            for stride in [1, 2, 4, 8, 16, 32] {
                cells |= cells >> stride & clear;
                clear &= clear >> stride;
            }
        }
        self.unclaimed &= !cells;
        cells
    }
}

/// Indices of words, each at most once, and how many there are.
struct Stack<'a>(&'a mut [u32], usize);

impl Stack<'_> {
    #[inline(always)]
    fn push(&mut self, index: usize) {
        self.0[self.1] = index as u32;
        self.1 += 1;
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<usize> {
        self.1 = self.1.checked_sub(1)?;
        Some(self.0[self.1] as usize)
    }
}

struct Waves<'a> {
    words: &'a mut [Word],
    /// The words that have fresh cells.
    unspread: Stack<'a>,
}

impl Waves<'_> {
    /// Lands on those of a word's `cells` that are open or in `walls`.
    #[inline(always)]
    fn claim(&mut self, index: usize, cells: u64, walls: u64) {
        let word = &mut self.words[index];
        let new = cells & word.unclaimed & (word.open | walls);
        if new != 0 {
            if word.fresh == 0 {
                self.unspread.push(index);
            }
            word.unclaimed ^= new;
            word.fresh |= new;
        }
    }

    #[inline(always)]
    fn jump(&mut self, index: usize, cells: u64, shifts: &[Shift]) {
        for shift in shifts {
            let (index, moved) = (index.wrapping_add(shift.words), cells.rotate_left(shift.bits));
            self.claim(index, moved & !shift.spill, shift.walls);
            if moved & shift.spill != 0 {
                self.claim(index + 1, moved & shift.spill, shift.walls);
            }
        }
    }
}

/// A step as it moves a word: by whole words, and then by a rotation.
struct Shift {
    words: usize,
    bits: u32,
    /// The bits that the rotation wraps round, which belong in the next word.
    spill: u64,
    /// All ones if the step may land on a wall.
    walls: u64,
}

impl Shift {
    fn all(kind: &Kind, board: Board) -> Vec<Shift> {
        let walls = if kind.enters_walls { !0 } else { 0 };
        let shift = |step| {
            let offset = board.offset(step) as isize;
            let (words, bits) = (offset.div_euclid(64) as usize, offset.rem_euclid(64) as u32);
            Shift { words, bits, spill: (1 << bits) - 1, walls }
        };
        kind.steps.iter().map(shift).collect()
    }
}

/// A kind of move that has a cost.
struct Mover {
    cost: u32,
    reach: usize,
    shifts: Vec<Shift>,
    /// For a slide, the open cells that have not slid yet. One that has went at least as far, for
    /// no more, so later slides stop there.
    passable: Bits,
    /// The distance at which the moves land, and the word and the cells that make them.
    waiting: Vec<(u32, u32, u64)>,
    /// How many of those have been made.
    made: usize,
}

impl Mover {
    fn new(kind: &Kind, moves: &Moves) -> Mover {
        let passable = if kind.reach > 1 { moves.open.clone() } else { Bits::new(0) };
        let (shifts, waiting) = (Shift::all(kind, moves.board), Vec::new());
        Mover { cost: kind.cost, reach: kind.reach, shifts, passable, waiting, made: 0 }
    }

    /// Makes the waiting moves that land at `distance`.
    #[inline(always)]
    fn land(&mut self, waves: &mut Waves, distance: u32) {
        let waiting = &self.waiting[self.made..];
        let due = &waiting[..waiting.partition_point(|next| next.0 == distance)];
        if self.reach > 1 {
            for &(_, index, cells) in due {
                self.passable.0[index as usize] &= !cells;
            }
            for &(_, index, cells) in due {
                self.slide(waves, index as usize, cells);
            }
        } else {
            for &(_, index, cells) in due {
                waves.jump(index as usize, cells, &self.shifts);
            }
        }
        self.made += due.len();
        if self.made == self.waiting.len() {
            self.waiting.clear();
            self.made = 0;
        } else if self.made > self.waiting.len() / 2 {
            self.waiting.drain(..take(&mut self.made));
        }
    }

    #[inline(always)]
    fn slide(&self, waves: &mut Waves, index: usize, cells: u64) {
        for shift in &self.shifts {
            let offset = shift.words.wrapping_mul(64).wrapping_add(shift.bits as usize);
            let (mut first, mut sliding) = (index * 64, cells);
            for _ in 0..self.reach {
                first = first.wrapping_add(offset);
                sliding &= self.passable.window(first);
                if sliding == 0 {
                    break;
                }
                let [low, high] = bits::straddle(first, sliding);
                waves.claim(first / 64, low, !0);
                if high != 0 {
                    waves.claim(first / 64 + 1, high, !0);
                }
            }
        }
    }
}
