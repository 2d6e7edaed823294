//! Advent of Code 2024, day 18, joining cells as they come: the first falling byte that cuts the
//! way from corner to corner.
//! <https://adventofcode.com/2024/day/18>

use gridkit::{BitGrid, Pos, UnionFind, ORTHOGONAL};

fn main() {
    let parse = |line: String| {
        let (x, y) = line.trim().split_once(',')?;
        Some(Pos::new(y.parse().ok()?, x.parse().ok()?))
    };
    let bytes: Vec<_> = std::io::stdin().lines().filter_map(|line| parse(line.ok()?)).collect();
    let mut fallen = BitGrid::empty((71, 71));
    bytes.iter().for_each(|&pos| fallen.set(pos, true));
    // Run time backwards, so that cells only ever open.
    let mut open = UnionFind::new((71, 71));
    (!fallen).members().for_each(|pos| open.add(pos, ORTHOGONAL));
    for &pos in bytes.iter().rev() {
        open.add(pos, ORTHOGONAL);
        if open.connected(Pos::ORIGIN, (70, 70)) {
            return println!("{},{}", pos.col, pos.row);
        }
    }
}
