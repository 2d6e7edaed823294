use proconio::{input, marker::Bytes};
use std::collections::VecDeque;

fn main() {
    input! { h: usize, w: usize, k: u8, s: [Bytes; h] }
    // A later visit helps only if it has broken fewer walls.
    let mut fewest = vec![vec![k + 1; w]; h];
    let mut q = VecDeque::from([(0, 0, 0, 1)]);
    while let Some((i, j, broken, d)) = q.pop_front() {
        if (i, j) == (h - 1, w - 1) {
            return println!("{d}");
        }
        let mut wait = false;
        for (x, y) in [(i + 1, j), (i, j + 1), (i.wrapping_sub(1), j), (i, j.wrapping_sub(1))] {
            if x < h && y < w {
                let wall = s[x][y] - b'0';
                if broken + wall >= fewest[x][y] {
                    continue;
                }
                if wall == 1 && d % 2 == 0 {
                    wait = true;
                } else {
                    fewest[x][y] = broken + wall;
                    q.push_back((x, y, broken + wall, d + 1));
                }
            }
        }
        if wait {
            q.push_back((i, j, broken, d + 1));
        }
    }
    println!("-1");
}
