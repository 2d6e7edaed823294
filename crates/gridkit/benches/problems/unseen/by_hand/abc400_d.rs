use proconio::{
    input,
    marker::{Bytes, Usize1},
};
use std::collections::VecDeque;

fn main() {
    input! { h: usize, w: usize, s: [Bytes; h], a: Usize1, b: Usize1, goal: (Usize1, Usize1) }
    let mut dist = vec![vec![u32::MAX; w]; h];
    dist[a][b] = 0;
    let mut q = VecDeque::from([(a, b, 0)]);
    while let Some((i, j, d)) = q.pop_front() {
        if (i, j) == goal {
            return println!("{d}");
        }
        if d > dist[i][j] {
            continue;
        }
        for (di, dj) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
            for k in 1..=2 {
                let (x, y) = (i.wrapping_add_signed(di * k), j.wrapping_add_signed(dj * k));
                if x >= h || y >= w {
                    break;
                }
                if k == 1 && s[x][y] == b'.' && d < dist[x][y] {
                    dist[x][y] = d;
                    q.push_front((x, y, d));
                } else if d + 1 < dist[x][y] {
                    dist[x][y] = d + 1;
                    q.push_back((x, y, d + 1));
                }
            }
        }
    }
}
