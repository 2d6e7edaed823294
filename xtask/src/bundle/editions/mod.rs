//! One file has one edition, and its crates may have several.

pub mod lints;
