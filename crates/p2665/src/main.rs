//! Baekjoon 2665, Making a Maze: <https://www.acmicpc.net/problem/2665>
//!
//! Whiten the fewest black rooms so that white rooms join two opposite corners.
//!
//! **Idea.** Let a black room cost 1 to enter and a white room 0, and take the cheapest route.
//!
//! **Why it is right.** Whitening the black rooms of a route joins the corners at that route's
//! cost. Any set of rooms that joins them holds such a route, which costs no more than the set.
//!
//! **Cost.** One 0-1 search: O(n²) time and memory.

use gridkit::{Grid, Maze, Pos, Shape, ORTHOGONAL};
use proconio::source::{line::LineSource, Readable, Source};
use std::error::Error;
use std::io::{stdin, BufRead};
use std::iter::from_fn;

pub const BLACK: u8 = b'0';

pub fn maze(rooms: &Grid<u8>) -> Maze {
    Maze::new(rooms, ORTHOGONAL, |&room| Some(u8::from(room == BLACK)))
}

fn fewest_to_whiten(rooms: &Grid<u8>) -> u32 {
    let cost = maze(rooms).distance([Pos::ORIGIN], rooms.shape().last());
    cost.expect("every room can be entered")
}

pub fn read(source: &mut LineSource<impl BufRead>) -> Result<Grid<u8>, Box<dyn Error>> {
    let side = usize::read(source);
    let rows = from_fn(|| source.next_token().map(str::to_owned));
    let rooms = Grid::parse(Shape::checked(side, side)?, b"01", rows)?;
    if rooms[Pos::ORIGIN] == BLACK || rooms[rooms.shape().last()] == BLACK {
        return Err("the first and last rooms must be white (1)".into());
    }
    Ok(rooms)
}

fn main() -> Result<(), Box<dyn Error>> {
    let rooms = read(&mut LineSource::new(stdin().lock()))?;
    println!("{}", fewest_to_whiten(&rooms));
    Ok(())
}
