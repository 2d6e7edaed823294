//! A radix heap in base 64: a priority queue for keys that never fall below the last one taken.
//!
//! An entry is filed under the highest digit in which its key differs from that last key. Taking
//! the least key empties one bucket into lower places, so an entry moves at most once for each digit.

#[derive(Clone, Debug)]
pub struct RadixHeap<T> {
    last: u64,
    /// The least key, or `u64::MAX` if there is none.
    least: u64,
    /// From the lowest digit up, as far as any has been needed.
    places: Vec<Place<T>>,
}

#[derive(Clone, Debug)]
struct Place<T> {
    /// Bit n is set if bucket n holds anything.
    occupied: u64,
    buckets: [Vec<(u64, T)>; 64],
    least: [u64; 64],
}

impl<T: Copy> RadixHeap<T> {
    pub fn new() -> Self {
        RadixHeap { last: 0, least: u64::MAX, places: Vec::new() }
    }

    pub fn clear(&mut self) {
        while let Some((place, digit)) = self.first_bucket() {
            self.vacate(place, digit);
            self.places[place].buckets[digit].clear();
        }
        (self.last, self.least) = (0, u64::MAX);
    }

    #[inline(always)]
    pub fn least(&self) -> u64 {
        self.least
    }

    #[inline]
    pub fn push(&mut self, key: u64, value: T) {
        let place = (((key ^ self.last) | 1).ilog2() / 6) as usize;
        if place >= self.places.len() {
            self.add_places(place + 1);
        }
        let (digit, place) = ((key >> (6 * place)) as usize % 64, &mut self.places[place]);
        place.occupied |= 1 << digit;
        place.least[digit] = place.least[digit].min(key);
        place.buckets[digit].push((key, value));
        self.least = self.least.min(key);
    }

    /// Moves all the values that have the least key to `values`, or returns `None` if there are none.
    #[inline(never)]
    pub fn take_least(&mut self, values: &mut Vec<T>) -> Option<()> {
        let (place, digit) = self.first_bucket()?;
        self.last = self.least;
        self.vacate(place, digit);
        let next = self.first_bucket().map(|(place, digit)| self.places[place].least[digit]);
        self.least = next.unwrap_or(u64::MAX);
        let mut bucket = std::mem::take(&mut self.places[place].buckets[digit]);
        for &(key, value) in &bucket {
            if key == self.last {
                values.push(value);
            } else {
                self.push(key, value);
            }
        }
        // Small buffers are kept to save allocating them again, and large ones freed to save memory.
        if bucket.capacity() <= 256 {
            bucket.clear();
            self.places[place].buckets[digit] = bucket;
        }
        Some(())
    }

    #[inline]
    fn first_bucket(&self) -> Option<(usize, usize)> {
        let place = self.places.iter().position(|place| place.occupied != 0)?;
        Some((place, self.places[place].occupied.trailing_zeros() as usize % 64))
    }

    #[inline]
    fn vacate(&mut self, place: usize, digit: usize) {
        self.places[place].occupied &= !(1 << digit);
        self.places[place].least[digit] = u64::MAX;
    }

    #[cold]
    fn add_places(&mut self, count: usize) {
        let buckets = std::array::from_fn(|_| Vec::new());
        self.places.resize(count, Place { occupied: 0, buckets, least: [u64::MAX; 64] });
    }
}
