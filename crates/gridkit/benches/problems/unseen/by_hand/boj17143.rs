use proconio::{input, marker::Usize1};

/// Where a shark on a line of `n` cells ends, and whether it then swims forwards.
fn swim(at: usize, forwards: bool, speed: usize, n: usize) -> (usize, bool) {
    let period = 2 * (n - 1);
    let t = (if forwards { at } else { period - at } + speed) % period;
    if t < n {
        (t, true)
    } else {
        (period - t, false)
    }
}

fn main() {
    input! { h: usize, w: usize, sharks: [(Usize1, Usize1, usize, u8, u32)] }
    let mut sea = vec![vec![None; w]; h];
    for (i, j, speed, d, size) in sharks {
        sea[i][j] = Some((size, speed, d > 2, d == 2 || d == 3));
    }
    let mut caught = 0;
    for c in 0..w {
        if let Some((size, ..)) = (0..h).find_map(|i| sea[i][c].take()) {
            caught += size;
        }
        let mut next = vec![vec![None; w]; h];
        for i in 0..h {
            for j in 0..w {
                if let Some((size, speed, across, mut forwards)) = sea[i][j] {
                    let (mut x, mut y) = (i, j);
                    if across {
                        (y, forwards) = swim(j, forwards, speed, w);
                    } else {
                        (x, forwards) = swim(i, forwards, speed, h);
                    }
                    next[x][y] = next[x][y].max(Some((size, speed, across, forwards)));
                }
            }
        }
        sea = next;
    }
    println!("{caught}");
}
