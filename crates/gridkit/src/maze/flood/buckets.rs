//! Dial's algorithm, for a maze with any costs.

use super::{corridor, reserve, spread, Flood, Found, Steps, Visit};
use crate::board::add_cost;

/// A claimed cell waits in the bucket for its distance. No cost reaches round the ring.
#[inline(never)]
pub fn search(
    flood: &mut Flood,
    steps: impl Steps,
    costs: &[u8],
    dearest: u8,
    mut visit: impl Visit,
) -> Found {
    let (free, claimed) = (&mut flood.free[..], &mut flood.queue);
    // The ring's size is a power of two, so masking a distance gives its bucket.
    let mask = (usize::from(dearest) + 1).next_power_of_two() - 1;
    let mut buckets = vec![Vec::new(); mask + 1];
    buckets[0].extend_from_slice(claimed);
    let (mut waiting, mut distance, mut found) = (claimed.len(), 0, None);
    // Bit n is set if anything waits at `distance + n`, so the lowest bit is the wait for the next
    // bucket. With a cost of 64 or more the bits wrap, and the ring is searched instead.
    let mut soon = 0_u64;
    loop {
        let bucket = &mut buckets[distance as usize & mask];
        if waiting == 1 && found.is_none() {
            distance = corridor::follow(
                free,
                steps,
                &mut bucket[0],
                distance,
                move |cell| costs[cell],
                &mut visit,
            );
        }
        reserve(claimed, bucket.len() * steps.count(), free.len());
        let count = spread::<false>(free, steps, bucket, claimed, |cell| {
            if visit(cell, distance) {
                found = Some((cell, distance));
            }
        });
        waiting = waiting + count - bucket.len();
        bucket.clear();
        soon &= !1;
        for &cell in &claimed[..count] {
            let cost = costs[cell as usize];
            buckets[add_cost(distance, cost.into()) as usize & mask].push(cell);
            soon |= 1 << (cost % 64);
        }
        let is_due = |wait: &u32| !buckets[distance.wrapping_add(*wait) as usize & mask].is_empty();
        let wait = match dearest {
            0..=63 => soon.trailing_zeros(),
            _ => (0..256).find(is_due).unwrap_or(0),
        };
        if waiting == 0 || (wait > 0 && found.is_some()) {
            return found;
        }
        (distance, soon) = (distance + wait, soon >> (wait % 64));
    }
}
