//! `cargo xtask bundle`: writes a program and its dependencies as one file.
//!
//! The stages, in order: [`record`], [`load`], [`resolve`], [`evidence`], [`shake`], [`link`],
//! [`mod@print`] and [`check`]. [`pipeline`] runs them. They share [`syntax`], [`ir`], [`rustc`] and
//! [`mod@editions`], and [`judge`] fits the file to its judge.

mod check;
mod clipboard;
mod command;
mod editions;
mod evidence;
mod files;
mod ids;
mod ir;
mod judge;
mod link;
mod load;
mod macros;
mod output;
mod parallel;
mod pipeline;
mod place;
mod print;
mod record;
mod resolve;
mod rustc;
mod shake;
mod syntax;

pub use command::{Arguments, run};
pub use record::recorder;

/// Starts to ask Cargo for its settings, so that the answer is there once the workspace is read.
pub fn prepare() {
    std::thread::spawn(record::Settings::get);
}
