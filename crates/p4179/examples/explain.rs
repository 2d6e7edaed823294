//! Draws Joe's race with the fire: `cargo run -p p4179 --example explain < INPUT > race.svg`

#[allow(dead_code)] // Its `main`.
#[path = "../src/main.rs"]
mod solver;

use gridkit::{Grid, Picture, Pos};
use std::error::Error;

pub fn explain(map: &Grid<u8>, joe: Pos) -> Picture {
    let (maze, fires) = (solver::maze(map), || map.find_all(solver::FIRE));
    let (route, verdict) = match solver::escape(map, joe) {
        Some((exit, minute)) => (
            maze.path([joe], exit),
            format!("Joe is out at minute {minute}."),
        ),
        None => (None, "Joe cannot get out.".to_owned()),
    };
    Picture::new(map.shape())
        .fill(map.find_all(solver::WALL), "#343a46")
        .field(&maze.distances(fires()), "#ff8a4c")
        .route(&route.unwrap_or_default(), "#1c7ed6")
        .mark(fires(), "F", "#c92a2a")
        .mark([joe], "J", "#1864ab")
        .caption(&format!(
            "{verdict} Orange and numbers show when each cell burns."
        ))
}

fn main() -> Result<(), Box<dyn Error>> {
    let (map, joe) = solver::read()?;
    print!("{}", explain(&map, joe));
    Ok(())
}
