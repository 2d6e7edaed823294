use proconio::{input, marker::Bytes};

fn main() {
    input! { n: usize, map: [Bytes; n] }
    let mut routes = vec![0; n];
    routes[0] = 1;
    for row in &map {
        let mut left = 0;
        for (routes, &cell) in routes.iter_mut().zip(row) {
            left = u32::from(cell == b'.') * (*routes + left) % 1_000_000_007;
            *routes = left;
        }
    }
    println!("{}", routes[n - 1]);
}
