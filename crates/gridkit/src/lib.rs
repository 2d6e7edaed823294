#![doc = include_str!("../README.md")]

mod bit_grid;
mod bits;
mod board;
mod error;
mod geometry;
mod grid;
mod maze;
mod moves;
mod output;
mod picture;
#[doc(hidden)]
pub mod reader;
mod states;
mod union_find;

pub use bit_grid::BitGrid;
pub use board::{Cell, Distances, Walled};
pub use error::GridError;
pub use geometry::{Pos, Shape, Step, DIAGONAL, KING, KNIGHT, ORTHOGONAL};
pub use grid::{Component, Components, Grid, Near, PrefixSums};
pub use maze::{Costs, Maze, Portals, Territories, Unit, Weighted, ZeroOne};
pub use moves::Moves;
pub use output::{print_lines, Print};
pub use picture::Picture;
pub use states::{Bfs, Bools, Dijkstra, Facings, Space};
pub use union_find::UnionFind;
