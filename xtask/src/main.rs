//! `cargo xtask`: the commands that take a problem from its page to a submission.

mod add;
mod bundle;
mod compete;
mod executable;
mod fixtures;
mod judges;
mod listen;
mod manifest;
mod new;
mod problem;
mod run;
mod runner;
mod selection;
mod settings;
mod spelling;
mod stress;
mod terminal;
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
#[command(version, bin_name = terminal::invocation())]
enum Command {
    /// Make a program and a fixture folder for a problem
    New(new::Arguments),
    /// Make them for each problem that the Competitive Companion extension sends
    Listen(listen::Arguments),
    /// Run a program on a file or the terminal
    Run(run::Arguments),
    /// Run a solution, or a whole contest, on its fixtures
    Test(test::Arguments),
    /// Add the skeleton of a generator, brute force, checker or interactor
    Add(add::Arguments),
    /// Hunt for an input that a solution gets wrong
    Stress(stress::Arguments),
    /// Write a solution and its dependencies as one file
    Bundle(bundle::Arguments),
}

fn run(command: Command) -> Result<ExitCode> {
    let workspace = Workspace::discover()?;
    match command {
        Command::New(arguments) => new::run(&workspace, arguments),
        Command::Listen(arguments) => listen::run(arguments),
        Command::Run(arguments) => return run::run(&workspace, arguments),
        Command::Add(arguments) => add::run(&workspace, arguments),
        Command::Test(arguments) => test::run(&workspace, arguments),
        Command::Stress(arguments) => stress::run(&workspace, arguments),
        Command::Bundle(arguments) => bundle::run(&workspace, arguments),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    runner::launcher::act_if_called();
    let outcome = match bundle::recorder::is_called() {
        true => bundle::recorder::run(),
        false => run(Command::parse()),
    };
    match outcome {
        Ok(code) => code,
        Err(error) if error.is::<Interrupted>() => ExitCode::from(130),
        Err(error) => {
            terminal::complain(&error);
            ExitCode::FAILURE
        }
    }
}
