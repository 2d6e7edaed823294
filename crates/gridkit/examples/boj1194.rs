//! Baekjoon 1194, keys: reach an exit, where each of six doors needs its key.
//! <https://www.acmicpc.net/problem/1194>

use gridkit::{grid, input, Bfs, ORTHOGONAL};

fn main() {
    input! { map: with grid!() }
    let start = map.find(b'0').expect("the map has a 0");
    let map = map.walled(b'#');
    let mut bfs = Bfs::new((&map, 1 << 6), [(map.cell(start), 0)]);
    while let Some(((cell, keys), steps)) = bfs.pop() {
        if map[cell] == b'1' {
            return println!("{steps}");
        }
        for next in map.neighbors(cell, ORTHOGONAL) {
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
