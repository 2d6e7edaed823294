//! The problem that a program solves: its settings, its cases and its helpers.

pub mod cases;
pub mod helper;
pub mod layers;

pub use layers::settings;
