use proconio::input;
use std::collections::VecDeque;

fn main() {
    input! { cases: [(usize, usize, usize, usize, usize)] }
    for (n, a, b, c, e) in cases {
        let mut seen = vec![vec![false; n]; n];
        let mut q = VecDeque::from([(a, b, 0)]);
        while let Some((i, j, d)) = q.pop_front() {
            if (i, j) == (c, e) {
                println!("{d}");
                break;
            }
            for (di, dj) in [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]
            {
                let (x, y) = (i.wrapping_add_signed(di), j.wrapping_add_signed(dj));
                if x < n && y < n && !seen[x][y] {
                    seen[x][y] = true;
                    q.push_back((x, y, d + 1));
                }
            }
        }
    }
}
