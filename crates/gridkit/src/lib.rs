//! Grids and fast shortest-path searches for competitive programming.
