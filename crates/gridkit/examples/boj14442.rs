//! Baekjoon 14442, a budget: cross the map, breaking at most K walls.
//! <https://www.acmicpc.net/problem/14442>

use gridkit::{Bfs, Grid, GridError, Pos, ORTHOGONAL};
use proconio::{input, marker::Bytes};

fn main() -> Result<(), GridError> {
    input! { rows: usize, _cols: usize, budget: usize, map: [Bytes; rows] }
    let map = Grid::from_rows(map)?;
    let mut bfs = Bfs::new((map.shape(), budget + 1), [(Pos::ORIGIN, 0)]);
    while let Some(((pos, broken), steps)) = bfs.pop() {
        if pos == map.shape().last() {
            println!("{}", steps + 1);
            return Ok(());
        }
        for next in map.shape().neighbors(pos, ORTHOGONAL) {
            let broken = broken + usize::from(map[next] == b'1');
            if broken <= budget {
                bfs.push((next, broken));
            }
        }
    }
    println!("-1");
    Ok(())
}
