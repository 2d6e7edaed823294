//! Baekjoon 2667, components: count the blocks of houses, and the houses in each.
//! <https://www.acmicpc.net/problem/2667>

use gridkit::{grid, input, print_lines, ORTHOGONAL};

fn main() {
    input! { n: usize, map: with grid!(n, n) }
    let blocks = map.islands(ORTHOGONAL, |&cell| cell == b'1');
    let mut sizes: Vec<usize> = blocks.groups().iter().map(|block| block.size).collect();
    sizes.sort_unstable();
    println!("{}", sizes.len());
    print_lines(sizes);
}
