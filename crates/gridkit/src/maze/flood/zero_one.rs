//! 0-1 search, for a maze in which every cost is 0 or 1.

use super::{corridor, reserve, Flood, Found, Steps, Visit};
use std::mem::{swap, take};

/// Here a free cell's byte also says which list the cell will join.
const THIS_LEVEL: u8 = 2;
const NEXT_LEVEL: u8 = 1;

/// Cells that cost nothing join the level in hand, `level[..tail]`, and the rest make the next.
#[inline(never)]
pub fn search(flood: &mut Flood, steps: impl Steps, costs: &[u8], mut visit: impl Visit) -> Found {
    let (free, level) = (&mut flood.free[..], &mut flood.queue);
    for (free, &cost) in free.iter_mut().zip(costs) {
        let list = if cost == 0 { THIS_LEVEL } else { NEXT_LEVEL };
        *free = if *free == 0 { 0 } else { list };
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
                move |cell| costs[cell],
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
                // As in `spread`, both lists get the neighbour, and its byte says which one grows.
                for neighbor in steps.around(cell) {
                    let list = take(&mut free[neighbor]);
                    (level[tail], next[paid]) = (neighbor as u32, neighbor as u32);
                    tail += usize::from(list / THIS_LEVEL);
                    paid += usize::from(list & NEXT_LEVEL);
                }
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
