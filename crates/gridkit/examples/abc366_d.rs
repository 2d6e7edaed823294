//! AtCoder ABC366 D, prefix sums in three dimensions: the sums of many boxes of a cube.
//! <https://atcoder.jp/contests/abc366/tasks/abc366_d>

use gridkit::{grid, input, print_lines, Grid};
use proconio::marker::Usize1;

fn main() {
    input! { n: usize }
    // `sums[x]` is for the first `x` layers added together.
    let mut pile = Grid::filled((n, n), 0);
    let mut sums = vec![pile.clone().into_prefix_sums()];
    for _ in 0..n {
        input! { layer: with grid!(n, n, i32) }
        pile = pile.zip_map(&layer, |below, value| below + value);
        sums.push(pile.clone().into_prefix_sums());
    }
    input! { boxes: [(Usize1, usize, Usize1, Usize1, Usize1, Usize1)] }
    let mut answers = Vec::new();
    for (start, end, top, bottom, left, right) in boxes {
        let up_to = |x: usize| sums[x].sum((top, left), (bottom, right));
        answers.push(up_to(end) - up_to(start));
    }
    print_lines(answers);
}
