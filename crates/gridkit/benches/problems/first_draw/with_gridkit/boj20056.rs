//! Baekjoon 20056, a simulation on a torus: fireballs fly, merge and split.

use gridkit::{Grid, KING, Pos, input};
use proconio::marker::Usize1;

fn main() {
    input! { n: usize, m: usize, turns: usize, balls: [((Usize1, Usize1), usize, usize, usize); m] }
    let mut balls: Vec<_> =
        balls.into_iter().map(|(at, mass, speed, way)| (Pos::from(at), mass, speed, way)).collect();
    for _ in 0..turns {
        let mut cells = Grid::filled((n, n), (0, 0, 0, 0, 0));
        for (pos, mass, speed, way) in balls.drain(..) {
            let end = cells.wrap(pos + KING[way] * speed);
            let cell = &mut cells[end];
            *cell = (cell.0 + 1, cell.1 + mass, cell.2 + speed, cell.3 + way % 2, way);
        }
        for (pos, &(count, mass, speed, odd, way)) in cells.iter() {
            if count == 1 {
                balls.push((pos, mass, speed, way));
            } else if mass >= 5 {
                balls.extend(
                    [0, 2, 4, 6]
                        .map(|way| (pos, mass / 5, speed / count, way + (odd % count).min(1))),
                );
            }
        }
    }
    println!("{}", balls.iter().map(|ball| ball.1).sum::<usize>());
}
