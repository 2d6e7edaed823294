//! Codeforces 1195 E, sliding windows: the sum of the least heights of all the a x b windows.
//! <https://codeforces.com/problemset/problem/1195/E>

use gridkit::{Grid, Shape};
use proconio::input;

fn main() {
    input! { h: usize, w: usize, a: usize, b: usize, mut next: u64, x: u64, y: u64, z: u64 }
    let heights = Grid::from_fn(Shape::new(h, w), |_| {
        let height = next as i32;
        next = (next * x + y) % z;
        height
    });
    let lowest = heights.into_windows(a, b, i32::min);
    println!("{}", lowest.values().map(|&height| i64::from(height)).sum::<i64>());
}
