//! Advent of Code 2022, day 24, sets of cells over time: cross a valley of blizzards that wrap
//! round, then go back, and cross again.
//! <https://adventofcode.com/2022/day/24>

use gridkit::{grid, input, BitGrid, Pos, Step, ORTHOGONAL};

fn main() {
    input! { map: with grid!(..) }
    let valley = map.cropped((1, 1), map.last() - Step::new(1, 1));
    let blizzards = b"^>v<".map(|arrow| valley.to_bits(|&cell| cell == arrow));
    let (mut from, mut to, mut minute) = (Pos::ORIGIN, valley.last(), 0);
    for _ in 0..3 {
        let mut places = BitGrid::empty(valley.shape());
        while !places[to] {
            minute += 1;
            places = places.spread(ORTHOGONAL) | places;
            places.set(from, true);
            for (blizzards, &wind) in blizzards.iter().zip(ORTHOGONAL) {
                places = places & !blizzards.wrapping_shifted(wind * minute);
            }
        }
        // One more step leaves the valley.
        minute += 1;
        println!("{minute}");
        (from, to) = (to, from);
    }
}
