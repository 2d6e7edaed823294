//! Baekjoon 2583, rectangles and components: the sizes of the regions that no rectangle covers.
//! <https://www.acmicpc.net/problem/2583>

use gridkit::{input, print_lines, Grid, ORTHOGONAL};
use proconio::marker::Usize1;

fn main() {
    // The rectangles give x before y, so x serves as the row.
    input! { m: usize, n: usize, corners: [((usize, usize), (Usize1, Usize1))] }
    let layers = Grid::from_rectangles((n, m), corners.into_iter().map(|(a, b)| (a, b, 1)));
    let regions = layers.islands(ORTHOGONAL, |&depth| depth == 0);
    let mut sizes: Vec<_> = regions.groups().iter().map(|region| region.size).collect();
    sizes.sort_unstable();
    println!("{}", sizes.len());
    print_lines(vec![sizes]);
}
