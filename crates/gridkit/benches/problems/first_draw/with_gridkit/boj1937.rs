//! Baekjoon 1937, cells in sorted order: the longest walk on which the numbers rise.

use gridkit::{ORTHOGONAL, grid, input};

fn main() {
    input! { n: usize, forest: with grid!(n, n, u32) }
    let mut longest = forest.map(|_| 0);
    for pos in forest.positions_by(|&bamboo| bamboo) {
        let from = |before| u32::from(forest[before] < forest[pos]) * longest[before];
        longest[pos] = 1 + forest.neighbors(pos, ORTHOGONAL).map(from).fold(0, u32::max);
    }
    println!("{}", longest.max());
}
