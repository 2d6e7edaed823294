//! A mark for each state. Bytes are faster while they fit in the cache, and bits after that.

const MOST_BYTES: usize = 1 << 21;

/// One of the two lists is empty, so the bounds check on `bytes` also chooses between them.
#[derive(Clone, Debug)]
pub struct Marks {
    bytes: Vec<bool>,
    bits: Vec<u32>,
}

impl Marks {
    #[inline(always)]
    pub fn new(states: usize) -> Marks {
        let (bytes, words) =
            if states <= MOST_BYTES { (states, 0) } else { (0, states.div_ceil(32)) };
        Marks { bytes: vec![false; bytes], bits: vec![0; words] }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.bytes.fill(false);
        self.bits.fill(0);
    }

    #[inline(always)]
    pub fn contains(&self, index: usize) -> bool {
        match self.bytes.get(index) {
            Some(&marked) => marked,
            None => self.bits[index / 32] & (1 << (index % 32)) != 0,
        }
    }

    /// Marks `index`, and says whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, index: usize) -> bool {
        let new = !self.contains(index);
        if new {
            match self.bytes.get_mut(index) {
                Some(marked) => *marked = true,
                None => self.bits[index / 32] |= 1 << (index % 32),
            }
        }
        new
    }
}
