//! Codeforces 1063 B, a cost in one direction: count the cells within so many steps left and right.
//! <https://codeforces.com/problemset/problem/1063/B>

use gridkit::{grid, input, pos, Moves, Step};

fn main() {
    input! { h: usize, w: usize, start: with pos!(), max_left: i32, max_right: i32 }
    input! { map: with grid!(h, w) }
    // A cell's column fixes rights minus lefts, so the route with the fewest lefts is best for both.
    let walker = Moves::new(&map, |&cell| cell == b'.')
        .step(&[Step::UP, Step::RIGHT, Step::DOWN], 0)
        .step(&[Step::LEFT], 1);
    let mut count = 0;
    walker.explore([start], |pos, lefts| {
        let lefts = lefts as i32;
        count += u32::from(lefts <= max_left && lefts + (pos - start).cols <= max_right);
    });
    println!("{count}");
}
