use proconio::input;

fn main() {
    input! { h: usize, w: usize, a: [[u8; w]; h] }
    let cells = |v| -> Vec<_> {
        (0..h * w).map(|k| (k / w, k % w)).filter(|&(i, j)| a[i][j] == v).collect()
    };
    let (empty, viruses, mut best) = (cells(0), cells(2), 0);
    for p in 0..empty.len() {
        for q in 0..p {
            for r in 0..q {
                let (mut b, mut stack, mut safe) = (a.clone(), viruses.clone(), empty.len() - 3);
                for (i, j) in [empty[p], empty[q], empty[r]] {
                    b[i][j] = 1;
                }
                while let Some((i, j)) = stack.pop() {
                    for (x, y) in
                        [(i + 1, j), (i, j + 1), (i.wrapping_sub(1), j), (i, j.wrapping_sub(1))]
                    {
                        if x < h && y < w && b[x][y] == 0 {
                            b[x][y] = 2;
                            safe -= 1;
                            stack.push((x, y));
                        }
                    }
                }
                best = best.max(safe);
            }
        }
    }
    println!("{best}");
}
