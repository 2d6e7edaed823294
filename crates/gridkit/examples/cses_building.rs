//! CSES Maximum Building I, runs: the largest rectangle without a tree.
//! <https://cses.fi/problemset/task/1147>

use gridkit::{grid, input, Step};

fn main() {
    input! { forest: with grid!() }
    let bars = forest.scan([Step::UP], 0, |&cell, [above]| u16::from(cell == b'.') * (above + 1));
    // The stack holds the rectangles that can still grow to the right.
    let (mut growing, mut best) = (vec![], 0);
    for row in bars.rows() {
        for (right, &height) in row.iter().chain(&[0]).enumerate() {
            let mut left = right;
            while let Some(&(start, taller)) = growing.last().filter(|&&(_, top)| top >= height) {
                best = best.max(usize::from(taller) * (right - start));
                left = start;
                growing.pop();
            }
            growing.push((left, height));
        }
    }
    println!("{best}");
}
