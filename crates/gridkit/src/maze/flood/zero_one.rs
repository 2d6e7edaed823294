//! 0-1 search, for a maze in which every cost is 0 or 1.

use super::{corridor, reserve, Found, Steps, Visit};
use std::mem::{swap, take};

/// Cells that cost nothing join the level in hand, `level[..tail]`, and the rest make the next.
#[inline(never)]
pub fn search(
    free: &mut [u8],
    steps: impl Steps,
    level: &mut Vec<u32>,
    costs: &[u8],
    mut visit: impl Visit,
) -> Found {
    for (free, &cost) in free.iter_mut().zip(costs) {
        *free += *free & !cost;
    }
    let (mut tail, mut next) = (level.len(), Vec::new());
    let (mut distance, mut found) = (0, None);
    while tail > 0 && found.is_none() {
        if tail == 1 {
            distance = corridor::follow(
                free,
                steps,
                &mut level[0],
                distance,
                |cell| costs[cell],
                &mut visit,
            );
        }
        let (mut head, mut paid) = (0, 0);
        while head < tail {
            let (end, room) = (tail, (tail - head) * steps.count());
            reserve(level, tail + room, free.len());
            reserve(&mut next, paid + room, free.len());
            let (level, next) = (&mut level[..], &mut next[..]);
            while head < end {
                let cell = level[head] as usize;
                head += 1;

                // As in `spread`, write to both lists and keep by the flag, without a branch.
                steps.around(cell, |neighbor| {
                    let free = usize::from(take(&mut free[neighbor]));
                    (level[tail], next[paid]) = (neighbor as u32, neighbor as u32);
                    (tail, paid) = (tail + free / 2, paid + free % 2);
                });
            }
        }
        // Visiting afterwards keeps the loop above within the registers.
        for &cell in &level[..tail] {
            if visit(cell as usize, distance) {
                found = Some((cell as usize, distance));
            }
        }
        swap(level, &mut next);
        (tail, distance) = (paid, distance + 1);
    }
    found
}
