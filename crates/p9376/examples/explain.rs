//! Draws the doors to open in one map of the input, the first by default:
//! `cargo run -p p9376 --example explain -- [MAP] < INPUT > doors.svg`

#[allow(dead_code)] // Its `main`.
#[path = "../src/main.rs"]
mod solver;

use gridkit::{input, Grid, Picture, Pos};
use std::error::Error;

/// Draws a framed map with its three `ends`, under the given `name`.
pub fn explain(map: &Grid<u8>, ends: [Pos; 3], name: &str) -> Result<Picture, &'static str> {
    let (doors, meeting) = solver::meeting(map, ends)?;
    let maze = solver::maze(map);
    let mut picture = Picture::new(map.shape())
        .fill(map.find_all(solver::WALL), "#343a46")
        .fill(map.find_all(solver::DOOR), "#b7a99a");
    for leg in ends.iter().filter_map(|&end| maze.path([end], meeting)) {
        let opened = leg.iter().copied().filter(|&pos| map[pos] == solver::DOOR);
        picture = picture.fill(opened, "#ffd43b").route(&leg, "#1c7ed6");
    }
    Ok(picture
        .mark([ends[0], ends[1]], "$", "#1864ab")
        .caption(&format!("{name}. Doors to open (yellow): {doors}")))
}

pub fn name(number: usize, maps: usize) -> Result<String, String> {
    if !(1..=maps).contains(&number) {
        return Err(format!("there is no map {number}: the input has {maps}"));
    }
    Ok(format!("Map {number} of {maps}"))
}

fn main() -> Result<(), Box<dyn Error>> {
    let number = std::env::args().nth(1).map_or(Ok(1), |word| word.parse());
    let number = number.map_err(|_| "MAP must be a map's number, from 1")?;
    input! { maps: usize }
    let name = name(number, maps)?;
    for _ in 1..number {
        solver::read()?;
    }
    let (map, ends) = solver::read()?;
    print!("{}", explain(&map, ends, &name)?);
    Ok(())
}
