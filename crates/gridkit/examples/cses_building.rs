//! CSES Maximum Building I, runs: the largest rectangle without a tree.
//! <https://cses.fi/problemset/task/1147>

use gridkit::{grid, stdin, Step};
use proconio::input;

/// The largest rectangle under a row of bars.
fn largest(bars: &[u16]) -> usize {
    // The stack holds the rectangles that can still grow to the right.
    let (mut growing, mut best) = (Vec::with_capacity(bars.len()), 0);
    for (right, &height) in bars.iter().chain(&[0]).enumerate() {
        let mut left = right;
        while let Some(&(start, taller)) = growing.last().filter(|&&(_, other)| other >= height) {
            best = best.max(usize::from(taller) * (right - start));
            left = start;
            growing.pop();
        }
        growing.push((left, height));
    }
    best
}

fn main() {
    input! { from stdin!(), forest: with grid!() }
    let mut best = 0;
    forest.scan_rows(
        [Step::UP],
        0,
        |&cell, [above]| u16::from(cell == b'.') * (above + 1),
        |_, bars| best = best.max(largest(bars)),
    );
    println!("{best}");
}
