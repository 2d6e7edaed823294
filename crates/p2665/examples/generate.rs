//! Random rooms, mostly black so that the answer is seldom 0.

use testkit::{random_rows, text, Rng};

pub fn generate(rng: &mut Rng, size: usize) -> String {
    let side = rng.usize(1..=size.min(6)).max(size.min(3));
    let mut rooms = random_rows(rng, side, side, b"00011");
    rooms[0][0] = b'1';
    rooms[side - 1][side - 1] = b'1';
    format!("{side}\n{}", text(&rooms))
}

fn main() {
    testkit::print_generated(generate);
}
