//! Baekjoon 11660, prefix sums: the sums of many rectangles of a table.
//! <https://www.acmicpc.net/problem/11660>

use gridkit::{grid, pos, print_lines, stdin};
use proconio::input;

fn main() {
    input! { from stdin!(), n: usize, queries: usize, table: with grid!(n, n, u32) }
    let sums = table.into_prefix_sums();
    print_lines((0..queries).map(|_| {
        input! { from stdin!(), first: with pos!(), last: with pos!() }
        sums.sum(first, last)
    }));
}
