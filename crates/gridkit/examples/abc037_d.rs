//! AtCoder ABC037 D, cells in sorted order: count the walks on which the numbers rise.
//! <https://atcoder.jp/contests/abc037/tasks/abc037_d>

use gridkit::{grid, stdin, ORTHOGONAL};
use proconio::input;

const MODULUS: u64 = 1_000_000_007;

fn main() {
    input! { from stdin!(), table: with grid!(u32) }
    let (mut walks, mut total) = (table.map(|_| 0), 0);
    for pos in table.positions_by(|&number| number) {
        let from = |before| u64::from(table[before] < table[pos]) * walks[before];
        walks[pos] = (1 + table.neighbors(pos, ORTHOGONAL).map(from).sum::<u64>()) % MODULUS;
        total += walks[pos];
    }
    println!("{}", total % MODULUS);
}
