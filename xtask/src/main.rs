//! `cargo xtask`: the commands that take a problem from its page to a submission.

mod bundle;
mod compete;
mod executable;
mod fixtures;
mod judges;
mod listen;
mod new;
mod problem;
mod runner;
mod stress;
mod test;
mod verdict;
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
    /// Make a crate and a fixture folder for a problem
    New(new::Arguments),
    /// Make them for each problem that the Competitive Companion extension sends
    Listen(listen::Arguments),
    /// Run a solution on its fixtures
    Test(test::Arguments),
    /// Hunt for an input on which a solution and a reference differ
    Stress(stress::Arguments),
    /// Write a solution and its dependencies as one file
    Bundle(bundle::Arguments),
}

fn run(command: Command) -> Result<()> {
    let workspace = Workspace::discover()?;
    match command {
        Command::New(arguments) => new::run(&workspace, arguments),
        Command::Listen(arguments) => listen::run(&workspace, arguments),
        Command::Test(arguments) => test::run(&workspace, arguments),
        Command::Stress(arguments) => stress::run(&workspace, arguments),
        Command::Bundle(arguments) => bundle::run(&workspace, arguments),
    }
}

fn main() -> ExitCode {
    let outcome = match bundle::recorder::is_called() {
        true => bundle::recorder::run(),
        false => run(Command::parse()).map(|()| ExitCode::SUCCESS),
    };
    match outcome {
        Ok(code) => code,
        Err(error) if error.is::<Interrupted>() => ExitCode::from(130),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
