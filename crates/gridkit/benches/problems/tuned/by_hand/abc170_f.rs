use proconio::{input, marker::Bytes, marker::Usize1};
use std::collections::VecDeque;

fn main() {
    input! { h: usize, w: usize, k: usize, from: (Usize1, Usize1), to: (Usize1, Usize1), pond: [Bytes; h] }
    let mut strokes = vec![vec![i32::MAX; w]; h];
    strokes[from.0][from.1] = 0;
    let mut queue = VecDeque::from([from]);
    while let Some((r, c)) = queue.pop_front() {
        if (r, c) == to {
            return println!("{}", strokes[r][c]);
        }
        let next = strokes[r][c] + 1;
        for (dr, dc) in [(-1, 0), (0, 1), (1, 0), (0, -1)] {
            for far in 1..k as isize + 1 {
                let (r, c) = (r.wrapping_add_signed(dr * far), c.wrapping_add_signed(dc * far));
                if r >= h || c >= w || pond[r][c] == b'@' || strokes[r][c] < next {
                    break;
                }
                if strokes[r][c] != next {
                    strokes[r][c] = next;
                    queue.push_back((r, c));
                }
            }
        }
    }
    println!("-1");
}
