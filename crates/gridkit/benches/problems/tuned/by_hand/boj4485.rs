use proconio::input;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

fn main() {
    for problem in 1.. {
        input! { n: usize, cave: [[u32; n]; n] }
        if n == 0 {
            break;
        }
        let mut loss = vec![vec![u32::MAX; n]; n];
        loss[0][0] = cave[0][0];
        let mut heap = BinaryHeap::from([(Reverse(cave[0][0]), 0_usize, 0_usize)]);
        while let Some((Reverse(here), r, c)) = heap.pop() {
            for (r, c) in [(r.wrapping_sub(1), c), (r, c + 1), (r + 1, c), (r, c.wrapping_sub(1))] {
                if r < n && c < n && here + cave[r][c] < loss[r][c] {
                    loss[r][c] = here + cave[r][c];
                    heap.push((Reverse(loss[r][c]), r, c));
                }
            }
        }
        println!("Problem {problem}: {}", loss[n - 1][n - 1]);
    }
}
