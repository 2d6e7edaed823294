//! AtCoder ABC203 D, sums of windows: the least median of any K x K window.
//! <https://atcoder.jp/contests/abc203/tasks/abc203_d>

use gridkit::{grid, input};

fn main() {
    input! { n: usize, k: usize, park: with grid!(n, n, u32) }
    // The median is at most some height if half of the window is, so find its bits from the top.
    let mut median = 0;
    for bit in (0..30).rev() {
        let low = park.map(|&height| u32::from(height < median | 1 << bit));
        if (low.into_windows(k, k, |a, b| a + b).max() as usize) * 2 < k * k {
            median |= 1 << bit;
        }
    }
    println!("{median}");
}
