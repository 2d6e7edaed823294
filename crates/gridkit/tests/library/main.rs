//! gridkit as its users see it. Each search is held against the plain one in `plain`.

mod bit_grids;
mod components;
mod editions;
mod examples;
mod geometry;
mod grids;
mod input;
mod maze;
mod misuse;
mod moves;
mod output;
mod pictures;
mod plain;
mod states;
mod stdin;
mod whole_grids;
