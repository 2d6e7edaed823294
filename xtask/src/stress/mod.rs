//! `cargo xtask stress`: hunts for an input that a solution gets wrong.

mod helpers;
mod hunt;
mod schedule;

use crate::executable::Build;
use crate::fixtures::{self, Fixture};
use crate::problem::Problem;
use crate::runner::Spool;
use crate::selection::Selection;
use crate::terminal;
use crate::verdict::{Case, Referee, Solution, Verdict, report};
use crate::workspace::Workspace;
use anstream::{print, println};
use anyhow::{Result, bail};
use helpers::Helpers;
use hunt::{Find, Hunt};
use schedule::Schedule;
use std::time::Instant;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    helpers: helpers::Arguments,
    #[command(flatten)]
    schedule: Schedule,
    #[command(flatten)]
    build: Build,
    /// Show the failing round's whole input, output and standard error
    #[arg(long, short)]
    verbose: bool,
}

pub fn run(workspace: &Workspace, arguments: Arguments) -> Result<()> {
    let problem = Problem::of(arguments.selection.program(workspace)?)?;
    let referee = Referee::new(&problem, problem.settings.judge())?;
    let helpers = Helpers::new(&problem, &referee, &arguments.helpers, arguments.build)?;
    let solution = Solution::build(&referee, arguments.build)?;
    let hunt = Hunt::new(&referee, &solution, &helpers, &arguments.schedule);
    let start = Instant::now();
    if let Some(find) = hunt.first_failure()? {
        return show(&problem, find, arguments.verbose);
    }

    let (rounds, seed) = (arguments.schedule.rounds, arguments.schedule.round(0).seed);
    let (seconds, report) = (start.elapsed().as_secs_f64(), hunt.report());
    let result = if report.has_judged() {
        "difference"
    } else {
        "failure"
    };
    print!("{}", report.comment());
    println!("no {result} in {rounds} rounds from seed {seed} ({seconds:.1} s)\n{report}");
    if !report.has_judged() {
        println!("no output was judged, as there is no reference and no checker");
        if !arguments.helpers.no_reference {
            let (xtask, name) = (terminal::invocation(), problem.program.name());
            println!("to find wrong answers too, run `{xtask} add brute {name}`");
        }
    }
    if rounds > 1 && !hunt.has_varied() {
        terminal::warn(
            "every round had the same input; the generator should use the seed that it is given"
                .into(),
        );
    }
    Ok(())
}

/// Always ends in an error, which says where the input is.
fn show(problem: &Problem, mut find: Find, verbose: bool) -> Result<()> {
    let (number, case) = (find.round.index + 1, &find.case);
    let name = format!("{}{}", Fixture::FROM_STRESS, find.round.seed);
    println!("with {}:", find.round);
    if let Verdict::JudgeError(_) = find.outcome.verdict() {
        print!("{}", report::describe(&name, case, &find.outcome, verbose)?);
        bail!("round {number} could not be judged, so its input was not saved");
    }
    let workspace = problem.program.workspace;
    let saved = save(problem, &name, case);
    if let Ok(saved) = &saved {
        report::note_origin(&mut find.outcome, saved, workspace);
    }
    let name = saved.as_ref().map_or(&name, |saved| &saved.name);
    print!("{}", report::describe(name, case, &find.outcome, verbose)?);
    let path = workspace.shown(saved?.input.path());
    bail!("round {number} failed; its input is in {path}")
}

/// Keeps the case as a fixture, unless it is one already.
fn save(problem: &Problem, name: &str, case: &Case) -> Result<Fixture> {
    let input = case.input.bytes()?;
    let answer = case.answer.as_ref().map(Spool::bytes).transpose()?;
    let input_text = String::from_utf8_lossy(&input);
    let answer_text = answer.as_deref().map(String::from_utf8_lossy);
    let is_same =
        |other: &&Fixture| other.has_input(&input_text) && other.has_answer(answer_text.as_deref());
    match problem.cases.iter().find(is_same) {
        Some(same) => Ok(same.clone()),
        None => fixtures::save(&problem.home(), name, &input, answer.as_deref()),
    }
}
