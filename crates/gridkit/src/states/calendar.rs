//! A priority queue for keys that never fall below the last one popped.

use super::radix::RadixHeap;
use std::mem::swap;

/// Grid moves are mostly cheap, so keys less than this far ahead get a bucket each.
pub const HORIZON: u64 = u64::BITS as u64;

#[derive(Clone, Debug)]
pub struct Calendar<T> {
    /// The last key popped.
    now: u64,
    /// How many of `today` have been popped.
    head: usize,
    /// Boxed so that calls into it do not pin the whole search to memory.
    store: Box<Store<T>>,
}

#[derive(Clone, Debug)]
struct Store<T> {
    /// Values with the last key popped.
    today: Vec<T>,
    /// Buckets, indexed by a key's low bits.
    ring: [Vec<T>; HORIZON as usize],
    /// How much of the ring is in use, less one. It grows only as the waits demand, since each
    /// bucket comes to hold the memory of a whole level.
    mask: u64,
    /// Bit n is set if key `now + n` has anything in its bucket.
    occupied: u64,
    later: RadixHeap<T>,
}

impl<T: Copy> Calendar<T> {
    #[inline(always)]
    pub fn new() -> Self {
        let (today, ring) = (Vec::new(), std::array::from_fn(|_| Vec::new()));
        let store = Box::new(Store { today, ring, mask: 1, occupied: 0, later: RadixHeap::new() });
        Calendar { now: 0, head: 0, store }
    }

    #[inline(always)]
    pub fn now(&self) -> u64 {
        self.now
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.store.today.clear();
        self.store.ring.iter_mut().for_each(Vec::clear);
        self.store.later.clear();
        (self.now, self.head, self.store.occupied) = (0, 0, 0);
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
        if self.head >= self.store.today.len() {
            (self.now, self.head) = (self.store.next_day(self.now)?, 0);
        }
        self.head += 1;
        Some(self.store.today[self.head - 1])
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

    /// Fills `today` with values that have the least key, and returns that key.
    #[inline(always)]
    fn next_day(&mut self, now: u64) -> Option<u64> {
        let (wait, later) = (u64::from(self.occupied.trailing_zeros()), self.later.least());
        self.today.clear();
        if self.occupied != 0 && now + wait <= later {
            self.occupied = self.occupied >> wait & !1;
            swap(&mut self.today, &mut self.ring[slot(now + wait, self.mask)]);
            return Some(now + wait);
        }
        self.later.take_least(&mut self.today)?;
        self.occupied >>= (later - now) % HORIZON;
        Some(later)
    }
}

#[inline(always)]
fn slot(key: u64, mask: u64) -> usize {
    ((key & mask) % HORIZON) as usize
}
