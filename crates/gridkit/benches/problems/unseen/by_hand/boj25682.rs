use proconio::{input, marker::Bytes};

fn main() {
    input! { h: usize, w: usize, k: usize, s: [Bytes; h] }
    let mut z = vec![vec![0; w + 1]; h + 1];
    for i in 0..h {
        for j in 0..w {
            let wrong = (s[i][j] == b'B') == ((i + j) % 2 == 0);
            z[i + 1][j + 1] = z[i + 1][j] - z[i][j] + z[i][j + 1] + wrong as i32;
        }
    }
    let mut best = i32::MAX;
    for i in 0..=h - k {
        for j in 0..=w - k {
            let wrong = z[i + k][j + k] - z[i][j + k] - z[i + k][j] + z[i][j];
            best = best.min(wrong).min((k * k) as i32 - wrong);
        }
    }
    println!("{best}");
}
