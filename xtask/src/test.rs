//! `cargo xtask test`: runs a solution on its fixtures.

use crate::executable::Executable;
use crate::fixtures::{self, Fixture};
use crate::runner::MEGABYTE;
use crate::verdict::Referee;
use crate::verdict::report::{self, Report};
use crate::workspace::{Selection, Workspace, nearest_first};
use anstream::{print, println};
use anyhow::{Result, anyhow, ensure};
use cargo_metadata::camino::Utf8Path;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// A fixture's name, or the path of any `.in` file [default: every fixture]
    #[arg(value_name = "CASE")]
    cases: Vec<String>,
}

pub fn run(workspace: &Workspace, arguments: Arguments) -> Result<()> {
    let program = arguments.selection.program(workspace)?;
    let fixtures = choose(&program.fixture_folder(), &arguments.cases)?;
    let referee = Referee::new(program)?;
    let solution = Executable::build(program)?;

    // One at a time, so that no case slows another down.
    let mut report = Report::default();
    for fixture in &fixtures {
        let outcome = referee.run_fixture(&solution, fixture)?;
        print!("{}", report::describe(fixture.name(), &outcome));
        report.add(fixture.name(), outcome);
    }
    let (time, memory) = (
        referee.limits.time.as_millis(),
        referee.limits.memory / MEGABYTE,
    );
    println!("{report} (limits: {time} ms, {memory} MB)");
    report.ensure_passed()
}

fn choose(folder: &Utf8Path, cases: &[String]) -> Result<Vec<Fixture>> {
    let all = fixtures::list(folder)?;
    let ensure_some = || {
        ensure!(
            !all.is_empty(),
            "no fixtures in {folder}; save a case there as 1.in and 1.out"
        );
        Ok(())
    };
    if cases.is_empty() {
        return ensure_some().map(|()| all.clone());
    }
    let find = |case: &String| {
        if let Some(fixture) = Fixture::at(case.as_ref()).filter(|fixture| fixture.input.exists()) {
            return Ok(fixture);
        }
        ensure_some()?;
        let name = case.strip_suffix(".in").unwrap_or(case);
        all.iter()
            .find(|fixture| fixture.name() == name)
            .cloned()
            .ok_or_else(|| {
                let known = nearest_first(name, all.iter().map(Fixture::name));
                anyhow!("there is no case `{case}`; the cases are: {known}")
            })
    };
    cases.iter().map(find).collect()
}
