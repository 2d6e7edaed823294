use proconio::{
    input,
    marker::{Bytes, Usize1},
};
use std::fmt::Write;

fn main() {
    input! { n: usize, q: usize, s: [Bytes; n], boxes: [(Usize1, Usize1, usize, usize); q] }
    let mut z = vec![vec![0; n + 1]; n + 1];
    for i in 0..n {
        for j in 0..n {
            z[i + 1][j + 1] = z[i + 1][j] - z[i][j] + z[i][j + 1] + (s[i][j] == b'*') as i32;
        }
    }
    let mut out = String::new();
    for (a, b, c, d) in boxes {
        writeln!(out, "{}", z[c][d] - z[a][d] - z[c][b] + z[a][b]).unwrap();
    }
    print!("{out}");
}
