//! Sets of cells that move and combine 64 at a time.

use crate::{bits, Grid, Pos, Shape, Step};
use std::borrow::Borrow;
use std::ops::{BitAnd, BitOr, BitXor, Deref, Index, Not};

/// A set of cells, stored as a bit for each. It suits automata, and the places that a walker may
/// be in as time passes.
///
/// `&`, `|`, `^` and `!` combine sets. They use up the set on the left, and take either a set or a
/// reference on the right. Indexing tells whether a cell is a member, and the methods of the
/// [`Shape`] work on the set too.
///
/// ```
/// use gridkit::{Grid, Step, ORTHOGONAL};
///
/// // Where can the walker be after exactly two steps, while the rock rolls left?
/// let map = Grid::from_text("S..# ....");
/// let (mut walker, rock) = (map.to_bits(|&cell| cell == b'S'), map.to_bits(|&cell| cell == b'#'));
/// for time in 1..=2 {
///     walker = walker.spread(ORTHOGONAL) & !rock.spread(&[Step::LEFT * time]);
/// }
/// assert_eq!(walker.count(), 3);
/// assert!(walker[(1, 1)] && !walker[(1, 0)]);
/// ```
///
/// # Cost
/// An operation on whole sets takes time in proportion to the height, times the width divided by
/// 64 and rounded up.
///
/// # Panics
/// If a position is outside the grid, or two sets differ in shape.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BitGrid {
    shape: Shape,
    /// Each row starts a new word, and the bits after its last cell are 0.
    words: Vec<u64>,
}

impl<T> Grid<T> {
    /// The set of the cells whose values pass `test`, in O(area) time.
    pub fn to_bits(&self, test: impl Fn(&T) -> bool) -> BitGrid {
        let blocks = self.rows().flat_map(|row| row.chunks(64));
        BitGrid::from_words(self.shape, blocks.map(|block| bits::matching(block, &test)))
    }
}

impl BitGrid {
    /// The set with no members, in a grid of this `shape`.
    pub fn empty(shape: impl Into<Shape>) -> BitGrid {
        let shape = shape.into();
        BitGrid { shape, words: vec![0; shape.height() * shape.width().div_ceil(64)] }
    }

    /// Makes `pos` a member or not, in constant time.
    #[inline]
    #[track_caller]
    pub fn set(&mut self, pos: impl Into<Pos>, member: bool) {
        let (word, bit) = self.place(pos.into());
        self.words[word] = self.words[word] & !(1 << bit) | u64::from(member) << bit;
    }

    /// The number of members.
    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The members, in reading order.
    pub fn members(&self) -> impl Iterator<Item = Pos> + '_ {
        self.words.chunks(self.row_words()).zip(0..).flat_map(|(words, row)| {
            let cols = words.iter().enumerate();
            let cols =
                cols.flat_map(|(index, &word)| bits::ones(word).map(move |bit| index * 64 + bit));
            cols.map(move |col| Pos::new(row, col as i32))
        })
    }

    /// The set in which every member has taken `step`, on a grid whose opposite edges are joined.
    #[must_use]
    pub fn wrapping_shifted(&self, step: Step) -> BitGrid {
        let Pos { row, col } = self.wrap(Pos::ORIGIN + step);
        let mut moved = match col {
            0 => self.clone(),
            _ => self.spread(&[Step::new(0, col), Step::new(0, col - self.width() as i32)]),
        };
        moved.words.rotate_right(row as usize * self.row_words());
        moved
    }

    /// The cells that one of `steps` leads to from some member.
    #[must_use]
    pub fn spread(&self, steps: &[Step]) -> BitGrid {
        let mut ends = BitGrid::empty(self.shape);
        for &step in steps.iter().filter(|&&step| self.fits(step)) {
            ends.add_shifted(self, step);
        }
        ends.trimmed()
    }

    pub(crate) fn from_words(shape: Shape, words: impl Iterator<Item = u64>) -> BitGrid {
        // Faster than `collect`, which takes a nested iterator apart one item at a time.
        let mut all = Vec::with_capacity(shape.height() * shape.width().div_ceil(64));
        words.for_each(|word| all.push(word));
        BitGrid { shape, words: all }
    }

    /// Adds the members of `from` after `step`, which must fit. Some may land past the last column.
    fn add_shifted(&mut self, from: &BitGrid, step: Step) {
        let row_words = self.row_words();
        let skipped = step.rows.unsigned_abs() as usize * row_words;
        let (to, from) = match step.rows {
            0.. => (&mut self.words[skipped..], &from.words[..]),
            _ => (&mut self.words[..], &from.words[skipped..]),
        };
        // A word lands across two others. Each column of words is a loop with no edge test.
        let (words, bits) = (step.cols.div_euclid(64) as isize, step.cols.rem_euclid(64) as u32);
        let spill = (1 << bits) - 1;
        for source in 0..row_words {
            for (by, mask) in [(words, !spill), (words + 1, spill)] {
                let target = source.wrapping_add_signed(by);
                if target < row_words && mask != 0 {
                    for (to, from) in
                        to.chunks_exact_mut(row_words).zip(from.chunks_exact(row_words))
                    {
                        to[target] |= from[source].rotate_left(bits) & mask;
                    }
                }
            }
        }
    }

    /// Clears the bits after each row's last cell.
    fn trimmed(mut self) -> BitGrid {
        let row_words = self.row_words();
        let cells = !0 >> (row_words * 64 - self.width());
        self.words.chunks_exact_mut(row_words).for_each(|row| row[row_words - 1] &= cells);
        self
    }

    #[inline]
    fn row_words(&self) -> usize {
        self.width().div_ceil(64)
    }

    /// The word and the bit that hold `pos`.
    #[inline]
    #[track_caller]
    fn place(&self, pos: Pos) -> (usize, usize) {
        let col = self.offset(pos, 0);
        (pos.row as usize * self.row_words() + col / 64, col % 64)
    }

    #[inline]
    #[track_caller]
    fn merged(mut self, other: &BitGrid, merge: impl Fn(u64, u64) -> u64) -> BitGrid {
        self.assert_same(other.shape);
        self.words
            .iter_mut()
            .zip(&other.words)
            .for_each(|(word, &other)| *word = merge(*word, other));
        self
    }
}

impl Deref for BitGrid {
    type Target = Shape;

    #[inline]
    fn deref(&self) -> &Shape {
        &self.shape
    }
}

impl<P: Into<Pos>> Index<P> for BitGrid {
    type Output = bool;

    #[inline]
    #[track_caller]
    fn index(&self, pos: P) -> &bool {
        let (word, bit) = self.place(pos.into());
        &[false, true][(self.words[word] >> bit & 1) as usize]
    }
}

impl Not for BitGrid {
    type Output = BitGrid;

    fn not(mut self) -> BitGrid {
        self.words.iter_mut().for_each(|word| *word = !*word);
        self.trimmed()
    }
}

impl<B: Borrow<BitGrid>> BitAnd<B> for BitGrid {
    type Output = BitGrid;

    #[track_caller]
    fn bitand(self, other: B) -> BitGrid {
        self.merged(other.borrow(), u64::bitand)
    }
}

impl<B: Borrow<BitGrid>> BitOr<B> for BitGrid {
    type Output = BitGrid;

    #[track_caller]
    fn bitor(self, other: B) -> BitGrid {
        self.merged(other.borrow(), u64::bitor)
    }
}

impl<B: Borrow<BitGrid>> BitXor<B> for BitGrid {
    type Output = BitGrid;

    #[track_caller]
    fn bitxor(self, other: B) -> BitGrid {
        self.merged(other.borrow(), u64::bitxor)
    }
}
