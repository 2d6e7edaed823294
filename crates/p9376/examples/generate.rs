//! Random prisons. Their border has no floor, since with floor there the answer is nearly always 0.

use testkit::{random_rows, text, Rng};

pub fn generate(rng: &mut Rng, size: usize) -> String {
    let maps = if size < 10 { 1 } else { rng.usize(1..=2) };
    (0..maps).fold(format!("{maps}\n"), |input, _| input + &prison(rng, size))
}

fn prison(rng: &mut Rng, size: usize) -> String {
    let [rows, cols] = [(); 2].map(|()| 3 + rng.usize(..=size.min(4)));
    let mut map = random_rows(rng, rows, cols + 1, b"**##.");
    for (row, line) in map.iter_mut().enumerate() {
        for (col, cell) in line.iter_mut().enumerate() {
            if row % (rows - 1) == 0 || col % cols == 0 {
                *cell = b'*';
            }
        }
    }
    let mut inner: Vec<_> = (1..rows - 1)
        .flat_map(|row| (1..cols).map(move |col| (row, col)))
        .collect();
    rng.shuffle(&mut inner);
    for &(row, col) in &inner[..2] {
        // Doors in place of the walls on one side give the way out that the statement promises.
        let way_out = if rng.bool() { 0..col } else { col..cols + 1 };
        for cell in map[row][way_out].iter_mut().filter(|cell| **cell == b'*') {
            *cell = b'#';
        }
        map[row][col] = b'$';
    }
    format!("{rows} {}\n{}", cols + 1, text(&map))
}

fn main() {
    testkit::print_generated(generate);
}
