//! AtCoder ABC213 E, breaking walls: cross the town with the fewest punches, each clearing 2 x 2 cells.
//! <https://atcoder.jp/contests/abc213/tasks/abc213_e>

use gridkit::{grid, input, Moves, Pos, Step, ORTHOGONAL};

fn main() {
    input! { map: with grid!() }
    // A punch next to the walker can open a way to any cell of the 5 x 5 around, bar the corners.
    let mut punch = Step::square(2);
    punch.retain(|step| step.manhattan() < 4);
    let walker = Moves::new(&map, |&cell| cell == b'.').step(ORTHOGONAL, 0).smash(&punch, 1);
    println!("{}", walker.distance([Pos::ORIGIN], map.last()).expect("any wall can be punched"));
}
