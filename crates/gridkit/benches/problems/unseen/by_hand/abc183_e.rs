use proconio::{input, marker::Bytes};

const M: u64 = 1_000_000_007;

fn main() {
    input! { h: usize, w: usize, s: [Bytes; h] }
    // The sums of the ways to the cells in sight along the row, the column and the diagonal.
    let mut sums = vec![vec![[0; 3]; w + 1]; h + 1];
    let mut ways = 0;
    for i in 0..h {
        for j in 0..w {
            if s[i][j] == b'.' {
                let from = [sums[i + 1][j][0], sums[i][j + 1][1], sums[i][j][2]];
                ways = if i + j == 0 { 1 } else { from.iter().sum::<u64>() % M };
                sums[i + 1][j + 1] = from.map(|sum| (sum + ways) % M);
            }
        }
    }
    println!("{ways}");
}
