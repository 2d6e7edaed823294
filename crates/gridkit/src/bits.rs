//! Sets of cells, one bit to a cell.

/// A set of numbers below some size, with a spare word so that a window may start at any of them.
#[derive(Clone, Debug)]
pub struct Bits(pub Vec<u64>);

impl Bits {
    pub fn new(size: usize) -> Bits {
        Bits(vec![0; size / 64 + 2])
    }

    #[inline]
    pub fn has(&self, cell: usize) -> bool {
        self.tester()(cell)
    }

    /// [`Bits::has`] as a closure, which a loop can keep in registers.
    #[inline]
    pub fn tester(&self) -> impl Fn(usize) -> bool + Copy + '_ {
        let words = &self.0[..];
        move |cell| words[cell / 64] >> (cell % 64) & 1 != 0
    }

    #[inline]
    pub fn set(&mut self, cell: usize, member: bool) {
        let word = &mut self.0[cell / 64];
        *word = *word & !(1 << (cell % 64)) | u64::from(member) << (cell % 64);
    }

    /// The 64 cells from `first` on.
    #[inline]
    pub fn window(&self, first: usize) -> u64 {
        let (high, low) = (self.0[first / 64 + 1], self.0[first / 64]);
        ((u128::from(high) << 64 | u128::from(low)) >> (first % 64)) as u64
    }

    /// The `length` cells from `first` on, as windows with nothing after the last cell.
    pub fn span(&self, first: usize, length: usize) -> impl Iterator<Item = u64> + '_ {
        let windows = full_span(length).enumerate();
        windows.map(move |(index, within)| self.window(first + index * 64) & within)
    }

    /// Adds the members of `windows`, which follow one another from `first` on.
    #[inline]
    pub fn add_span(&mut self, first: usize, windows: impl Iterator<Item = u64>) {
        for (window, index) in windows.zip(first / 64..) {
            let [low, high] = straddle(first, window);
            self.0[index] |= low;
            self.0[index + 1] |= high;
        }
    }

    pub fn members(&self) -> impl Iterator<Item = usize> + '_ {
        let words = self.0.iter().enumerate();
        words.flat_map(|(index, &word)| ones(word).map(move |bit| index * 64 + bit))
    }

    /// A 1 for each member and a 0 for each other cell.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.0.len() * 64];
        for (word, block) in self.0.iter().zip(bytes.chunks_exact_mut(64)) {
            for (&byte, eight) in word.to_le_bytes().iter().zip(block.chunks_exact_mut(8)) {
                // The product holds eight copies of the byte, each shifted one bit further.
                let copies = u64::from(byte).wrapping_mul(0x8040_2010_0804_0201);
                eight.copy_from_slice(&(copies >> 7 & 0x0101_0101_0101_0101).to_be_bytes());
            }
        }
        bytes
    }
}

/// A window that starts at `first`, as the two words that it lies across.
#[inline]
pub fn straddle(first: usize, window: u64) -> [u64; 2] {
    let both = u128::from(window) << (first % 64);
    [both as u64, (both >> 64) as u64]
}

/// A [`Bits::span`] in which every cell is a member.
#[inline]
pub fn full_span(length: usize) -> impl Iterator<Item = u64> {
    (0..length).step_by(64).map(move |done| !0 >> 64_usize.saturating_sub(length - done))
}

/// The places of the set bits of `word`, lowest first.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// A bit for each of up to 64 `values`, set if it passes `test`. Bytes come first, because the
/// compiler can fill them with vector instructions.
#[inline]
pub fn matching<T>(values: &[T], test: impl Fn(&T) -> bool) -> u64 {
    let mut flags = [0; 64];
    flags.iter_mut().zip(values).for_each(|(flag, value)| *flag = u8::from(test(value)));
    pack(&flags)
}

/// Gathers 64 bytes that are 0 or 1 into bits. A product lines eight of them up in its top byte.
#[inline]
fn pack(flags: &[u8]) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|byte| {
        let eight = u64::from_le_bytes(std::array::from_fn(|bit| flags[byte * 8 + bit]));
        (eight.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    }))
}

/// Calls `found` with the index of each 1 among `flags`, which are 0 or 1 and come in whole 64s.
/// Unlike a test of each byte, this mispredicts at most once in 64.
#[inline]
pub fn for_each_one(flags: &[u8], mut found: impl FnMut(usize)) {
    for (index, block) in flags.chunks_exact(64).enumerate() {
        ones(pack(block)).for_each(|bit| found(index * 64 + bit));
    }
}

/// Writes to `counts` the sum of `count` and the `flags` up to each place, modulo 256. The flags
/// are 0 or 1, and come in whole 8s.
#[inline]
pub fn running_counts(flags: &[u8], mut count: u8, counts: &mut [u8]) {
    const ONES: u64 = u64::MAX / 255;
    for (flags, counts) in flags.chunks_exact(8).zip(counts.chunks_exact_mut(8)) {
        // Each byte of the product is the sum of the flags up to it.
        let sums = u64::from_le_bytes(std::array::from_fn(|place| flags[place])).wrapping_mul(ONES);
        // The top bit of `count` is added apart, so that no byte carries into the next.
        let copies = u64::from(count) * ONES;
        let totals = (sums + (copies & (127 * ONES))) ^ (copies & (128 * ONES));
        counts.copy_from_slice(&totals.to_le_bytes());
        count = count.wrapping_add((sums >> 56) as u8);
    }
}
