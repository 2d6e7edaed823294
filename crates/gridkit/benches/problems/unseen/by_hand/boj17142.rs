use proconio::input;
use std::collections::VecDeque;

fn main() {
    input! { n: usize, m: u32, a: [[u8; n]; n] }
    let mut viruses = vec![];
    let mut empty = 0;
    for i in 0..n {
        for j in 0..n {
            match a[i][j] {
                0 => empty += 1,
                2 => viruses.push((i, j)),
                _ => {}
            }
        }
    }
    let mut best = -1;
    for mask in (0..1u32 << viruses.len()).filter(|mask| mask.count_ones() == m) {
        let mut dist = vec![vec![-1; n]; n];
        let mut q = VecDeque::new();
        for (k, &(i, j)) in viruses.iter().enumerate() {
            if mask >> k & 1 == 1 {
                dist[i][j] = 0;
                q.push_back((i, j));
            }
        }
        let (mut left, mut time) = (empty, 0);
        while let Some((i, j)) = q.pop_front() {
            if a[i][j] == 0 {
                left -= 1;
                time = dist[i][j];
            }
            for (x, y) in [(i + 1, j), (i, j + 1), (i.wrapping_sub(1), j), (i, j.wrapping_sub(1))] {
                if x < n && y < n && a[x][y] != 1 && dist[x][y] < 0 {
                    dist[x][y] = dist[i][j] + 1;
                    q.push_back((x, y));
                }
            }
        }
        if left == 0 && (best < 0 || time < best) {
            best = time;
        }
    }
    println!("{best}");
}
