//! Dial's algorithm, for a maze with any costs.

use super::{add, corridor, reserve, spread, Found, Steps, Visit};

/// A claimed cell waits in the bucket for its distance. No cost reaches round the ring.
#[inline(never)]
pub fn search(
    free: &mut [u8],
    steps: impl Steps,
    claimed: &mut Vec<u32>,
    costs: &[u8],
    dearest: u8,
    mut visit: impl Visit,
) -> Found {
    let mask = (usize::from(dearest) + 1).next_power_of_two() - 1;
    let mut buckets = vec![Vec::new(); mask + 1];
    buckets[0].extend_from_slice(claimed);
    let (mut waiting, mut distance, mut found) = (claimed.len(), 0, None);
    // Bit n is set if anything waits at `distance + n`. It is of use only while all costs fit.
    let mut soon = 0_u64;
    loop {
        let bucket = &mut buckets[distance as usize & mask];
        if waiting == 1 && found.is_none() {
            distance = corridor::follow(
                free,
                steps,
                &mut bucket[0],
                distance,
                |cell| costs[cell],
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
            buckets[add(distance, cost) as usize & mask].push(cell);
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
