//! Baekjoon 2468, components: the most dry areas that any depth of rain leaves.

use gridkit::{grid, ORTHOGONAL};
use proconio::input;

fn main() {
    input! { n: usize, land: with grid!(n, n, u8) }
    let areas = |rain| land.islands(ORTHOGONAL, |&height| height > rain).groups().len();
    println!("{}", (0..100).map(areas).max().unwrap());
}
