//! `cargo xtask stress`: hunts for an input that a solution gets wrong.

mod hunt;

use crate::executable::Build;
use crate::fixtures;
use crate::problem::cases;
use crate::runner::Spool;
use crate::selection::Selection;
use crate::terminal;
use crate::verdict::{Case, report};
use crate::workspace::{Program, Workspace};
use anstream::{print, println};
use anyhow::{Result, bail};
use clap::value_parser;
use hunt::{Find, Hunt, SWEEP};
use std::time::Instant;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Prints an input, given a seed and a size [default: the `generate` example]
    #[arg(long, value_name = "CMD")]
    generator: Option<String>,
    /// Prints the right answer to an input [default: the `brute` example]
    #[arg(long, value_name = "CMD")]
    reference: Option<String>,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = SWEEP, value_parser = value_parser!(u64).range(1..))]
    rounds: u64,
    /// The first round's seed; each round adds one [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The largest size that the generator is given
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
    max_size: u32,
    #[command(flatten)]
    build: Build,
    /// Show the failing round's input, output and standard error whole
    #[arg(long, short)]
    verbose: bool,
}

pub fn run(workspace: &Workspace, arguments: Arguments) -> Result<()> {
    let program = arguments.selection.program(workspace)?;
    let hunt = Hunt::new(program, &arguments)?;
    let (rounds, seed, start) = (hunt.rounds, hunt.seed, Instant::now());
    let Some(Find {
        round,
        case,
        outcome,
    }) = hunt.first_failure()?
    else {
        let seconds = start.elapsed().as_secs_f64();
        println!("no difference in {rounds} rounds from seed {seed} ({seconds:.1} s)");
        if rounds > 1 && !hunt.has_varied() {
            terminal::warn(
                "every round had the same input; the generator's arguments are a seed and a size"
                    .into(),
            );
        }
        return Ok(());
    };

    let (seed, size) = hunt.seed_and_size(round);
    let name = format!("stress_{seed}");
    let saved = save(program, &name, &case);
    println!("with seed {seed} and size {size}:");
    let name = saved.as_ref().map_or(&name, |saved| &saved.name);
    print!(
        "{}",
        report::describe(name, &case, &outcome, arguments.verbose)?
    );
    bail!(
        "round {} failed; its input is in {}",
        round + 1,
        workspace.shown(saved?.input.path())
    )
}

/// Keeps the case as a fixture, unless it is one already.
fn save(program: Program, name: &str, case: &Case) -> Result<fixtures::Fixture> {
    let input = case.input.bytes()?;
    let answer = case.answer.as_ref().map(Spool::bytes).transpose()?;
    let (input_text, answer_text) = (
        String::from_utf8_lossy(&input),
        answer.as_deref().map(String::from_utf8_lossy),
    );
    let mut stored = cases::of(program).unwrap_or_default().into_iter();
    match stored
        .find(|other| other.has_input(&input_text) && other.has_answer(answer_text.as_deref()))
    {
        Some(same) => Ok(same),
        None => fixtures::save(&cases::home(program), name, &input, answer.as_deref()),
    }
}
