//! AtCoder ABC129 D, runs by a scan: the most cells that one lamp can light along its row and
//! column.
//! <https://atcoder.jp/contests/abc129/tasks/abc129_d>

use gridkit::{grid, input, Step};

fn main() {
    input! { map: with grid!() }
    let run = |step| map.scan([step], 0, |&cell, [next]| i16::from(cell == b'.') * (next + 1));
    let both_ways = |step| run(step).zip_map(&run(-step), |ahead, behind| ahead + behind);
    // The lamp's own cell is in all four runs.
    let lit = both_ways(Step::UP).zip_map(&both_ways(Step::LEFT), |column, row| column + row - 3);
    println!("{}", lit.max());
}
