//! Problems that were drawn after gridkit's API was fixed, with inputs of each judge's largest size.
//!
//! Each has a plain solution in `by_hand/NAME.rs` and gridkit's in `with_gridkit/NAME.rs`, as in
//! `first_draw`. Once gridkit has been tuned on them, they move out and a new draw takes their place.

use crate::Problem;

pub const PROBLEMS: [Problem; 0] = [];
