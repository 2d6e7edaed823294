//! AtCoder ABC366 D, prefix sums in three dimensions: the sums of many boxes of a cube.
//! <https://atcoder.jp/contests/abc366/tasks/abc366_d>

use gridkit::{grid, print_lines, stdin, Grid, Shape};
use proconio::{input, marker::Usize1};

fn main() {
    input! { from stdin!(), n: usize }
    // `sums[x]` is for the first `x` layers added together.
    let mut pile = Grid::filled(Shape::new(n, n), 0);
    let mut sums = vec![pile.clone().into_prefix_sums()];
    for _ in 0..n {
        input! { from stdin!(), layer: with grid!(n, n, i32) }
        pile = pile.zip_map(&layer, |below, value| below + value);
        sums.push(pile.clone().into_prefix_sums());
    }
    input! { from stdin!(), boxes: [(Usize1, usize, Usize1, Usize1, Usize1, Usize1)] }
    print_lines(boxes.into_iter().map(|(start, end, top, bottom, left, right)| {
        let up_to = |x: usize| sums[x].sum((top, left), (bottom, right));
        up_to(end) - up_to(start)
    }));
}
