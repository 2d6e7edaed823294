//! Baekjoon 1520, cells in sorted order: count the walks from corner to corner that only go downhill.
//! <https://www.acmicpc.net/problem/1520>

use gridkit::{grid, input, Pos, ORTHOGONAL};

fn main() {
    input! { heights: with grid!(u32) }
    // Only the answer is sure to be small, so the other cells' counts may wrap.
    let mut walks = heights.map(|_| 0);
    walks[heights.last()] = 1;
    for pos in heights.positions_by(|&height| height) {
        let onward = |next| u32::from(heights[next] < heights[pos]) * walks[next];
        walks[pos] =
            heights.neighbors(pos, ORTHOGONAL).map(onward).fold(walks[pos], u32::wrapping_add);
    }
    println!("{}", walks[Pos::ORIGIN]);
}
