//! AtCoder Tessoku Book A09, adding to rectangles: the depth of snow on each cell.
//! <https://atcoder.jp/contests/tessoku-book/tasks/tessoku_book_i>

use gridkit::{pos, stdin, Grid, Shape};
use proconio::input;

fn main() {
    input! { from stdin!(), h: usize, w: usize, days: usize }
    let snowfalls = (0..days).map(|_| {
        input! { from stdin!(), first: with pos!(), last: with pos!() }
        (first, last, 1)
    });
    Grid::from_rectangles(Shape::new(h, w), snowfalls).print();
}
