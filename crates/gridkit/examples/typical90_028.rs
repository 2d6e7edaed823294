//! AtCoder Typical 90, 028, adding to rectangles: the area that lies under each number of sheets.
//! <https://atcoder.jp/contests/typical90/tasks/typical90_ab>

use gridkit::{input, print_lines, Grid};
use proconio::marker::Usize1;

fn main() {
    input! { sheets: [((usize, usize), (Usize1, Usize1))] }
    let layers = Grid::from_rectangles((1000, 1000), sheets.iter().map(|&(a, b)| (a, b, 1)));
    let mut areas = vec![0; sheets.len() + 1];
    layers.values().for_each(|&depth| areas[depth as usize] += 1);
    print_lines(areas.split_off(1));
}
