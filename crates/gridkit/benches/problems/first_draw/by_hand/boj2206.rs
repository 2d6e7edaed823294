use proconio::{input, marker::Bytes};
use std::collections::VecDeque;

fn main() {
    input! { h: usize, w: usize, s: [Bytes; h] }
    let mut fewest = vec![vec![2; w]; h];
    let mut q = VecDeque::from([(0, 0, 0, 1)]);
    while let Some((i, j, broken, d)) = q.pop_front() {
        if (i, j) == (h - 1, w - 1) {
            return println!("{d}");
        }
        for (x, y) in [(i + 1, j), (i, j + 1), (i.wrapping_sub(1), j), (i, j.wrapping_sub(1))] {
            if x < h && y < w && broken + s[x][y] - b'0' < fewest[x][y] {
                fewest[x][y] = broken + s[x][y] - b'0';
                q.push_back((x, y, fewest[x][y], d + 1));
            }
        }
    }
    println!("-1");
}
