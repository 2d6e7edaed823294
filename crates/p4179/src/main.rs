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

use gridkit::{Grid, Maze, Pos, Shape, ORTHOGONAL};
use proconio::source::{line::LineSource, Readable, Source};
use std::error::Error;
use std::io::{stdin, BufRead};
use std::iter::from_fn;

pub const WALL: u8 = b'#';
pub const FIRE: u8 = b'F';

pub fn maze(map: &Grid<u8>) -> Maze {
    Maze::new(map, ORTHOGONAL, |&cell| (cell != WALL).then_some(1))
}

/// The border cell by which Joe leaves soonest, and the minute at which he is out.
pub fn escape(map: &Grid<u8>, joe: Pos) -> Option<(Pos, u32)> {
    let (exit, steps) = maze(map).race([joe], map.find_all(FIRE), map.shape().border())?;
    Some((exit, steps + 1))
}

pub fn read(source: &mut LineSource<impl BufRead>) -> Result<(Grid<u8>, Pos), Box<dyn Error>> {
    let (rows, cols) = (usize::read(source), usize::read(source));
    let lines = from_fn(|| source.next_token().map(str::to_owned));
    let map = Grid::parse(Shape::checked(rows, cols)?, b"#.JF", lines)?;
    let joes: Vec<Pos> = map.find_all(b'J').collect();
    match joes[..] {
        [joe] => Ok((map, joe)),
        _ => Err(format!("expected one J, found {}", joes.len()).into()),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (map, joe) = read(&mut LineSource::new(stdin().lock()))?;
    match escape(&map, joe) {
        Some((_, minute)) => println!("{minute}"),
        None => println!("IMPOSSIBLE"),
    }
    Ok(())
}
