//! Baekjoon 11660, prefix sums: the sums of many rectangles of a table.
//! <https://www.acmicpc.net/problem/11660>

use gridkit::grid;
use proconio::{input, marker::Usize1};
use std::io::{stdout, BufWriter, Result, Write};

fn main() -> Result<()> {
    input! { n: usize, queries: usize, table: with grid!(n, n, u32) }
    let sums = table.into_prefix_sums();
    let mut out = BufWriter::new(stdout());
    for _ in 0..queries {
        input! { first: (Usize1, Usize1), last: (Usize1, Usize1) }
        writeln!(out, "{}", sums.sum(first, last))?;
    }
    out.flush()
}
