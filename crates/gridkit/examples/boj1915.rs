//! Baekjoon 1915, dynamic programming by a scan: the largest square of ones.
//! <https://www.acmicpc.net/problem/1915>

use gridkit::{grid, input, Step};

fn main() {
    input! { map: with grid!() }
    // The side of the largest square whose bottom right is each cell.
    let from = [Step::UP, Step::UP + Step::LEFT, Step::LEFT];
    let sides =
        map.scan(from, 0, |&cell, [a, b, c]| i32::from(cell == b'1') * (a.min(b).min(c) + 1));
    println!("{}", sides.max().pow(2));
}
