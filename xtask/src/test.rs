//! `cargo xtask test`: runs solutions on their fixtures.

use crate::executable::Build;
use crate::fixtures::Fixture;
use crate::problem::cases;
use crate::problem::layers;
use crate::runner::{MEGABYTE, interrupt};
use crate::selection::Selection;
use crate::spelling;
use crate::terminal;
use crate::verdict::report::{self, Report};
use crate::verdict::{self, Referee, Solution};
use crate::workspace::{Program, Workspace};
use anstream::{print, println};
use anyhow::{Result, ensure};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// A fixture's name or its ending, or any file or folder of cases [default: every fixture]
    #[arg(value_name = "CASE")]
    cases: Vec<String>,
    /// Test every program of the package that has fixtures, not only its default one
    #[arg(long, conflicts_with = "cases")]
    all: bool,
    #[command(flatten)]
    build: Build,
    /// Show each case's input, output and standard error whole, even if it passes
    #[arg(long, short)]
    verbose: bool,
}

pub fn run(workspace: &Workspace, mut arguments: Arguments) -> Result<()> {
    let find_case = |program: Program, word: &str| cases::find(program, word).map(drop);
    let case = arguments.selection.surrender_case(workspace, find_case)?;
    arguments.cases.splice(..0, case);
    let choice = arguments.selection.choice(workspace)?;
    if !arguments.cases.is_empty() {
        let (program, mut chosen) = (choice.single()?, Vec::new());
        for case in &arguments.cases {
            chosen.extend(cases::find(program, case)?);
        }
        ensure!(
            !chosen.is_empty(),
            "there are no cases in {}",
            arguments.cases.join(", ")
        );
        return test(program, &chosen, &arguments);
    }
    for package in choice.all.chunk_by(|a, b| a.package.id == b.package.id) {
        cases::warn_of_unclaimed(package[0])?;
    }
    if let Some(program) = choice.main.filter(|_| !arguments.all) {
        let own = cases::of(program)?;
        if !own.is_empty() {
            return test(program, &own, &arguments);
        }
    }

    let (mut suites, mut untested) = (Vec::new(), Vec::new());
    for &program in &choice.all {
        match cases::of(program) {
            Ok(own) if own.is_empty() => {
                // An example with no cases is a helper, unless it has a problem of its own.
                untested.extend(
                    (program.target.is_bin() || layers::stands_alone(program))
                        .then(|| program.name()),
                );
            }
            own => suites.push((program, own)),
        }
    }
    ensure!(
        !suites.is_empty(),
        cases::none(choice.main.unwrap_or(choice.all[0]))
    );
    test_each(suites, &untested, &arguments)
}

/// One program's failure, even to compile, does not stop the others.
fn test_each(
    suites: Vec<(Program, Result<Vec<Fixture>>)>,
    untested: &[String],
    arguments: &Arguments,
) -> Result<()> {
    let (count, mut failed) = (suites.len(), Vec::new());
    for (program, cases) in suites {
        println!("== {}", program.name());
        if let Err(error) = cases.and_then(|cases| test(program, &cases, arguments)) {
            interrupt::check()?;
            terminal::complain(&error);
            failed.push(program.name());
        }
        println!();
    }
    if !untested.is_empty() {
        println!(
            "not run, as they have no fixtures: {}",
            spelling::few(untested)
        );
    }
    ensure!(
        failed.is_empty(),
        "{} of {count} programs failed: {}",
        failed.len(),
        failed.join(", ")
    );
    println!("{count} of {count} programs passed");
    Ok(())
}

fn test(program: Program, fixtures: &[Fixture], arguments: &Arguments) -> Result<()> {
    let referee = Referee::new(program, None)?;
    let solution = Solution::build(program, arguments.build)?;

    // One at a time, so that no case slows another down.
    let mut report = Report::default();
    for fixture in fixtures {
        let (case, outcome) = verdict::judge_fixture(&referee, &solution, fixture)?;
        print!(
            "{}",
            report::describe(&fixture.name, &case, &outcome, arguments.verbose)?
        );
        report.add(&outcome);
    }
    let limits = referee.limits();
    let (time, memory) = (limits.time.as_millis(), limits.memory / MEGABYTE);
    println!("{report} (limits: {time} ms, {memory} MB)");
    report.ensure_passed()
}
