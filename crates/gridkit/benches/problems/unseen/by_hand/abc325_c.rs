use proconio::{input, marker::Bytes};

fn main() {
    input! { h: usize, w: usize, mut s: [Bytes; h] }
    let mut count = 0;
    let mut stack = vec![];
    for r in 0..h {
        for c in 0..w {
            if s[r][c] == b'#' {
                count += 1;
                s[r][c] = b'.';
                stack.push((r, c));
            }
            while let Some((i, j)) = stack.pop() {
                for x in i.saturating_sub(1)..h.min(i + 2) {
                    for y in j.saturating_sub(1)..w.min(j + 2) {
                        if s[x][y] == b'#' {
                            s[x][y] = b'.';
                            stack.push((x, y));
                        }
                    }
                }
            }
        }
    }
    println!("{count}");
}
