//! `cargo xtask run`: runs a program by hand, with no limits and no verdict.

use crate::executable::{Build, Executable, Order};
use crate::fixtures;
use crate::judges::Judge;
use crate::problem::{Problem, layers};
use crate::runner::{self, Spool};
use crate::selection::Selection;
use crate::verdict::{NamedFiles, Stage};
use crate::workspace::{Program, Workspace};
use anyhow::{Result, bail};
use cargo_metadata::camino::Utf8Path;
use std::ffi::OsString;
use std::io;
use std::process::{ExitCode, Stdio};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// The input, which is any file or the name of a case [default: standard input]
    #[arg(value_name = "FILE")]
    input: Option<String>,
    #[command(flatten)]
    build: Build,
    /// Arguments for the program, such as a generator's seed and size
    #[arg(last = true, value_name = "ARGUMENTS")]
    rest: Vec<OsString>,
}

/// Exits as the program did.
pub fn run(workspace: &Workspace, mut arguments: Arguments) -> Result<ExitCode> {
    if arguments.input.is_none() {
        let find_input = |program: Program, word: &str| match is_file(word) {
            true => Ok(()),
            false => Problem::of(program)?.find(word).map(drop),
        };
        arguments.input = arguments.selection.surrender_case(workspace, find_input)?;
    }
    let program = arguments.selection.program(workspace)?;
    let settings = layers::settings(program)?;
    // A generator, say, has no part in the problem's files.
    let is_solution = program.target.is_bin() || layers::stands_alone(program);
    let files = Some(NamedFiles::of(&settings)).filter(|_| is_solution);
    let reads_a_file = files.is_some_and(|files| files.input.is_some());
    let input = match &arguments.input {
        Some(word) => Some(Spool::holding(read(program, word)?)?),
        None => reads_a_file
            .then(|| Spool::copy_of(io::stdin()))
            .transpose()?,
    };

    let executable = Executable::build(Order {
        stack: settings.judge().and_then(Judge::stack_bytes),
        ..Order::new(program, arguments.build)
    })?;
    let mut command = executable.command();
    command.args(&arguments.rest);
    let empty = Spool::new()?;
    let stage = files.map(|files| files.stage(&mut command, input.as_ref().unwrap_or(&empty)));
    let stage = stage.transpose()?.flatten();
    command.stdin(input.as_ref().map_or(Ok(Stdio::inherit()), Spool::stdio)?);
    let status = runner::attend(command, settings.limits(settings.judge()))?;
    if let Some(mut file) = stage.as_ref().and_then(Stage::output) {
        io::copy(&mut file, &mut io::stdout())?;
    }
    match status.code().map(u8::try_from) {
        Some(Ok(code)) => Ok(code.into()),
        _ => bail!("{} ended with {status}", program.name()),
    }
}

/// Pipes count, such as the shell's `<(...)`.
fn is_file(word: &str) -> bool {
    std::fs::metadata(word).is_ok_and(|file| !file.is_dir())
}

fn read(program: Program, word: &str) -> Result<String> {
    if is_file(word) {
        return fixtures::read_text(Utf8Path::new(word));
    }
    match &Problem::of(program)?.find(word)?[..] {
        [fixture] => fixture.input.read(),
        several => bail!(
            "`{word}` stands for {} cases; name one of them",
            several.len()
        ),
    }
}
