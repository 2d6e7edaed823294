//! Draws the rooms to whiten: `cargo run -p p2665 --example explain < INPUT > rooms.svg`

#[allow(dead_code)] // Its `main`.
#[path = "../src/main.rs"]
mod solver;

use gridkit::{Picture, Pos};
use proconio::source::line::LineSource;
use std::error::Error;
use std::io::{stdin, BufRead};

pub fn explain(input: impl BufRead) -> Result<Picture, Box<dyn Error>> {
    let rooms = solver::read(&mut LineSource::new(input))?;
    let (maze, goal) = (solver::maze(&rooms), rooms.shape().last());
    let route = maze.path([Pos::ORIGIN], goal).ok_or("no route")?;
    let mut whitened = route.clone();
    whitened.retain(|&pos| rooms[pos] == solver::BLACK);
    Ok(Picture::new(rooms.shape())
        .fill(rooms.find_all(solver::BLACK), "#343a46")
        .caption(&format!("Rooms to whiten (yellow): {}", whitened.len()))
        .fill(whitened, "#ffd43b")
        .route(&route, "#1c7ed6")
        .mark([Pos::ORIGIN], "S", "#1864ab")
        .mark([goal], "G", "#1864ab"))
}

fn main() -> Result<(), Box<dyn Error>> {
    explain(stdin().lock()).map(|picture| print!("{picture}"))
}
