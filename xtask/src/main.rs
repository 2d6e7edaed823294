//! `cargo xtask`: the commands that take a problem from its page to a submission.

mod add;
mod bundle;
mod command_line;
mod compete;
mod executable;
mod fixtures;
mod init;
mod judges;
mod listen;
mod manifest;
mod misspelt;
mod new;
mod preferences;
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
use clap::{CommandFactory, Parser};
use runner::interrupt::Interrupted;
use std::io::{Write, stdout};
use std::process::ExitCode;
use workspace::Workspace;

/// Takes a contest problem from its page to one Rust file that you can submit
#[derive(Parser)]
#[command(version, bin_name = terminal::invocation())]
enum Command {
    /// Make a workspace with a library of your own
    Init(init::Arguments),
    /// Make a program and a folder of cases for a problem
    New(new::Arguments),
    /// Import each problem that the Competitive Companion browser extension sends
    Listen(listen::Arguments),
    /// Run a program on a file or on the terminal
    Run(run::Arguments),
    /// Judge a solution, a contest or a library on its cases
    Test(test::Arguments),
    /// Add a case, or start a generator, a brute force, a checker or an interactor
    Add(add::Arguments),
    /// Search for an input on which a solution fails
    Stress(stress::Arguments),
    /// Write a solution and its dependencies as one file
    Bundle(bundle::Arguments),
    /// Print a script with which your shell completes the commands of an installed xtask
    Completions { shell: clap_complete::Shell },
}

fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Init(arguments) => init::run(arguments),
        Command::New(arguments) => new::run(&workspace()?, arguments),
        Command::Listen(arguments) => listen::run(&workspace()?, arguments),
        Command::Run(arguments) => return run::run(&workspace()?, arguments),
        Command::Add(arguments) => add::run(&workspace()?, arguments),
        Command::Test(arguments) => test::run(&workspace()?, arguments),
        Command::Stress(arguments) => stress::run(&workspace()?, arguments),
        Command::Bundle(arguments) => {
            bundle::prepare();
            bundle::run(&workspace()?, arguments)
        }
        Command::Completions { shell } => print_completions(shell),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn workspace() -> Result<Workspace> {
    let workspace = Workspace::discover()?;
    misspelt::warn_of_tables(&workspace, &workspace.manifest_path());
    Ok(workspace)
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "xtask", &mut script);
    Ok(stdout().write_all(&script)?)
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

#[test]
fn the_arguments_are_consistent() {
    Command::command().debug_assert();
}
