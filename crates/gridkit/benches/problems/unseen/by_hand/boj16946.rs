use proconio::{input, marker::Bytes};

fn main() {
    input! { h: usize, w: usize, s: [Bytes; h] }
    let around = |i: usize, j: usize| {
        [(i + 1, j), (i, j + 1), (i.wrapping_sub(1), j), (i, j.wrapping_sub(1))]
            .into_iter()
            .filter(|&(x, y)| x < h && y < w && s[x][y] == b'0')
    };
    let mut id = vec![vec![0; w]; h];
    let mut size = vec![0];
    let mut stack = vec![];
    for r in 0..h {
        for c in 0..w {
            if s[r][c] == b'0' && id[r][c] == 0 {
                let k = size.len();
                size.push(0);
                id[r][c] = k;
                stack.push((r, c));
                while let Some((i, j)) = stack.pop() {
                    size[k] += 1;
                    for (x, y) in around(i, j) {
                        if id[x][y] == 0 {
                            id[x][y] = k;
                            stack.push((x, y));
                        }
                    }
                }
            }
        }
    }
    let mut out = String::new();
    let mut met = vec![];
    for i in 0..h {
        for j in 0..w {
            let mut total = 0;
            if s[i][j] == b'1' {
                total = 1;
                met.clear();
                for (x, y) in around(i, j) {
                    if !met.contains(&id[x][y]) {
                        met.push(id[x][y]);
                        total += size[id[x][y]];
                    }
                }
            }
            out.push((b'0' + (total % 10) as u8) as char);
        }
        out.push('\n');
    }
    print!("{out}");
}
