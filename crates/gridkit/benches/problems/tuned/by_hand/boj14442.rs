use proconio::{input, marker::Bytes};
use std::collections::VecDeque;

fn main() {
    input! { h: usize, w: usize, budget: i8, map: [Bytes; h] }
    let mut most_left = vec![vec![-1; w]; h];
    most_left[0][0] = budget;
    let mut queue = VecDeque::from([(0_usize, 0_usize, budget, 1)]);
    while let Some((r, c, left, cells)) = queue.pop_front() {
        if r + 1 == h && c + 1 == w {
            return println!("{cells}");
        }
        for (r, c) in [(r.wrapping_sub(1), c), (r, c + 1), (r + 1, c), (r, c.wrapping_sub(1))] {
            if r >= h || c >= w {
                continue;
            }
            let left = left - i8::from(map[r][c] == b'1');
            if left > most_left[r][c] {
                most_left[r][c] = left;
                queue.push_back((r, c, left, cells + 1));
            }
        }
    }
    println!("-1");
}
