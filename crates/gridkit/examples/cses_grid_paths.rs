//! CSES Grid Paths, dynamic programming: count the routes that go right and down past the traps.
//! <https://cses.fi/problemset/task/1638>

use gridkit::{grid, input};

fn main() {
    input! { n: usize, map: with grid!(n, n) }
    let routes = map.fold_routes(1, 0, |&cell, above, left| {
        u32::from(cell == b'.') * (above + left) % 1_000_000_007
    });
    println!("{routes}");
}
