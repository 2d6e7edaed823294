//! Saves an input and its answer as a case.

use crate::fixtures;
use crate::problem::Problem;
use crate::settings::is_file_name;
use crate::workspace::Program;
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use std::io::{IsTerminal, Read, stdin};

const END_OF_TEXT: &str = if cfg!(windows) {
    "Ctrl-Z and Enter"
} else {
    "Ctrl-D"
};

#[derive(clap::Args, Default, PartialEq)]
#[group(id = "case")]
#[command(next_help_heading = "Options for a case")]
pub struct Arguments {
    /// The file that holds the input [default: standard input]
    #[arg(long, value_name = "FILE")]
    input: Option<Utf8PathBuf>,
    /// The file that holds the answer, or - for standard input [default: ask on a terminal, if
    /// the input was typed]
    #[arg(long, value_name = "FILE")]
    answer: Option<Utf8PathBuf>,
    /// The name of the case [default: custom_1, custom_2 and so on]
    #[arg(long = "name", id = "case_name", value_name = "NAME")]
    name: Option<String>,
}

pub fn add(program: Program, arguments: &Arguments) -> Result<()> {
    let problem = Problem::of(program)?;
    let name = name(&problem, arguments.name.as_deref())?;
    let standard = Utf8Path::new("-");
    let input_path = arguments.input.as_deref().unwrap_or(standard);
    let is_typed = input_path == standard && stdin().is_terminal();
    let answer_path = (arguments.answer.as_deref()).or(is_typed.then_some(standard));
    ensure!(
        is_typed || input_path != standard || answer_path != Some(standard),
        "a pipe cannot hold both the input and the answer; pass one of them as a file"
    );
    let input = read(input_path, "the input")?;
    let answer = answer_path.map(|path| read(path, "the answer, or nothing if you do not know it"));
    // An empty file is an empty answer, but nothing typed is no answer.
    let is_given = |answer: &String| answer_path != Some(standard) || !answer.trim().is_empty();
    let answer = answer.transpose()?.filter(is_given);
    ensure!(
        input_path != standard || !input.trim().is_empty() || answer.is_some(),
        "the input is empty, so no case was saved"
    );

    let workspace = program.workspace;
    if let Some(twin) = problem.cases.iter().find(|case| case.has_input(&input)) {
        let path = workspace.shown(twin.input.path());
        // Two cases that disagree cannot both pass.
        if answer.is_none() || !twin.answers.is_empty() {
            bail!("case {} in {path} has this input already", twin.name);
        }
    }
    let answer = answer.as_deref().map(str::as_bytes);
    let saved = fixtures::save(&problem.home(), &name, input.as_bytes(), answer)?;
    let input = workspace.shown(saved.input.path());
    match saved.answers.first() {
        Some(answer) => anstream::println!("saved {input} and {}", workspace.shown(answer.path())),
        None => anstream::println!("saved {input} with no answer"),
    }
    Ok(())
}

fn name(problem: &Problem, asked: Option<&str>) -> Result<String> {
    if let Some(name) = asked {
        ensure!(
            is_file_name(name) && !name.starts_with('.'),
            "{name:?} cannot name a case; use a plain file name that does not start with a dot"
        );
        return Ok(name.into());
    }
    let mut names = (1..).map(|number| format!("custom_{number}"));
    let is_free = |name: &String| problem.cases.iter().all(|case| case.name != *name);
    names.find(is_free).context("every name is taken")
}

fn read(path: &Utf8Path, what: &str) -> Result<String> {
    let mut text = if path == "-" {
        if stdin().is_terminal() {
            anstream::eprintln!("Type or paste {what}. End with {END_OF_TEXT} on a new line.");
        }
        let mut bytes = Vec::new();
        stdin().read_to_end(&mut bytes)?;
        fixtures::decode(&bytes).context("standard input is not valid UTF-8")?
    } else {
        fixtures::read_text(path)?
    };
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text)
}
