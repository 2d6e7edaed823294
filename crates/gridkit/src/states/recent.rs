//! A small cache of the distances at which states were queued.

const SLOTS: usize = 1 << 13;

/// Remembers one state for each slot, which is enough to cover most of a grid's frontier.
/// Forgetting a state only lets it be queued again.
#[derive(Clone, Debug)]
pub struct Recent(Vec<(usize, u64)>);

impl Recent {
    #[inline(always)]
    pub fn new() -> Recent {
        Recent(Vec::new())
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Records `distance` for the state numbered `index`, unless it is known to be that near already.
    #[inline(always)]
    pub fn admits(&mut self, index: usize, distance: u64) -> bool {
        if self.0.is_empty() {
            self.0 = vec![(usize::MAX, 0); SLOTS];
        }
        let hash = (index as u32).wrapping_mul(0x9e37_79b9) >> (u32::BITS - SLOTS.ilog2());
        let slot = &mut self.0[hash as usize];
        let admitted = slot.0 != index || distance < slot.1;
        if admitted {
            *slot = (index, distance);
        }
        admitted
    }
}
