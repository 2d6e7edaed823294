//! The fast lane for a frontier of one cell, where nothing hides the delay of going through a queue.

use super::{Steps, Visit};
use crate::board::add_cost;

/// Moves the lone `runner` straight on for as long as it has no choice, and returns its distance.
/// It stops on a goal, which the caller then visits again.
#[inline(never)]
pub fn follow(
    free: &mut [u8],
    steps: impl Steps,
    runner: &mut u32,
    mut distance: u32,
    cost: impl Fn(usize) -> u8,
    visit: &mut impl Visit,
) -> u32 {
    let (mut cell, mut ahead) = (*runner as usize, 0);
    for neighbor in steps.around(cell) {
        if free[neighbor] != 0 {
            ahead = neighbor.wrapping_sub(cell);
        }
    }
    loop {
        let (next, mut all_around) = (cell.wrapping_add(ahead), 0);
        for neighbor in steps.around(cell) {
            all_around += usize::from(free[neighbor]);
        }
        let only_way_is_ahead = all_around != 0 && all_around == free[next].into();
        if !only_way_is_ahead || visit(cell, distance) {
            *runner = cell as u32;
            return distance;
        }
        (cell, free[next], distance) = (next, 0, add_cost(distance, cost(next).into()));
    }
}
