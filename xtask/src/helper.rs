//! The programs that help to test a solution, and the examples that they are by default.

use crate::problem::layers;
use crate::workspace::Program;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Helper {
    /// Prints a random input, for `stress`
    #[value(alias = "generate", alias = "gen")]
    Generator,
    /// Prints the right answer slowly, for `stress`
    #[value(alias = "reference")]
    Brute,
    /// Judges an output where many are right
    #[value(alias = "check")]
    Checker,
    /// Plays the judge's part in an interactive problem
    #[value(alias = "interact")]
    Interactor,
}

impl Helper {
    fn stem(self) -> &'static str {
        match self {
            Self::Generator => "generate",
            Self::Brute => "brute",
            Self::Checker => "check",
            Self::Interactor => "interact",
        }
    }

    /// The name for a new example that helps `solution`. Where a package holds several problems,
    /// each has its own.
    pub fn new_name(self, solution: Program) -> String {
        match solution.is_default() && !layers::stands_alone(solution) {
            true => self.stem().into(),
            false => format!("{}_{}", solution.target.name, self.stem()),
        }
    }

    /// The name of the example that helps `solution`: its own, or else its package's.
    pub fn existing_name(self, solution: Program) -> Option<String> {
        [
            format!("{}_{}", solution.target.name, self.stem()),
            self.stem().into(),
        ]
        .into_iter()
        .find(|name| solution.sibling(name).is_some())
    }
}
