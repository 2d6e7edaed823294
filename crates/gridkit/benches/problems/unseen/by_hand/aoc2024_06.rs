use proconio::{input, marker::Bytes};

/// The headings in which the guard crosses each cell, or `None` if she walks in a loop.
fn patrol(s: &[Vec<u8>], (mut i, mut j): (usize, usize)) -> Option<Vec<Vec<u8>>> {
    let n = s.len();
    let mut seen = vec![vec![0; n]; n];
    let mut k = 0;
    while seen[i][j] >> k & 1 == 0 {
        seen[i][j] |= 1 << k;
        let (x, y) = [(i.wrapping_sub(1), j), (i, j + 1), (i + 1, j), (i, j.wrapping_sub(1))][k];
        if x >= n || y >= n {
            return Some(seen);
        } else if s[x][y] == b'#' {
            k = (k + 1) % 4;
        } else {
            (i, j) = (x, y);
        }
    }
    None
}

fn main() {
    input! { first: Bytes, mut s: [Bytes; first.len() - 1] }
    s.insert(0, first);
    let n = s.len();
    let at = s.iter().flatten().position(|&c| c == b'^').unwrap();
    let start = (at / n, at % n);
    let route = patrol(&s, start).unwrap();
    let mut count = 0;
    for i in 0..n {
        for j in 0..n {
            if route[i][j] != 0 && s[i][j] == b'.' {
                s[i][j] = b'#';
                count += patrol(&s, start).is_none() as u32;
                s[i][j] = b'.';
            }
        }
    }
    println!("{count}");
}
