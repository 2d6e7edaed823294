use proconio::{input, marker::Bytes};
use std::collections::VecDeque;

fn main() {
    input! { h: usize, w: usize, lake: [Bytes; h] }
    let around = |r: usize, c: usize| {
        [(r.wrapping_sub(1), c), (r, c + 1), (r + 1, c), (r, c.wrapping_sub(1))]
    };
    let (mut thaw, mut queue, mut swans) =
        (vec![vec![u16::MAX; w]; h], VecDeque::new(), Vec::new());
    for r in 0..h {
        for c in (0..w).filter(|&c| lake[r][c] != b'X') {
            thaw[r][c] = 0;
            queue.push_back((r, c));
            if lake[r][c] == b'L' {
                swans.push((r, c));
            }
        }
    }
    while let Some((r, c)) = queue.pop_front() {
        let next = thaw[r][c] + 1;
        for (r, c) in around(r, c) {
            if r < h && c < w && thaw[r][c] == u16::MAX {
                thaw[r][c] = next;
                queue.push_back((r, c));
            }
        }
    }
    let mut due = vec![Vec::new(); h + w];
    due[0].push(swans[0]);
    for day in 0.. {
        while let Some((r, c)) = due[day].pop() {
            if (r, c) == swans[1] {
                return println!("{day}");
            }
            for (r, c) in around(r, c) {
                if r < h && c < w && thaw[r][c] != u16::MAX {
                    due[day.max(thaw[r][c].into())].push((r, c));
                    thaw[r][c] = u16::MAX;
                }
            }
        }
    }
}
