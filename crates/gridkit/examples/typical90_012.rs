//! AtCoder Typical 90, 012, joining cells as they come: do painted cells connect these two?
//! <https://atcoder.jp/contests/typical90/tasks/typical90_l>

use gridkit::{input, pos, print_lines, UnionFind, ORTHOGONAL};

fn main() {
    input! { size: (usize, usize), queries: usize }
    let (mut painted, mut answers) = (UnionFind::new(size), Vec::new());
    for _ in 0..queries {
        input! { kind: u8, first: with pos!() }
        if kind == 1 {
            painted.add(first, ORTHOGONAL);
        } else {
            input! { second: with pos!() }
            answers.push(if painted.connected(first, second) { "Yes" } else { "No" });
        }
    }
    print_lines(answers);
}
