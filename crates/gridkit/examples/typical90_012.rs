//! AtCoder Typical 90, 012, joining cells as they come: do painted cells connect these two?
//! <https://atcoder.jp/contests/typical90/tasks/typical90_l>

use gridkit::{pos, print_lines, stdin, Shape, UnionFind, ORTHOGONAL};
use proconio::input;

fn main() {
    input! { from stdin!(), h: usize, w: usize, queries: usize }
    let mut painted = UnionFind::new(Shape::new(h, w));
    print_lines((0..queries).filter_map(|_| {
        input! { from stdin!(), kind: u8, first: with pos!() }
        if kind == 1 {
            painted.add(first, ORTHOGONAL);
            return None;
        }
        input! { from stdin!(), second: with pos!() }
        Some(if painted.connected(first, second) { "Yes" } else { "No" })
    }));
}
