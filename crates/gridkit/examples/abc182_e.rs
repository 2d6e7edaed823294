//! AtCoder ABC182 E, lines: count the cells that bulbs light along rows and columns, as far as a
//! block.
//! <https://atcoder.jp/contests/abc182/tasks/abc182_e>

use gridkit::{input, positions, Grid, Step};

fn main() {
    input! { size: (usize, usize), n: usize, m: usize, bulbs: with positions!(n), blocks: with positions!(m) }
    let mut map = Grid::filled(size, b'.');
    bulbs.into_iter().for_each(|pos| map[pos] = b'B');
    blocks.into_iter().for_each(|pos| map[pos] = b'#');
    for step in [Step::RIGHT, Step::DOWN] {
        map.edit_lines(step, |line| {
            for run in line.split_mut(|&cell| cell == b'#').filter(|run| run.contains(&b'B')) {
                run.iter_mut().filter(|cell| **cell == b'.').for_each(|cell| *cell = b'*');
            }
        });
    }
    println!("{}", map.count(b'*') + n);
}
