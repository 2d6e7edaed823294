//! AtCoder ABC037 D, cells in sorted order: count the walks on which the numbers rise.
//! <https://atcoder.jp/contests/abc037/tasks/abc037_d>

use gridkit::{grid, input, ORTHOGONAL};

const MODULUS: i64 = 1_000_000_007;

fn main() {
    input! { table: with grid!(u32) }
    let mut walks = table.map(|_| 0);
    for pos in table.positions_by(|&number| number) {
        let from = |before| i64::from(table[before] < table[pos]) * walks[before];
        walks[pos] = (1 + table.neighbors(pos, ORTHOGONAL).map(from).sum::<i64>()) % MODULUS;
    }
    println!("{}", walks.sum() % MODULUS);
}
