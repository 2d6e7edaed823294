//! `cargo xtask test`: chooses programs and their cases, and sums up how each program did.

mod cases;

use crate::executable::Build;
use crate::fixtures::{self, Fixture};
use crate::problem::{self, Problem, helper, layers};
use crate::runner::interrupt;
use crate::selection::Selection;
use crate::verdict::report::Report;
use crate::workspace::{Program, Workspace};
use crate::{spelling, terminal};
use anyhow::{Result, ensure};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// A case's name or the end of it, or any file or folder of cases [default: every case]
    #[arg(value_name = "CASE")]
    cases: Vec<String>,
    /// Test every program of the package, not only its default binary
    #[arg(long, conflicts_with = "cases")]
    all: bool,
    #[command(flatten)]
    build: Build,
    /// Run N cases at once, or without N one on each core; they may slow each other down
    #[arg(long, short, value_name = "N", default_value = "1")]
    #[arg(num_args = 0..=1, default_missing_value = "0", hide_default_value = true)]
    #[arg(value_parser = jobs)]
    jobs: usize,
    /// Show each case's whole input, output and standard error, even if it passes
    #[arg(long, short)]
    verbose: bool,
    /// How to print the verdicts
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    message_format: Format,
}

/// The number is optional, so a name that follows the option is taken for it.
fn jobs(word: &str) -> Result<usize, &'static str> {
    word.parse()
        .map_err(|_| "write a number, as in `-j 4`, or put `-j` last to use every core")
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Text for people
    Human,
    /// One JSON object for each case, with the text for people on standard error
    Json,
}

impl Format {
    fn tell(self, text: &str) {
        terminal::above_status(|| match self {
            Self::Human => anstream::print!("{text}"),
            Self::Json => anstream::eprint!("{text}"),
        });
    }
}

pub fn run(workspace: &Workspace, mut arguments: Arguments) -> Result<()> {
    let find_case = |program: Program, word: &str| Problem::of(program)?.find(word).map(drop);
    let case = arguments.selection.surrender_case(workspace, find_case)?;
    arguments.cases.splice(..0, case);
    let choice = arguments.selection.choice(workspace)?;
    if !arguments.cases.is_empty() {
        let problem = Problem::of(choice.single()?)?;
        let chosen = choose(&problem, &arguments.cases)?;
        return cases::judge(&problem, &chosen, &arguments)?.ensure_passed();
    }
    for package in choice.all.chunk_by(|a, b| a.package.id == b.package.id) {
        problem::cases::warn_of_unclaimed(package[0])?;
    }
    if let Some(program) = choice.main.filter(|_| !arguments.all) {
        let problem = Problem::of(program)?;
        if !problem.cases.is_empty() {
            note_other_problems(program, &choice.all);
            return cases::judge(&problem, &problem.cases, &arguments)?.ensure_passed();
        }
    }
    test_each(&choice.all, &arguments)
}

fn note_other_problems(tested: Program, all: &[Program]) {
    let is_other = |&&other: &&Program| other != tested && layers::names_own_problem(other);
    let others: Vec<_> = all.iter().filter(is_other).map(Program::name).collect();
    if !others.is_empty() {
        let others = spelling::few(&others);
        terminal::note(format!(
            "only the default binary is tested; pass --all to test {others} too"
        ));
    }
}

fn choose(problem: &Problem, words: &[String]) -> Result<Vec<Fixture>> {
    // The shell's `data/*` names the answers too.
    let (answers, inputs): (Vec<_>, Vec<_>) =
        (words.iter()).partition(|word| fixtures::is_answer(word.as_str().into()));
    let mut chosen = Vec::new();
    for word in inputs {
        chosen.extend(problem.find(word)?);
    }
    if !answers.is_empty() {
        let answers = spelling::few(&answers);
        terminal::warn(format!(
            "these are answers, so they were not run as inputs: {answers}"
        ));
    }
    ensure!(
        !chosen.is_empty(),
        "there are no cases in {}",
        words.join(", ")
    );
    Ok(chosen)
}

/// The names of programs, by how they did.
#[derive(Default)]
struct Standings {
    passed: Vec<String>,
    failed: Vec<String>,
    /// The programs whose cases ran, but whose output nothing judged.
    unjudged: Vec<String>,
    caseless: Vec<String>,
}

/// One program's failure, even to compile, does not stop the others.
fn test_each(programs: &[Program], arguments: &Arguments) -> Result<()> {
    let solutions = helper::solutions_among(programs);
    let mut standings = Standings::default();
    for &program in programs {
        let is_solution = solutions.contains(&program);
        let problem = match arguments.all && is_solution && program.target.is_bin() {
            true => Problem::of(program),
            false => Problem::own(program),
        };
        if problem.as_ref().is_ok_and(|it| it.cases.is_empty()) {
            // An example in a solution's package is there to help with that solution.
            let is_missed = program.target.is_bin()
                || layers::stands_alone(program)
                || !program.siblings().any(layers::is_whole_package);
            (standings.caseless).extend((is_solution && is_missed).then(|| program.name()));
            continue;
        }
        let format = arguments.message_format;
        format.tell(&format!("== {}\n", program.name()));
        let report = problem.and_then(|problem| cases::judge(&problem, &problem.cases, arguments));
        standings.add(program, report)?;
        format.tell("\n");
    }
    let first = solutions.iter().min_by_key(|program| !program.is_default());
    standings.conclude(*first.unwrap_or(&programs[0]), arguments.message_format)
}

impl Standings {
    fn add(&mut self, program: Program, report: Result<Report>) -> Result<()> {
        let list = match report.and_then(|report| report.ensure_passed().map(|()| report)) {
            Ok(report) if report.has_judged() => &mut self.passed,
            Ok(_) => &mut self.unjudged,
            Err(error) => {
                interrupt::check()?;
                terminal::complain(&error);
                &mut self.failed
            }
        };
        list.push(program.name());
        Ok(())
    }

    /// `first` is the program to give advice on, if none has cases.
    fn conclude(self, first: Program, format: Format) -> Result<()> {
        let (passed, failed) = (self.passed.len(), self.failed.len());
        let run = passed + failed + self.unjudged.len();
        for (names, why) in [
            (&self.caseless, "have no cases"),
            (&self.unjudged, "ran, but have no answer or checker"),
        ] {
            if !names.is_empty() && (run > 0 || names.len() > 1) {
                let names = names.join("\n    ");
                format.tell(&format!(
                    "these programs {why}, so they are not verified:\n    {names}\n"
                ));
            }
        }
        ensure!(run > 0, problem::cases::none(first));
        ensure!(
            failed == 0,
            "{failed} of {run} programs failed: {}",
            self.failed.join(", ")
        );
        let rest = match self.caseless.len() + self.unjudged.len() {
            0 => String::new(),
            1 => ", and 1 was not verified".into(),
            count => format!(", and {count} were not verified"),
        };
        let all = run + self.caseless.len();
        format.tell(&format!("{passed} of {all} programs passed{rest}\n"));
        Ok(())
    }
}
