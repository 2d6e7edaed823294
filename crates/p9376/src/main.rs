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

use gridkit::{input, try_grid, Grid, Maze, Pos, ZeroOne, ORTHOGONAL};
use std::error::Error;

pub const WALL: u8 = b'*';
pub const DOOR: u8 = b'#';

pub fn maze(map: &Grid<u8>) -> Maze<ZeroOne> {
    Maze::zero_one(map, ORTHOGONAL, |&cell| cell != WALL, |&cell| cell == DOOR)
}

/// The fewest doors that join the three `ends`, and the cell where their routes meet.
pub fn meeting(map: &Grid<u8>, ends: [Pos; 3]) -> Result<(u32, Pos), &'static str> {
    let maze = maze(map);
    let leg = |end| maze.distances_until([end], ends.iter().copied().filter(|&pos| pos != end));
    let legs = leg(ends[0]) + leg(ends[1]) + leg(ends[2]);
    let opened_once = |(pos, doors): (Pos, u32)| (doors - 2 * u32::from(map[pos] == DOOR), pos);
    let totals = legs.iter().map(opened_once);
    totals.min().ok_or("a prisoner is walled in")
}

/// The next map in its frame, with the places of both prisoners and of the outside.
pub fn read() -> Result<(Grid<u8>, [Pos; 3]), Box<dyn Error>> {
    input! { rows: usize, cols: usize, map: with try_grid!(rows, cols, b".*#$") }
    let map = map?.padded(b'.');
    let prisoners: Vec<Pos> = map.find_all(b'$').collect();
    match prisoners[..] {
        [first, second] => Ok((map, [first, second, Pos::ORIGIN])),
        _ => Err(format!("expected two prisoners ($), found {}", prisoners.len()).into()),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    input! { maps: usize }
    let mut answers = String::new();
    for number in 1..=maps {
        let best = read().and_then(|(map, ends)| Ok(meeting(&map, ends)?));
        let (doors, _) = best.map_err(|error| format!("map {number}: {error}"))?;
        answers += &format!("{doors}\n");
    }
    print!("{answers}");
    Ok(())
}
