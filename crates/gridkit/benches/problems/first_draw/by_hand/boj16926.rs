use proconio::input;
use std::fmt::Write;

fn main() {
    input! { h: usize, w: usize, r: usize, a: [[u32; w]; h] }
    let mut b = a.clone();
    for k in 0..h.min(w) / 2 {
        let (bottom, right) = (h - 1 - k, w - 1 - k);
        let mut ring: Vec<_> = (k..right).map(|j| (k, j)).collect();
        ring.extend((k..bottom).map(|i| (i, right)));
        ring.extend((k + 1..=right).rev().map(|j| (bottom, j)));
        ring.extend((k + 1..=bottom).rev().map(|i| (i, k)));
        for (n, &(i, j)) in ring.iter().enumerate() {
            let (x, y) = ring[(n + r) % ring.len()];
            b[i][j] = a[x][y];
        }
    }
    let mut out = String::new();
    for row in b {
        for v in row {
            write!(out, "{v} ").unwrap();
        }
        out += "\n";
    }
    print!("{out}");
}
