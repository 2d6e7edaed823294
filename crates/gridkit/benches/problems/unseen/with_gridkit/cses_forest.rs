//! CSES Forest Queries, prefix sums: count the trees in many rectangles.

use gridkit::{grid, pos, print_lines, stdin};
use proconio::input;

fn main() {
    input! { from stdin!(), n: usize, queries: usize, forest: with grid!(n, n) }
    let trees = forest.map(|&cell| u32::from(cell == b'*')).into_prefix_sums();
    print_lines((0..queries).map(|_| {
        input! { from stdin!(), first: with pos!(), last: with pos!() }
        trees.sum(first, last)
    }));
}
