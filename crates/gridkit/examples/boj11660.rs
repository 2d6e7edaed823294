//! Baekjoon 11660, prefix sums: the sums of many rectangles of a table.
//! <https://www.acmicpc.net/problem/11660>

use gridkit::{grid, input, pos, print_lines};

fn main() {
    input! { n: usize, queries: usize, table: with grid!(n, n, u32) }
    let sums = table.into_prefix_sums();
    let answer = |_| {
        input! { first: with pos!(), last: with pos!() }
        sums.sum(first, last)
    };
    print_lines((0..queries).map(answer).collect());
}
