//! The programs that help to test a solution, and the examples that they are by default.

use super::layers;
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

    /// The name for a new example that helps `solution`.
    pub fn new_name(self, solution: Program) -> String {
        match layers::is_whole_package(solution) {
            true => self.stem().into(),
            false => self.own_name(solution),
        }
    }

    /// The name of the example that helps `solution`: its own, or else its package's, unless that
    /// is for another problem.
    pub fn existing_name(self, solution: Program) -> Option<String> {
        let is_other = layers::own(solution).is_ok_and(|own| own.is_some_and(|own| own.is_named()));
        let shared = (!is_other || solution.is_default()).then(|| self.stem().into());
        let mut names = [self.own_name(solution)].into_iter().chain(shared);
        names.find(|name| solution.sibling(name).is_some())
    }

    fn own_name(self, solution: Program) -> String {
        format!("{}_{}", solution.target.name, self.stem())
    }
}
