//! Baekjoon 1194, keys: reach an exit, where each of six doors needs its key.
//! <https://www.acmicpc.net/problem/1194>

use gridkit::{Bfs, Grid, GridError, ORTHOGONAL};
use proconio::{input, marker::Bytes};

fn main() -> Result<(), GridError> {
    input! { rows: usize, _cols: usize, map: [Bytes; rows] }
    let map = Grid::from_rows(map)?;
    let mut bfs = Bfs::new((map.shape(), 1 << 6), map.find_all(b'0').map(|pos| (pos, 0)));
    while let Some(((pos, keys), steps)) = bfs.pop() {
        if map[pos] == b'1' {
            println!("{steps}");
            return Ok(());
        }
        for next in map.shape().neighbors(pos, ORTHOGONAL) {
            match map[next] {
                b'#' => {}
                door @ b'A'..=b'F' if keys & (1 << (door - b'A')) == 0 => {}
                key @ b'a'..=b'f' => bfs.push((next, keys | (1 << (key - b'a')))),
                _ => bfs.push((next, keys)),
            }
        }
    }
    println!("-1");
    Ok(())
}
