//! gridkit as its users see it. Each search is held against the plain one in `plain`.

mod components;
mod editions;
mod examples;
mod geometry;
mod maze;
mod misuse;
mod pictures;
mod plain;
mod states;
