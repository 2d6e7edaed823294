use proconio::{input, marker::Bytes, marker::Usize1};
use std::collections::VecDeque;

fn main() {
    input! { h: usize, w: usize, from: (Usize1, Usize1), lefts: u32, rights: u32, mut map: [Bytes; h] }
    map[from.0][from.1] = b'*';
    let (mut queue, mut cells) = (VecDeque::from([(from.0, from.1, lefts, rights)]), 0);
    while let Some((r, c, lefts, rights)) = queue.pop_front() {
        cells += 1;
        let mut take =
            |r: usize, c: usize| r < h && c < w && std::mem::replace(&mut map[r][c], b'*') == b'.';
        for r in [r.wrapping_sub(1), r + 1] {
            if take(r, c) {
                queue.push_front((r, c, lefts, rights));
            }
        }
        if lefts > 0 && take(r, c.wrapping_sub(1)) {
            queue.push_back((r, c - 1, lefts - 1, rights));
        }
        if rights > 0 && take(r, c + 1) {
            queue.push_back((r, c + 1, lefts, rights - 1));
        }
    }
    println!("{cells}");
}
