//! Baekjoon 16933, a budget and a clock: cross the map, breaking at most K walls, and only by day.

use gridkit::{Bfs, Bools, ORTHOGONAL, Pos, grid, input};

fn main() {
    input! { h: usize, w: usize, budget: usize, map: with grid!(h, w) }
    let walls = map.map(|cell| cell - b'0').walled(u8::MAX);
    // A later visit helps only if it has broken fewer walls.
    let mut fewest = map.map(|_| budget as u8 + 1).walled(0);
    let mut bfs = Bfs::new((Bools, budget + 1, &walls), [(false, 0, walls.cell(Pos::ORIGIN))]);
    while let Some(((_, broken, cell), moves)) = bfs.pop() {
        if cell == walls.cell(map.last()) {
            return println!("{}", moves + 1);
        }
        for next in walls.neighbors(cell, ORTHOGONAL) {
            let total = broken + usize::from(walls[next]);
            if total >= fewest[next].into() {
                continue;
            }
            if total > broken && moves % 2 == 1 {
                bfs.push((true, broken, cell));
            } else {
                fewest[next] = total as u8;
                bfs.push((false, total, next));
            }
        }
    }
    println!("-1");
}
