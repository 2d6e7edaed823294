//! Baekjoon 11660, prefix sums: the sums of many rectangles of a table.
//! <https://www.acmicpc.net/problem/11660>

use gridkit::{grid, input, positions, print_lines};

fn main() {
    input! { n: usize, queries: usize, table: with grid!(n, n, u32), corners: with positions!(2 * queries) }
    let sums = table.into_prefix_sums();
    print_lines(corners.chunks(2).map(|ends| sums.sum(ends[0], ends[1])).collect());
}
