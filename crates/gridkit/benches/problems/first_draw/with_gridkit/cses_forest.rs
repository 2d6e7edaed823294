//! CSES Forest Queries, prefix sums: count the trees in many rectangles.

use gridkit::{grid, input, positions, print_lines};

fn main() {
    input! { n: usize, queries: usize, forest: with grid!(n, n), corners: with positions!(2 * queries) }
    let trees = forest.map(|&cell| u32::from(cell == b'*')).into_prefix_sums();
    print_lines(corners.chunks(2).map(|ends| trees.sum(ends[0], ends[1])).collect());
}
