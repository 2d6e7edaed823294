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

use gridkit::{input, try_grid, Grid, Maze, Pos, ZeroOne, ORTHOGONAL};
use std::error::Error;

pub const BLACK: u8 = b'0';

pub fn maze(rooms: &Grid<u8>) -> Maze<ZeroOne> {
    Maze::zero_one(rooms, ORTHOGONAL, |_| true, |&room| room == BLACK)
}

fn fewest_to_whiten(rooms: &Grid<u8>) -> u32 {
    let cost = maze(rooms).distance([Pos::ORIGIN], rooms.last());
    cost.expect("every room can be entered")
}

pub fn read() -> Result<Grid<u8>, Box<dyn Error>> {
    input! { side: usize, rooms: with try_grid!(side, side, b"01") }
    let rooms = rooms?;
    if rooms[Pos::ORIGIN] == BLACK || rooms[rooms.last()] == BLACK {
        return Err("the first and last rooms must be white (1)".into());
    }
    Ok(rooms)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", fewest_to_whiten(&read()?));
    Ok(())
}
