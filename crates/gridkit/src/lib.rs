#![doc = include_str!("../README.md")]

mod bits;
mod components;
mod geometry;
mod grid;
mod maze;
mod parse;
mod picture;
mod shape;
mod states;
mod text;

pub use components::{Component, Components};
pub use geometry::{Pos, Step, KING, KNIGHT, ORTHOGONAL};
pub use grid::Grid;
pub use maze::{Distances, Maze};
pub use parse::GridError;
pub use picture::Picture;
pub use shape::Shape;
pub use states::{Bfs, Dijkstra, Space};
