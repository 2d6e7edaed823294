//! Codeforces 1195 E, sliding windows: the sum of the least heights of all the a x b windows.
//! <https://codeforces.com/problemset/problem/1195/E>

use gridkit::{input, Grid};

fn main() {
    input! { size: (usize, usize), a: usize, b: usize, mut next: u64, x: u64, y: u64, z: u64 }
    let heights = Grid::from_fn(size, |_| {
        let height = next as i32;
        next = (next * x + y) % z;
        height
    });
    println!("{}", heights.into_windows(a, b, i32::min).sum());
}
