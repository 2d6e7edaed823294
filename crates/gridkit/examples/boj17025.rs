//! Baekjoon 17025, sums over components: the largest blob of ice cream, and among those the least
//! perimeter.
//! <https://www.acmicpc.net/problem/17025>

use gridkit::{grid, input, ORTHOGONAL};

fn main() {
    input! { n: usize, map: with grid!(n, n) }
    let blobs = map.islands(ORTHOGONAL, |&cell| cell == b'#');
    let sides = map.stencil(b'.', |_, near| near.count(ORTHOGONAL, b'.'));
    // Perimeters are negated, so that the greatest pair is the best.
    let scores =
        blobs.fold(&sides, (0, 0), |(area, edge), &sides| (area + 1, edge - i32::from(sides)));
    let (area, edge) = scores.iter().max().expect("there is a blob");
    println!("{area} {}", -edge);
}
