//! Random mazes with up to three fires, and with Joe near the middle so that he has a way to run.

use testkit::{random_rows, text, Rng};

pub fn generate(rng: &mut Rng, size: usize) -> String {
    let size = size.min(30);
    let [rows, cols] = [(); 2].map(|()| rng.usize(size.div_ceil(3)..=size));
    let mut map = random_rows(rng, rows, cols, b"#..");
    for _ in 0..rng.usize(..=3) {
        map[rng.usize(..rows)][rng.usize(..cols)] = b'F';
    }
    map[rng.usize(rows / 3..=rows / 2)][rng.usize(cols / 3..=cols / 2)] = b'J';
    format!("{rows} {cols}\n{}", text(&map))
}

fn main() {
    testkit::print_generated(generate);
}
