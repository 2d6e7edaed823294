//! The fast lane for a frontier of one cell, where nothing hides the delay of going through a queue.

use super::{add, Steps, Visit};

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
    steps.around(cell, |neighbor| {
        if free[neighbor] != 0 {
            ahead = neighbor.wrapping_sub(cell);
        }
    });
    loop {
        let (next, mut choices) = (cell.wrapping_add(ahead), 0);
        steps.around(cell, |neighbor| choices += usize::from(free[neighbor]));
        if choices == 0 || choices != free[next].into() || visit(cell, distance) {
            *runner = cell as u32;
            return distance;
        }
        (cell, free[next], distance) = (next, 0, add(distance, cost(next)));
    }
}
