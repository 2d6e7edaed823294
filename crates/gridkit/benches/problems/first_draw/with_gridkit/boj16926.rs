//! Baekjoon 16926, rings: turn each ring of a table anticlockwise.

use gridkit::{Pos, Step, grid, input};

fn main() {
    input! { h: usize, w: usize, turns: usize, table: with grid!(h, w, u32) }
    let mut turned = table.clone();
    for depth in 0..h.min(w) / 2 {
        let mut ring = vec![Pos::from((depth, depth))];
        for (step, side) in [(Step::RIGHT, w), (Step::DOWN, h), (Step::LEFT, w), (Step::UP, h)] {
            ring.extend(table.ray(ring[ring.len() - 1], step).take(side - 1 - 2 * depth));
        }
        for (&to, &from) in ring[1..].iter().zip(ring[1..].iter().cycle().skip(turns)) {
            turned[to] = table[from];
        }
    }
    turned.print();
}
