//! `cargo xtask add`: gives a solution one more case, or the skeleton of a helper.

mod case;
mod skeleton;

use crate::problem::helper::Helper;
use crate::selection::Selection;
use crate::workspace::Workspace;
use anyhow::{Result, ensure};

#[derive(clap::Args)]
pub struct Arguments {
    /// What to add
    #[arg(value_name = "WHAT")]
    addition: Addition,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    case: case::Arguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Addition {
    /// An input and its answer, from the terminal or from files
    Case,
    /// A program that prints a random input, for `stress`
    #[value(alias = "generate", alias = "gen")]
    Generator,
    /// A program that prints the right answer slowly, for `stress`
    #[value(alias = "reference")]
    Brute,
    /// A program that judges an output where many outputs are right
    #[value(alias = "check")]
    Checker,
    /// A program that plays the judge's part in an interactive problem
    #[value(alias = "interact")]
    Interactor,
}

pub fn run(workspace: &Workspace, arguments: Arguments) -> Result<()> {
    let solution = arguments.selection.program(workspace)?;
    let helper = match arguments.addition {
        Addition::Case => return case::add(solution, &arguments.case),
        Addition::Generator => Helper::Generator,
        Addition::Brute => Helper::Brute,
        Addition::Checker => Helper::Checker,
        Addition::Interactor => Helper::Interactor,
    };
    ensure!(
        arguments.case == case::Arguments::default(),
        "--input, --answer and --name are only for `add case`"
    );
    skeleton::add(solution, helper)
}
