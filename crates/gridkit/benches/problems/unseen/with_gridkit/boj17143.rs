use gridkit::{input, pos, Grid};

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
    input! { h: usize, w: usize, count: usize }
    let mut sea = Grid::filled((h, w), None);
    for _ in 0..count {
        input! { pos: with pos!(), speed: usize, d: u8, size: u32 }
        sea[pos] = Some((size, speed, d > 2, d == 2 || d == 3));
    }
    let mut caught = 0;
    for c in 0..w {
        if let Some((size, ..)) = (0..h).find_map(|i| sea[(i, c)].take()) {
            caught += size;
        }
        let mut next = Grid::filled((h, w), None);
        for (pos, &shark) in sea.iter() {
            if let Some((size, speed, across, mut forwards)) = shark {
                let (mut x, mut y) = pos.indices();
                if across {
                    (y, forwards) = swim(y, forwards, speed, w);
                } else {
                    (x, forwards) = swim(x, forwards, speed, h);
                }
                next[(x, y)] = next[(x, y)].max(Some((size, speed, across, forwards)));
            }
        }
        sea = next;
    }
    println!("{caught}");
}
