use proconio::{input, marker::Usize1};

fn main() {
    input! { n: usize, m: usize, k: usize, mut balls: [(Usize1, Usize1, usize, usize, usize); m] }
    let ways =
        [(n - 1, 0), (n - 1, 1), (0, 1), (1, 1), (1, 0), (1, n - 1), (0, n - 1), (n - 1, n - 1)];
    for _ in 0..k {
        let mut cells = vec![vec![(0, 0, 0, 0, 0); n]; n];
        for (i, j, mass, speed, way) in balls.drain(..) {
            let cell = &mut cells[(i + ways[way].0 * speed) % n][(j + ways[way].1 * speed) % n];
            *cell = (cell.0 + 1, cell.1 + mass, cell.2 + speed, cell.3 + way % 2, way);
        }
        for i in 0..n {
            for j in 0..n {
                let (count, mass, speed, odd, way) = cells[i][j];
                if count == 1 {
                    balls.push((i, j, mass, speed, way));
                } else if mass >= 5 {
                    balls
                        .extend([0, 2, 4, 6].map(|way| {
                            (i, j, mass / 5, speed / count, way + (odd % count).min(1))
                        }));
                }
            }
        }
    }
    println!("{}", balls.iter().map(|ball| ball.2).sum::<usize>());
}
