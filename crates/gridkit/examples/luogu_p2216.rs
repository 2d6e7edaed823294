//! Luogu P2216, minima and maxima of windows: the least spread of the values in any n x n window.
//! <https://www.luogu.com.cn/problem/P2216>

use gridkit::{grid, input};

fn main() {
    input! { h: usize, w: usize, n: usize, table: with grid!(h, w, i32) }
    let least = table.clone().into_windows(n, n, i32::min);
    let most = table.into_windows(n, n, i32::max);
    println!("{}", most.zip_map(&least, |most, least| most - least).min());
}
