use proconio::input;
use std::io::{stdout, BufWriter, Write};

fn main() {
    input! { n: usize, queries: usize }
    let mut sums = vec![vec![0; n + 1]];
    for r in 0..n {
        input! { mut row: [u32; n] }
        row.insert(0, 0);
        let mut along = 0;
        for (cell, above) in row.iter_mut().zip(&sums[r]) {
            along += *cell;
            *cell = along + above;
        }
        sums.push(row);
    }
    let mut out = BufWriter::new(stdout());
    for _ in 0..queries {
        input! { top: usize, left: usize, bottom: usize, right: usize }
        let band = |c: usize| sums[bottom][c] - sums[top - 1][c];
        writeln!(out, "{}", band(right) - band(left - 1)).unwrap();
    }
}
