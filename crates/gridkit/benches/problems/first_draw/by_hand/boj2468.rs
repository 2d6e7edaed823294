use proconio::input;

fn main() {
    input! { n: usize, a: [[u8; n]; n] }
    let (mut best, mut stack) = (0, vec![]);
    for rain in 0..100 {
        let (mut b, mut areas) = (a.clone(), 0);
        for i in 0..n {
            for j in 0..n {
                if b[i][j] > rain {
                    areas += 1;
                    stack.push((i, j));
                    while let Some((i, j)) = stack.pop() {
                        for (x, y) in
                            [(i + 1, j), (i, j + 1), (i.wrapping_sub(1), j), (i, j.wrapping_sub(1))]
                        {
                            if x < n && y < n && b[x][y] > rain {
                                b[x][y] = 0;
                                stack.push((x, y));
                            }
                        }
                    }
                }
            }
        }
        best = best.max(areas);
    }
    println!("{best}");
}
