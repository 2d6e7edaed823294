//! Advent of Code 2021, day 25, sets of cells over time: the first step on which neither herd moves.
//! <https://adventofcode.com/2021/day/25>

use gridkit::{grid, input, Step};

fn main() {
    input! { map: with grid!(..) }
    let mut herds = b">v".map(|arrow| map.to_bits(|&cell| cell == arrow));
    for turn in 1.. {
        let before = herds.clone();
        for (herd, step) in [(0, Step::RIGHT), (1, Step::DOWN)] {
            let taken = herds[0].clone() | &herds[1];
            let stay = taken.wrapping_shifted(-step) & &herds[herd];
            herds[herd] = herds[herd].wrapping_shifted(step) & !taken | stay;
        }
        if herds == before {
            return println!("{turn}");
        }
    }
}
