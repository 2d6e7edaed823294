//! A bit for each state. Bytes would save a shift, but lose far more in cache misses on large spaces.

#[derive(Clone, Debug)]
pub struct Marks(Vec<u32>);

impl Marks {
    #[inline(always)]
    pub fn new(states: usize) -> Marks {
        Marks(vec![0; states.div_ceil(32)])
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    #[inline(always)]
    pub fn contains(&self, index: usize) -> bool {
        self.0[index / 32] & (1 << (index % 32)) != 0
    }

    /// Marks `index`, and says whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, index: usize) -> bool {
        let new = !self.contains(index);
        if new {
            self.0[index / 32] |= 1 << (index % 32);
        }
        new
    }
}
