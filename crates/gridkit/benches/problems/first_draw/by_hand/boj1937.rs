use proconio::input;

fn longest(a: &[Vec<u32>], memo: &mut [Vec<u32>], i: usize, j: usize) -> u32 {
    if memo[i][j] == 0 {
        let mut best = 0;
        for (x, y) in [(i + 1, j), (i, j + 1), (i.wrapping_sub(1), j), (i, j.wrapping_sub(1))] {
            if x < a.len() && y < a.len() && a[x][y] > a[i][j] {
                best = best.max(longest(a, memo, x, y));
            }
        }
        memo[i][j] = best + 1;
    }
    memo[i][j]
}

fn main() {
    input! { n: usize, a: [[u32; n]; n] }
    let mut memo = vec![vec![0; n]; n];
    println!("{}", (0..n * n).map(|k| longest(&a, &mut memo, k / n, k % n)).max().unwrap());
}
