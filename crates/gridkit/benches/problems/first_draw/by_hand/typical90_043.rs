use proconio::{
    input,
    marker::{Bytes, Usize1},
};
use std::collections::VecDeque;

fn main() {
    input! { h: usize, w: usize, a: (Usize1, Usize1), b: (Usize1, Usize1), s: [Bytes; h] }
    let mut dist = vec![vec![u32::MAX; w]; h];
    dist[a.0][a.1] = 0;
    let mut q = VecDeque::from([a]);
    while let Some((i, j)) = q.pop_front() {
        if (i, j) == b {
            break;
        }
        let d = dist[i][j] + 1;
        for (di, dj) in [(0, 1), (1, 0), (0, !0), (!0, 0)] {
            let (mut x, mut y) = (i.wrapping_add(di), j.wrapping_add(dj));
            while x < h && y < w && s[x][y] == b'.' && dist[x][y] >= d {
                if dist[x][y] > d {
                    dist[x][y] = d;
                    q.push_back((x, y));
                }
                (x, y) = (x.wrapping_add(di), y.wrapping_add(dj));
            }
        }
    }
    println!("{}", dist[b.0][b.1] - 1);
}
