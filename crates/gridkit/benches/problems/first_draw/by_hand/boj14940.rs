use proconio::input;
use std::{collections::VecDeque, fmt::Write};

fn main() {
    input! { h: usize, w: usize, mut a: [[i32; w]; h] }
    let mut q = VecDeque::new();
    for i in 0..h {
        for j in 0..w {
            if a[i][j] == 2 {
                q.push_back((i, j));
            }
            a[i][j] = -(a[i][j] % 2);
        }
    }
    while let Some((i, j)) = q.pop_front() {
        for (x, y) in [(i + 1, j), (i, j + 1), (i.wrapping_sub(1), j), (i, j.wrapping_sub(1))] {
            if x < h && y < w && a[x][y] < 0 {
                a[x][y] = a[i][j] + 1;
                q.push_back((x, y));
            }
        }
    }
    let mut out = String::new();
    for row in a {
        for d in row {
            write!(out, "{d} ").unwrap();
        }
        out += "\n";
    }
    print!("{out}");
}
