//! `cargo xtask`: the commands that take a problem from its page to a submission.

mod executable;
mod fixtures;
mod judge;
mod problem;
mod runner;
mod test;
mod workspace;

use anyhow::Result;
use clap::Parser;
use runner::interrupt::Interrupted;
use std::process::ExitCode;
use workspace::Workspace;

/// Takes a contest problem from its page to one submittable Rust file
#[derive(Parser)]
#[command(version, bin_name = "cargo xtask")]
enum Command {
    /// Run a solution on its fixtures
    Test(test::Arguments),
}

fn run(command: Command) -> Result<()> {
    let workspace = Workspace::discover()?;
    match command {
        Command::Test(arguments) => test::run(&workspace, arguments),
    }
}

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<Interrupted>() => ExitCode::from(130),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
