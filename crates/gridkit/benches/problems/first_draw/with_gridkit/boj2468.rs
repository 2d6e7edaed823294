//! Baekjoon 2468, joining cells as they come: the most dry areas that any depth of rain leaves.

use gridkit::{grid, input, UnionFind, ORTHOGONAL};

fn main() {
    input! { n: usize, land: with grid!(n, n, u8) }
    let (mut dry, mut most) = (UnionFind::new((n, n)), 0);
    for height in (1..=100).rev() {
        land.find_all(height).for_each(|pos| dry.add(pos, ORTHOGONAL));
        most = most.max(dry.count());
    }
    println!("{most}");
}
