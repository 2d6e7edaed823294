//! Advent of Code 2023, day 14, gravity: tilt a platform north, west, south and east a billion
//! times, and weigh its round rocks.
//! <https://adventofcode.com/2023/day/14>

use gridkit::{grid, input, Step};
use std::collections::HashMap;

/// Rolls the round rocks to the start of `line`, or as far as a fixed one.
fn roll(line: &mut [u8]) {
    let mut free = 0;
    for place in 0..line.len() {
        let cell = line[place];
        if cell == b'#' {
            free = place;
        }
        line.swap(free, place);
        free += usize::from(cell != b'.');
    }
}

fn main() {
    input! { mut map: with grid!(..) }
    let (mut seen, mut left) = (HashMap::new(), 1_000_000_000);
    while left > 0 {
        for uphill in [Step::DOWN, Step::RIGHT, Step::UP, Step::LEFT] {
            map.edit_lines(uphill, roll);
        }
        left -= 1;
        if let Some(before) = seen.insert(map.clone(), left) {
            left %= before - left;
        }
    }
    println!("{}", map.find_all(b'O').map(|rock| map.last().row + 1 - rock.row).sum::<i32>());
}
