//! The boards that the benchmarks run on. A cell is 0 for a wall, else a weight from 1 to 9.

use fastrand::Rng;

pub type Rows = Vec<Vec<u8>>;

/// Makes a square board with an odd side.
pub type Family = fn(&mut Rng, usize) -> Rows;

/// The families that the headline means cover.
pub const USUAL: [(&str, Family); 4] = [
    ("open", |rng, side| scattered(rng, side, 0)),
    ("25% walls", |rng, side| scattered(rng, side, 25)),
    ("labyrinth", labyrinth),
    ("serpentine", serpentine),
];

/// Families on which `Maze::distance` tries its short cut in vain.
pub const AWKWARD: [(&str, Family); 3] = [
    ("37% walls", |rng, side| scattered(rng, side, 37)),
    ("halls", halls),
    ("upright serpentine", |rng, side| transposed(&serpentine(rng, side))),
];

fn board(rng: &mut Rng, side: usize, open: impl Fn(&mut Rng, usize, usize) -> bool) -> Rows {
    let mut cell = |row, col| u8::from(open(rng, row, col)) * rng.u8(1..=9);
    (0..side).map(|row| (0..side).map(|col| cell(row, col)).collect()).collect()
}

/// The first and last corners are cleared, or chance would often seal one in.
fn scattered(rng: &mut Rng, side: usize, percent: u8) -> Rows {
    board(rng, side, |rng, row, col| {
        row.max(col) < 8 || row.min(col) + 8 >= side || rng.u8(..100) >= percent
    })
}

/// Corridors one cell wide without loops, dug depth first.
fn labyrinth(rng: &mut Rng, side: usize) -> Rows {
    let mut rows = vec![vec![0; side]; side];
    rows[0][0] = 1;
    let mut stack = vec![(0_usize, 0_usize)];
    while let Some(&(row, col)) = stack.last() {
        let mut around = [
            (row + 2, col),
            (row, col + 2),
            (row.wrapping_sub(2), col),
            (row, col.wrapping_sub(2)),
        ];
        rng.shuffle(&mut around);
        match around.iter().find(|&&(r, c)| r < side && c < side && rows[r][c] == 0) {
            Some(&(r, c)) => {
                rows[r][c] = rng.u8(1..=9);
                rows[(row + r) / 2][(col + c) / 2] = rng.u8(1..=9);
                stack.push((r, c));
            }
            None => drop(stack.pop()),
        }
    }
    rows
}

fn serpentine(rng: &mut Rng, side: usize) -> Rows {
    winding(rng, side, 2)
}

/// Five open halls, joined at alternate ends.
fn halls(rng: &mut Rng, side: usize) -> Rows {
    winding(rng, side, side / 5 + 1)
}

/// A wall every `period` rows, with a gap at alternate ends.
fn winding(rng: &mut Rng, side: usize, period: usize) -> Rows {
    board(rng, side, |_, row, col| {
        row % period != period - 1 || col == [side - 1, 0][row / period % 2]
    })
}

fn transposed(rows: &Rows) -> Rows {
    (0..rows.len()).map(|col| rows.iter().map(|row| row[col]).collect()).collect()
}
