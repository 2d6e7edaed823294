//! Advent of Code 2015, day 18, an automaton: Conway's Game of Life, and then the same with the
//! corners stuck on.
//! <https://adventofcode.com/2015/day/18>

use gridkit::{grid, input, KING};

fn main() {
    input! { map: with grid!(..) }
    let last = map.height() - 1;
    for stuck in [false, true] {
        let mut lights = map.map(|&cell| cell == b'#');
        for turn in 0..=100 {
            if turn > 0 {
                // Three neighbours switch a light on, and two keep it on.
                lights =
                    lights.stencil(false, |&on, near| near.count(KING, true) | u8::from(on) == 3);
            }
            for corner in [(0, 0), (0, last), (last, 0), (last, last)] {
                lights[corner] |= stuck;
            }
        }
        println!("{}", lights.count(true));
    }
}
