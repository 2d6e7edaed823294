use proconio::{input, marker::Bytes};
use std::collections::VecDeque;

fn main() {
    input! { h: usize, w: usize, map: [Bytes; h] }
    let mut places = vec![Vec::new(); 128];
    for (r, row) in map.iter().enumerate() {
        for (c, &cell) in row.iter().enumerate().filter(|cell| cell.1.is_ascii_alphabetic()) {
            places[cell as usize].push((r, c));
        }
    }
    let mut queue = VecDeque::from(places[b'S' as usize].clone());
    let mut moves = vec![vec![-1; w]; h];
    moves[queue[0].0][queue[0].1] = 0;
    while let Some((r, c)) = queue.pop_front() {
        let here = moves[r][c];
        if map[r][c] == b'G' {
            return println!("{here}");
        }
        let pads = std::mem::take(&mut places[map[r][c] as usize]);
        let mut reach = |(r, c): (usize, usize)| {
            if r < h && c < w && map[r][c] != b'#' && moves[r][c] < 0 {
                moves[r][c] = here + 1;
                queue.push_back((r, c));
            }
        };
        for next in [(r.wrapping_sub(1), c), (r, c + 1), (r + 1, c), (r, c.wrapping_sub(1))] {
            reach(next);
        }
        pads.into_iter().for_each(reach);
    }
    println!("-1");
}
