use proconio::{input, is_stdin_empty, marker::Bytes};

fn main() {
    let mut s = vec![];
    while !is_stdin_empty() {
        input! { row: Bytes }
        s.push(row);
    }
    let (h, w) = (s.len(), s[0].len());
    loop {
        let mut next = s.clone();
        for i in 0..h {
            for j in 0..w {
                if s[i][j] == b'.' {
                    continue;
                }
                let mut taken = 0;
                for x in i.saturating_sub(1)..h.min(i + 2) {
                    for y in j.saturating_sub(1)..w.min(j + 2) {
                        taken += (s[x][y] == b'#') as u32;
                    }
                }
                if taken == 0 {
                    next[i][j] = b'#';
                } else if taken > 4 {
                    next[i][j] = b'L';
                }
            }
        }
        if next == s {
            break;
        }
        s = next;
    }
    println!("{}", s.iter().flatten().filter(|&&c| c == b'#').count());
}
