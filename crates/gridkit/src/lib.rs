//! Grids and fast shortest-path searches for competitive programming.

mod geometry;
mod grid;
mod maze;
mod parse;
mod shape;

pub use geometry::{Pos, Step, KING, KNIGHT, ORTHOGONAL};
pub use grid::Grid;
pub use maze::{Distances, Maze};
pub use parse::GridError;
pub use shape::Shape;
