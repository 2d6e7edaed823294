#![doc = include_str!("../README.md")]

mod bits;
mod board;
mod error;
mod geometry;
mod grid;
#[doc(hidden)]
pub mod input;
mod maze;
mod moves;
mod picture;
mod states;

pub use board::Distances;
pub use error::GridError;
pub use geometry::{Pos, Shape, Step, DIAGONAL, KING, KNIGHT, ORTHOGONAL};
pub use grid::{Component, Components, Grid, PrefixSums};
pub use maze::{Costs, Maze, Portals, Territories, Unit, Weighted, ZeroOne};
pub use moves::Moves;
pub use picture::Picture;
pub use states::{Bfs, Bools, Dijkstra, Facings, Space};
