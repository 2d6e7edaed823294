//! Baekjoon 1194, keys: reach an exit, where each of six doors needs its key.
//! <https://www.acmicpc.net/problem/1194>

use gridkit::{grid, Bfs, ORTHOGONAL};
use proconio::input;

fn main() {
    input! { h: usize, w: usize, map: with grid!(h, w) }
    let mut bfs = Bfs::new((map.shape(), 1 << 6), map.find(b'0').map(|pos| (pos, 0)));
    while let Some(((pos, keys), steps)) = bfs.pop() {
        if map[pos] == b'1' {
            return println!("{steps}");
        }
        for next in map.neighbors(pos, ORTHOGONAL) {
            match map[next] {
                b'#' => {}
                door @ b'A'..=b'F' if keys & (1 << (door - b'A')) == 0 => {}
                key @ b'a'..=b'f' => bfs.push((next, keys | (1 << (key - b'a')))),
                _ => bfs.push((next, keys)),
            }
        }
    }
    println!("-1");
}
