use gridkit::{grid, input};

fn main() {
    input! { values: with grid!(i32) }
    let w = values.width();
    let mut best = vec![i32::MIN / 2; w];
    best[0] = 0;
    for row in values.rows() {
        let mut right: Vec<_> = (0..w).map(|j| best[j] + row[j]).collect();
        let mut left = right.clone();
        for j in 1..w {
            right[j] = right[j].max(right[j - 1] + row[j]);
        }
        for j in (0..w - 1).rev() {
            left[j] = left[j].max(left[j + 1] + row[j]);
        }
        best = (0..w).map(|j| left[j].max(right[j])).collect();
    }
    println!("{}", best[w - 1]);
}
