use proconio::{input, marker::Bytes};
use std::collections::VecDeque;

fn main() {
    input! { cases: usize }
    'case: for _ in 0..cases {
        input! { w: usize, h: usize, mut s: [Bytes; h] }
        let mut q = VecDeque::new();
        for i in 0..h {
            for j in 0..w {
                match s[i][j] {
                    b'*' => q.push_front((i, j, 1)),
                    b'@' => q.push_back((i, j, 1)),
                    _ => {}
                }
            }
        }
        while let Some((i, j, d)) = q.pop_front() {
            for (x, y) in [(i + 1, j), (i, j + 1), (i.wrapping_sub(1), j), (i, j.wrapping_sub(1))] {
                if x >= h || y >= w {
                    if s[i][j] == b'@' {
                        println!("{d}");
                        continue 'case;
                    }
                } else if s[x][y] == b'.' {
                    s[x][y] = s[i][j];
                    q.push_back((x, y, d + 1));
                }
            }
        }
        println!("IMPOSSIBLE");
    }
}
