//! CSES Forest Queries, prefix sums: count the trees in many rectangles.

use gridkit::{grid, input, pos, print_lines};

fn main() {
    input! { n: usize, queries: usize, forest: with grid!(n, n) }
    let trees = forest.map(|&cell| u32::from(cell == b'*')).into_prefix_sums();
    let answer = |_| {
        input! { first: with pos!(), last: with pos!() }
        trees.sum(first, last)
    };
    print_lines((0..queries).map(answer).collect());
}
