//! Cells in the order of their values, by radix sort.

use crate::geometry::position;
use crate::{Grid, Pos};

/// The most bits that one pass sorts by, so that its counts stay in the cache.
const DIGIT_BITS: u32 = 11;

impl<T> Grid<T> {
    /// Every position, from the least `key` of its value to the greatest, and in reading order
    /// among equals. Takes O(area) time and memory.
    ///
    /// ```
    /// use gridkit::{Grid, Pos};
    ///
    /// let heights = Grid::from(vec![vec![30, 10, 20]]);
    /// assert!(heights.positions_by(|&height| height).map(|pos| pos.col).eq([1, 2, 0]));
    /// ```
    pub fn positions_by(&self, key: impl Fn(&T) -> u32) -> impl DoubleEndedIterator<Item = Pos> {
        let keyed =
            self.values().zip(0..self.area() as u32).map(|(value, place)| (key(value), place));
        let width = self.width();
        sorted(keyed.collect()).into_iter().map(move |(_, place)| position(place as usize, width))
    }
}

fn sorted(mut pairs: Vec<(u32, u32)>) -> Vec<(u32, u32)> {
    let used_bits = pairs.iter().fold(0, |any, pair| any | pair.0);
    let mut spare = vec![(0, 0); pairs.len()];
    for shift in (0..u32::BITS - used_bits.leading_zeros()).step_by(DIGIT_BITS as usize) {
        let digit = |key: u32| (key >> shift) as usize % (1 << DIGIT_BITS);
        let (mut places, mut total) = ([0_u32; 1 << DIGIT_BITS], 0);
        pairs.iter().for_each(|pair| places[digit(pair.0)] += 1);
        for place in &mut places {
            (*place, total) = (total, total + *place);
        }
        for &pair in &pairs {
            let place = &mut places[digit(pair.0)];
            spare[*place as usize] = pair;
            *place += 1;
        }
        std::mem::swap(&mut pairs, &mut spare);
    }
    pairs
}
