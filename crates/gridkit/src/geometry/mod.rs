//! Positions, the steps between them, and the rectangle that holds them.

mod neighbors;
mod pos;
mod shape;
mod step;

pub use pos::Pos;
pub use shape::{position, positions_in, Shape};
pub use step::{Step, DIAGONAL, KING, KNIGHT, ORTHOGONAL};
