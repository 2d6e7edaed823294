//! A priority queue for keys that never fall below the last one popped.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

/// Grid moves are mostly cheap, so keys up to this far ahead get a bucket each and skip the heap.
const HORIZON: u64 = u64::BITS as u64;

#[derive(Clone, Debug)]
pub struct Calendar<T> {
    /// The last key popped.
    now: u64,
    /// A ring, indexed by key.
    buckets: Box<[Vec<T>; HORIZON as usize]>,
    /// Bit n is set if key `now + n` has anything in its bucket.
    occupied: u64,
    /// Boxed so that calls into the heap do not pin the rest to memory.
    #[allow(clippy::box_collection)]
    later: Box<BinaryHeap<Reverse<Keyed<T>>>>,
}

impl<T: Copy> Calendar<T> {
    pub fn new() -> Self {
        Calendar {
            now: 0,
            buckets: Box::new(std::array::from_fn(|_| Vec::new())),
            occupied: 0,
            later: Box::default(),
        }
    }

    #[inline(always)]
    pub fn now(&self) -> u64 {
        self.now
    }

    pub fn clear(&mut self) {
        self.buckets.iter_mut().for_each(Vec::clear);
        self.later.clear();
        (self.now, self.occupied) = (0, 0);
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64, value: T) {
        if key - self.now < HORIZON {
            self.buckets[(key % HORIZON) as usize].push(value);
            self.occupied |= 1 << (key - self.now);
        } else {
            self.later.push(Reverse(Keyed(key, value)));
        }
    }

    /// A value with the least key, which becomes [`Calendar::now`].
    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        let wait = u64::from(self.occupied.trailing_zeros());
        let overtakes = |first: &Reverse<Keyed<T>>| first.0 .0 - self.now < wait;
        if self.occupied == 0 || self.later.peek().is_some_and(overtakes) {
            let Reverse(Keyed(key, value)) = self.later.pop()?;
            self.occupied >>= (key - self.now) % HORIZON;
            self.now = key;
            return Some(value);
        }
        self.now += wait;
        let bucket = &mut self.buckets[(self.now % HORIZON) as usize];
        self.occupied = (self.occupied >> wait) ^ u64::from(bucket.len() == 1);
        bucket.pop()
    }
}

/// Ordered by its key alone, so that states need no order.
#[derive(Clone, Debug)]
struct Keyed<T>(u64, T);

impl<T> Ord for Keyed<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T> PartialOrd for Keyed<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Keyed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Keyed<T> {}
