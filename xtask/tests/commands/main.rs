//! Every command but `bundle`, through the real binary.

mod add;
mod builds;
#[path = "../common/mod.rs"]
mod common;
mod debugging;
mod folders;
mod judging;
mod library;
mod listen;
mod new;
mod recipes;
mod selection;
mod stress;
mod test;
mod validators;
