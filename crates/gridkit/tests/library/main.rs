//! gridkit as its users see it. Each search is held against the plain one in `plain`.

mod components;
mod editions;
mod examples;
mod geometry;
mod grids;
mod input;
mod maze;
mod misuse;
mod moves;
mod pictures;
mod plain;
mod states;
