//! Baekjoon 2667, components: count the blocks of houses, and the houses in each.
//! <https://www.acmicpc.net/problem/2667>

use gridkit::{Grid, GridError, ORTHOGONAL};
use proconio::{input, marker::Bytes};

fn main() -> Result<(), GridError> {
    input! { side: usize, map: [Bytes; side] }
    let map = Grid::from_rows(map)?;
    let regions = map.components(ORTHOGONAL, |a, b| a == b);
    let blocks = regions.groups().iter().filter(|group| map[group.first] == b'1');
    let mut sizes: Vec<usize> = blocks.map(|block| block.size).collect();
    sizes.sort_unstable();
    println!("{}", sizes.len());
    sizes.iter().for_each(|size| println!("{size}"));
    Ok(())
}
