//! Expands `macro_rules!` macros.
