//! CSES Maximum Building I, runs: the largest rectangle without a tree.
//! <https://cses.fi/problemset/task/1147>

use gridkit::{grid, input, Step};

fn main() {
    input! { forest: with grid!() }
    let bars = forest.scan([Step::UP], 0, |&cell, [above]| u16::from(cell == b'.') * (above + 1));
    // For each bar, the column where the rectangle of its height starts.
    let (mut starts, mut best) = (vec![0; forest.width() + 1], 0);
    for row in bars.rows() {
        for right in 0..=row.len() {
            let (height, mut left) = (*row.get(right).unwrap_or(&0), right);
            while left > 0 && row[left - 1] >= height {
                best = best.max(usize::from(row[left - 1]) * (right - starts[left - 1]));
                left = starts[left - 1];
            }
            starts[right] = left;
        }
    }
    println!("{best}");
}
