use proconio::{input, marker::Bytes};
use std::collections::VecDeque;

fn main() {
    input! { h: usize, w: usize, map: [Bytes; h] }
    let mut punches = vec![vec![u32::MAX; w]; h];
    punches[0][0] = 0;
    let mut queue = VecDeque::from([(0, 0_usize, 0_usize)]);
    while let Some((here, r, c)) = queue.pop_front() {
        if here > punches[r][c] {
            continue;
        }
        for (r, c) in [(r.wrapping_sub(1), c), (r, c + 1), (r + 1, c), (r, c.wrapping_sub(1))] {
            if r < h && c < w && map[r][c] == b'.' && here < punches[r][c] {
                punches[r][c] = here;
                queue.push_front((here, r, c));
            }
        }
        for (dr, side) in [(-2, 1), (-1, 2), (0, 2), (1, 2), (2, 1)] {
            let r = r.wrapping_add_signed(dr);
            for c in (c.max(side) - side..w.min(c + side + 1)).filter(|_| r < h) {
                if here + 1 < punches[r][c] {
                    punches[r][c] = here + 1;
                    queue.push_back((here + 1, r, c));
                }
            }
        }
    }
    println!("{}", punches[h - 1][w - 1]);
}
