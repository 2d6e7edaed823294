//! Draws the rooms to whiten: `cargo run -p p2665 --example explain < INPUT > rooms.svg`

#[allow(dead_code)] // Its `main`.
#[path = "../src/main.rs"]
mod solver;

use gridkit::{Grid, Picture, Pos};
use std::error::Error;

pub fn explain(rooms: &Grid<u8>) -> Picture {
    let (maze, goal) = (solver::maze(rooms), rooms.last());
    let route = maze.path([Pos::ORIGIN], goal).unwrap_or_default();
    let mut whitened = route.clone();
    whitened.retain(|&pos| rooms[pos] == solver::BLACK);
    Picture::new(rooms.shape())
        .fill(rooms.find_all(solver::BLACK), "#343a46")
        .caption(&format!("Rooms to whiten (yellow): {}", whitened.len()))
        .fill(whitened, "#ffd43b")
        .route(&route, "#1c7ed6")
        .mark([Pos::ORIGIN], "S", "#1864ab")
        .mark([goal], "G", "#1864ab")
}

fn main() -> Result<(), Box<dyn Error>> {
    print!("{}", explain(&solver::read()?));
    Ok(())
}
