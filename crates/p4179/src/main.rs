//! Baekjoon 4179, Fire!: <https://www.acmicpc.net/problem/4179>
//!
//! Joe must leave a maze before the fires, which spread as fast as he runs, cut him off.
//!
//! **Idea.** Spread the fires and Joe in one search, fires first within each minute, and give every
//! cell to whoever comes first. Joe leaves one minute after he takes a border cell.
//!
//! **Why it is right.** Joe gains nothing by waiting, so only his first arrival at a cell matters.
//! Nor does it matter that his cells block the fires: a fire that passed through one would be
//! behind him from there on, wherever he went.
//!
//! **Cost.** Each cell is taken once: O(RC) time and memory.

use gridkit::{input, try_grid, Grid, Maze, Pos, Unit, ORTHOGONAL};
use std::error::Error;

pub const WALL: u8 = b'#';
pub const FIRE: u8 = b'F';

pub fn maze(map: &Grid<u8>) -> Maze<Unit> {
    Maze::unit(map, ORTHOGONAL, |&cell| cell != WALL)
}

/// The border cell by which Joe leaves soonest, and the minute at which he is out.
pub fn escape(map: &Grid<u8>, joe: Pos) -> Option<(Pos, u32)> {
    let (exit, steps) = maze(map).race([joe], map.find_all(FIRE), map.border())?;
    Some((exit, steps + 1))
}

pub fn read() -> Result<(Grid<u8>, Pos), Box<dyn Error>> {
    input! { rows: usize, cols: usize, map: with try_grid!(rows, cols, b"#.JF") }
    let map = map?;
    let joes: Vec<Pos> = map.find_all(b'J').collect();
    match joes[..] {
        [joe] => Ok((map, joe)),
        _ => Err(format!("expected one J, found {}", joes.len()).into()),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (map, joe) = read()?;
    match escape(&map, joe) {
        Some((_, minute)) => println!("{minute}"),
        None => println!("IMPOSSIBLE"),
    }
    Ok(())
}
