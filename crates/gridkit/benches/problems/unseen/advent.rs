//! Inputs for the Advent of Code puzzles that promise something which a random map seldom keeps.

use super::speckled;
use fastrand::Rng;
use gridkit::{Grid, Pos, Step, KING};

/// Seats on which the passengers settle. On some layouts they would come and go for ever.
pub fn waiting_area(rng: &mut Rng) -> String {
    let round = |seats: &Grid<u8>| {
        seats.stencil(b'.', |&seat, near| match (seat, near.count(KING, b'#')) {
            (b'L', 0) => b'#',
            (b'#', 4..) => b'L',
            _ => seat,
        })
    };
    loop {
        let layout = speckled(rng, 98, 16, "L.");
        let late = (0..200).fold(Grid::from_text(&layout), |seats, _| round(&seats));
        if round(&late) == late {
            return layout;
        }
    }
}

/// A lab with a long patrol, as in the puzzle's own inputs. On a random map the guard soon leaves.
pub fn guarded_lab(rng: &mut Rng) -> String {
    let mut lab = Grid::filled((130, 130), b'^');
    let mut met = vec![Pos::new(65, 65)];
    for _ in 0..20_000 {
        // Keep the start of the longest route so far, and draw the rest of the lab again.
        let mut trial = lab.map(|_| if rng.u8(..100) < 5 { b'#' } else { b'.' });
        for &pos in &met[..rng.usize(met.len() / 2..met.len()) + 1] {
            trial[pos] = lab[pos];
        }
        if let Some(cells) = patrol(&trial, met[0]).filter(|cells| cells.len() > met.len()) {
            (lab, met) = (trial, cells);
        }
    }
    format!("{lab}\n")
}

/// The cells that the guard enters or faces, each once and in order, or `None` if she never leaves.
fn patrol(lab: &Grid<u8>, mut pos: Pos) -> Option<Vec<Pos>> {
    let (mut met, mut step) = (vec![pos], Step::UP);
    let mut fresh = Grid::filled(lab.shape(), true);
    fresh[pos] = false;
    for _ in 0..lab.area() {
        let ahead = pos + step;
        match lab.at(ahead) {
            None => return Some(met),
            Some(b'#') => step = step.turn_right(),
            _ => pos = ahead,
        }
        if std::mem::take(&mut fresh[ahead]) {
            met.push(ahead);
        }
    }
    None
}
