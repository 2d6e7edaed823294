//! Finding cells by their values, 64 at a time.

use crate::geometry::positions_in;
use crate::{bits, Grid, Pos};

impl<T> Grid<T> {
    /// The positions whose values pass `test`, in reading order. `test` may be asked about a value
    /// twice.
    ///
    /// ```
    /// use gridkit::{Grid, Pos};
    ///
    /// let map = Grid::from_text("a.b .a.");
    /// assert_eq!(map.find_where(u8::is_ascii_lowercase).count(), 3);
    /// assert!(map.find_all(b'a').eq([Pos::new(0, 0), Pos::new(1, 1)]));
    /// assert_eq!(map.find(b'b'), Some(Pos::new(0, 2)));
    /// ```
    #[inline(always)]
    pub fn find_where<'a>(
        &'a self,
        test: impl Fn(&T) -> bool + 'a,
    ) -> impl Iterator<Item = Pos> + 'a {
        let cols = self.shape.width();
        let blocks = self.cells.chunks(64).enumerate().filter_map(move |(index, block)| {
            // A fold has no early exit, so it rules a block out with vector instructions.
            let any = block.iter().fold(false, |any, value| any | test(value));
            any.then(|| positions_in(bits::matching(block, &test), index * 64, cols))
        });
        blocks.flatten()
    }

    /// The positions that hold `value`, in reading order.
    #[inline(always)]
    pub fn find_all(&self, value: T) -> impl Iterator<Item = Pos> + '_
    where
        T: PartialEq + Copy,
    {
        self.find_where(move |&cell| cell == value)
    }

    /// How many cells hold `value`.
    #[inline]
    pub fn count(&self, value: T) -> usize
    where
        T: PartialEq,
    {
        // A byte holds a block's count, so the compiler can compare many cells at once.
        let count = |block: &[T]| block.iter().map(|cell| u8::from(*cell == value)).sum::<u8>();
        self.cells.chunks(224).map(|block| usize::from(count(block))).sum()
    }

    /// The least value.
    #[inline]
    pub fn min(&self) -> T
    where
        T: Ord + Copy,
    {
        self.values().fold(self.cells[0], |least, &value| least.min(value))
    }

    /// The greatest value.
    #[inline]
    pub fn max(&self) -> T
    where
        T: Ord + Copy,
    {
        self.values().fold(self.cells[0], |most, &value| most.max(value))
    }

    /// The first position that holds `value`, in reading order.
    #[inline(always)]
    pub fn find(&self, value: T) -> Option<Pos>
    where
        T: PartialEq + Copy,
    {
        self.find_all(value).next()
    }
}
