//! A priority queue for keys that never fall below the last one popped.

use super::radix::RadixHeap;
use crate::bits;
use std::iter::once;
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

    /// Whether [`Calendar::refill`] must come before the next pop.
    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.head >= self.store.today.len()
    }

    /// Moves [`Calendar::now`] to the least key, or returns `None` if the queue is empty.
    #[inline(always)]
    pub fn refill(&mut self) -> Option<()> {
        (self.now, self.head) = (self.store.next_day(self.now)?, 0);
        Some(())
    }

    /// A value whose key is [`Calendar::now`].
    #[inline(always)]
    pub fn pop(&mut self) -> T {
        self.head += 1;
        self.store.today[self.head - 1]
    }

    /// Every value that was pushed with a wait under the [`HORIZON`] or is due now, after the wait
    /// that it has left.
    #[inline(always)]
    pub fn soon(&self) -> impl Iterator<Item = (u64, T)> + '_ {
        let (store, now) = (&*self.store, self.now);
        let waits = bits::ones(store.occupied).map(|wait| wait as u64);
        let ring = waits.map(move |wait| (wait, &store.ring[slot(now + wait, store.mask)][..]));
        let buckets = once((0, &store.today[self.head..])).chain(ring);
        buckets.flat_map(|(wait, bucket)| bucket.iter().map(move |&value| (wait, value)))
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
