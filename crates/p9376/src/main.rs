//! Baekjoon 9376, Jailbreak: <https://www.acmicpc.net/problem/9376>
//!
//! Open the fewest doors that join two prisoners to the outside.
//!
//! **Idea.** Frame the map with floor, which stands for the outside. Count the doors from each
//! prisoner and from the outside to every cell, and let the three meet where the sum is least.
//!
//! **Why it is right.** A tree that joins three ends is three legs from one cell. The legs share
//! only that cell, so a door there is counted three times and opened once. No leg of a best tree
//! costs more than going straight to another end, so each search stops at the first that it meets.
//!
//! **Cost.** Three 0-1 searches: O(hw) time and memory for each map.

use gridkit::{Distances, Grid, Maze, Pos, Shape, ORTHOGONAL};
use proconio::source::{line::LineSource, Readable, Source};
use std::error::Error;
use std::io::{stdin, BufRead};
use std::iter::from_fn;

pub const WALL: u8 = b'*';
pub const DOOR: u8 = b'#';

pub fn maze(map: &Grid<u8>) -> Maze {
    Maze::new(map, ORTHOGONAL, |&cell| {
        (cell != WALL).then_some(u8::from(cell == DOOR))
    })
}

/// The fewest doors that join the three `ends`, and the cell where their routes meet.
/// `legs` is only memory to work in, kept from one map to the next.
pub fn meeting(
    map: &Grid<u8>,
    ends: [Pos; 3],
    legs: &mut [Distances; 3],
) -> Result<(u32, Pos), &'static str> {
    let maze = maze(map);
    for (leg, end) in legs.iter_mut().zip(ends) {
        maze.distances_into(leg, [end], ends.iter().copied().filter(|&pos| pos != end));
    }
    let [first, second, outside] = &*legs;
    let totals = first.iter().filter_map(|(pos, doors)| {
        let total = doors + second.get(pos)? + outside.get(pos)?;
        Some((total - 2 * u32::from(map[pos] == DOOR), pos))
    });
    totals.min().ok_or("a prisoner is walled in")
}

/// The next map in its frame, with the places of both prisoners and of the outside.
pub fn read(source: &mut LineSource<impl BufRead>) -> Result<(Grid<u8>, [Pos; 3]), Box<dyn Error>> {
    let (rows, cols) = (usize::read(source), usize::read(source));
    let lines = from_fn(|| source.next_token().map(str::to_owned));
    let map = Grid::parse(Shape::checked(rows, cols)?, b".*#$", lines)?.padded(b'.');
    let prisoners: Vec<Pos> = map.find_all(b'$').collect();
    match prisoners[..] {
        [first, second] => Ok((map, [first, second, Pos::ORIGIN])),
        _ => Err(format!("expected two prisoners ($), found {}", prisoners.len()).into()),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut source = LineSource::new(stdin().lock());

    let (mut answers, mut legs) = (String::new(), Default::default());
    for number in 1..=usize::read(&mut source) {
        let best = read(&mut source).and_then(|(map, ends)| Ok(meeting(&map, ends, &mut legs)?));
        let (doors, _) = best.map_err(|error| format!("map {number}: {error}"))?;
        answers += &format!("{doors}\n");
    }
    print!("{answers}");
    Ok(())
}
