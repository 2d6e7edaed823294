// {{title}}
// {{url}}

use proconio::input;

fn solve(values: &[i64]) -> i64 {
    todo!("the answer for {} values", values.len())
}

fn main() {
    input! { count: usize, values: [i64; count] }
    println!("{}", solve(&values));
}
