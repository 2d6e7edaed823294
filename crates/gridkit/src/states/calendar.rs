//! A priority queue for keys that never fall below the last one popped.

use super::radix::RadixHeap;

/// Grid moves are mostly cheap, so keys less than this far ahead get a bucket each.
pub const HORIZON: u64 = u64::BITS as u64;

#[derive(Clone, Debug)]
pub struct Calendar<T> {
    /// The last key popped.
    now: u64,
    /// Boxed so that calls into it do not pin the whole search to memory.
    store: Box<Store<T>>,
}

#[derive(Clone, Debug)]
struct Store<T> {
    /// Buckets, indexed by a key's low bits.
    ring: [Vec<T>; HORIZON as usize],
    /// How much of the ring is in use, less one. It grows only as the waits demand, since each
    /// bucket comes to hold the memory of a whole level.
    mask: u64,
    /// Bit n is set if key `now + n` has anything in its bucket. Bit 0 means nothing.
    occupied: u64,
    later: RadixHeap<T>,
}

impl<T: Copy> Calendar<T> {
    #[inline(always)]
    pub fn new() -> Self {
        let ring = std::array::from_fn(|_| Vec::new());
        let store = Box::new(Store { ring, mask: 1, occupied: 0, later: RadixHeap::new() });
        Calendar { now: 0, store }
    }

    #[inline(always)]
    pub fn now(&self) -> u64 {
        self.now
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.store.ring.iter_mut().for_each(Vec::clear);
        self.store.later.clear();
        (self.now, self.store.occupied) = (0, 0);
    }

    /// Adds `value` with the key `now + wait`.
    #[inline(always)]
    pub fn push(&mut self, wait: u64, value: T) {
        // The first test lets the compiler drop the second for a 0-1 search.
        if wait <= 1 || wait <= self.store.mask {
            self.store.push_in_ring(self.now, wait, value);
        } else {
            self.store.push_beyond_ring(self.now, wait, value);
        }
    }

    /// A value with the least key, which becomes [`Calendar::now`].
    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        loop {
            if let Some(value) = self.store.ring[slot(self.now, self.store.mask)].pop() {
                return Some(value);
            }
            self.now = self.store.next_key(self.now)?;
        }
    }
}

impl<T: Copy> Store<T> {
    #[inline(always)]
    fn push_in_ring(&mut self, now: u64, wait: u64, value: T) {
        self.occupied |= 1 << wait;
        self.ring[slot(now + wait, self.mask)].push(value);
    }

    #[inline(never)]
    fn push_beyond_ring(&mut self, now: u64, wait: u64, value: T) {
        if wait >= HORIZON {
            return self.later.push(now + wait, value);
        }
        let wider = (wait + 1).next_power_of_two() - 1;
        for key in (0..=self.mask).map(|wait| now.wrapping_add(wait)) {
            self.ring.swap(slot(key, self.mask), slot(key, wider));
        }
        self.mask = wider;
        self.push_in_ring(now, wait, value);
    }

    /// The least key, once the bucket of `now` is empty. Its own bucket then holds something.
    #[inline(always)]
    fn next_key(&mut self, now: u64) -> Option<u64> {
        let (occupied, later) = (self.occupied & !1, self.later.least());
        let wait = u64::from(occupied.trailing_zeros());
        if occupied != 0 && now + wait <= later {
            self.occupied >>= wait;
            return Some(now + wait);
        }
        self.later.take_least(&mut self.ring[slot(later, self.mask)])?;
        self.occupied = occupied >> ((later - now) % HORIZON);
        Some(later)
    }
}

#[inline(always)]
fn slot(key: u64, mask: u64) -> usize {
    ((key & mask) % HORIZON) as usize
}
