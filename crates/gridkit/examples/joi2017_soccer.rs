//! JOI 2017 final, Soccer, large weights: bring the ball to the last player with the least effort.
//! <https://atcoder.jp/contests/joi2017ho/tasks/joi2017ho_d>

use gridkit::{input, positions, Dijkstra, Grid, Maze, Shape, ORTHOGONAL};

/// The ball is held, or else rolls along the step of `ORTHOGONAL` with a lower number.
const HELD: usize = 4;

fn main() {
    input! { h: usize, w: usize, roll: u64, kick: u64, run: u64, n: usize, players: with positions!(n, 0) }
    let (pitch, goal) = (Shape::new(h + 1, w + 1), players[n - 1]);
    let mut search = Dijkstra::new((pitch, HELD + 1), [(players[0], HELD)]);
    // No player need hold the ball twice, so the nearest one fetches it wherever it stops.
    let open = Maze::unit(&Grid::filled(pitch, ()), ORTHOGONAL, |_| true);
    let nearest = open.distances(players).into_grid(0);
    while let Some(((pos, ball), effort)) = search.pop() {
        if ball != HELD {
            search.push((pos, HELD), run * u64::from(nearest[pos]));
            if pitch.contains(pos + ORTHOGONAL[ball]) {
                search.push((pos + ORTHOGONAL[ball], ball), roll);
            }
        } else if pos == goal {
            return println!("{effort}");
        } else {
            (0..HELD).for_each(|way| search.push((pos, way), kick));
            pitch.neighbors(pos, ORTHOGONAL).for_each(|next| search.push((next, HELD), run));
        }
    }
}
