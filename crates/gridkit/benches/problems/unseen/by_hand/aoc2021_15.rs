use proconio::{input, marker::Bytes};
use std::{cmp::Reverse, collections::BinaryHeap};

fn main() {
    input! { first: Bytes, mut s: [Bytes; first.len() - 1] }
    s.insert(0, first);
    let n = s.len();
    let m = 5 * n;
    let mut dist = vec![vec![usize::MAX; m]; m];
    dist[0][0] = 0;
    let mut heap = BinaryHeap::from([(Reverse(0), 0usize, 0usize)]);
    while let Some((Reverse(d), i, j)) = heap.pop() {
        if (i, j) == (m - 1, m - 1) {
            return println!("{d}");
        }
        for (x, y) in [(i + 1, j), (i, j + 1), (i.wrapping_sub(1), j), (i, j.wrapping_sub(1))] {
            if x < m && y < m && dist[x][y] == usize::MAX {
                dist[x][y] = d + ((s[x % n][y % n] - b'1') as usize + x / n + y / n) % 9 + 1;
                heap.push((Reverse(dist[x][y]), x, y));
            }
        }
    }
}
