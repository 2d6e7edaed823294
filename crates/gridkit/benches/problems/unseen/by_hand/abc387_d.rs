use proconio::{input, marker::Bytes};
use std::collections::VecDeque;

fn main() {
    input! { h: usize, w: usize, s: [Bytes; h] }
    let mut seen = vec![vec![[false; 2]; w]; h];
    let mut q = VecDeque::new();
    for i in 0..h {
        for j in 0..w {
            if s[i][j] == b'S' {
                seen[i][j] = [true; 2];
                q.extend([(i, j, 0, 0), (i, j, 1, 0)]);
            }
        }
    }
    while let Some((i, j, k, d)) = q.pop_front() {
        if s[i][j] == b'G' {
            return println!("{d}");
        }
        for (x, y) in
            [[(i + 1, j), (i.wrapping_sub(1), j)], [(i, j + 1), (i, j.wrapping_sub(1))]][k]
        {
            if x < h && y < w && s[x][y] != b'#' && !seen[x][y][1 - k] {
                seen[x][y][1 - k] = true;
                q.push_back((x, y, 1 - k, d + 1));
            }
        }
    }
    println!("-1");
}
