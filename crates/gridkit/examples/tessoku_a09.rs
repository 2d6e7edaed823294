//! AtCoder Tessoku Book A09, adding to rectangles: the depth of snow on each cell.
//! <https://atcoder.jp/contests/tessoku-book/tasks/tessoku_book_i>

use gridkit::{input, pos, Grid};

fn main() {
    input! { size: (usize, usize), days: usize }
    let snowfall = |_| {
        input! { first: with pos!(), last: with pos!() }
        (first, last, 1)
    };
    Grid::from_rectangles(size, (0..days).map(snowfall)).print();
}
