use proconio::{input, marker::Bytes};

fn longest(s: &[Vec<u8>], i: usize, j: usize, used: u32) -> u32 {
    let (used, mut best) = (used | 1 << (s[i][j] - b'A'), 0);
    for (x, y) in [(i + 1, j), (i, j + 1), (i.wrapping_sub(1), j), (i, j.wrapping_sub(1))] {
        if x < s.len() && y < s[0].len() && used >> (s[x][y] - b'A') & 1 == 0 {
            best = best.max(longest(s, x, y, used));
        }
    }
    best + 1
}

fn main() {
    input! { h: usize, _w: usize, s: [Bytes; h] }
    println!("{}", longest(&s, 0, 0, 0));
}
