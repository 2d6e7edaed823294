//! What the tests, generators and brute forces of this workspace share.
//!
//! Solvers are tested as a judge runs them: as a process, from standard input to standard output.

mod cells;
mod generate;
mod program;

pub use cells::{cells_with, fewest_doors, widened, Cell};
pub use fastrand::Rng;
pub use generate::{print_answer, print_generated, random_rows, text, Generator};
pub use program::{fixture, Program};

/// Gives a problem crate its `solver()`, a test of every fixture, and a test against the `brute`
/// example on inputs from the `generate` example. Call it from a file directly under `tests/`.
#[macro_export]
macro_rules! solver_tests {
    () => {
        #[allow(dead_code)] // Its `main`.
        #[path = "../examples/brute.rs"]
        mod brute;
        #[allow(dead_code)] // Its `main`.
        #[path = "../examples/generate.rs"]
        mod generate;

        fn solver() -> $crate::Program {
            $crate::Program::new(env!(concat!("CARGO_BIN_EXE_", env!("CARGO_PKG_NAME"))))
        }

        #[test]
        fn answers_every_fixture() {
            solver().assert_fixtures(env!("CARGO_PKG_NAME"));
        }

        #[test]
        fn agrees_with_brute_force() {
            solver().assert_agrees(generate::generate, brute::answer);
        }
    };
}
