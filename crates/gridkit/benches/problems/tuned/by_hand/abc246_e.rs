use proconio::{input, marker::Bytes, marker::Usize1};

fn main() {
    input! { n: usize, from: (Usize1, Usize1), to: (Usize1, Usize1), mut board: [Bytes; n] }
    let (mut level, mut moves) = (vec![from], 0);
    while !level.is_empty() {
        if level.contains(&to) {
            return println!("{moves}");
        }
        level.iter().for_each(|&(r, c)| board[r][c] = b'#');
        for start in std::mem::take(&mut level) {
            for (dr, dc) in [(-1, 1), (1, 1), (1, -1), (-1, -1)] {
                let (mut r, mut c) = start;
                loop {
                    (r, c) = (r.wrapping_add_signed(dr), c.wrapping_add_signed(dc));
                    if r >= n || c >= n || board[r][c] == b'#' {
                        break;
                    }
                    if std::mem::replace(&mut board[r][c], b'+') == b'.' {
                        level.push((r, c));
                    }
                }
            }
        }
        moves += 1;
    }
    println!("-1");
}
