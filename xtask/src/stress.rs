//! `cargo xtask stress`: hunts for an input on which a solution and a reference differ.

use crate::executable::Executable;
use crate::fixtures;
use crate::runner::{self, Fault, Spool};
use crate::verdict::{Case, Outcome, Referee, report};
use crate::workspace::{Program, Selection, Workspace};
use anstream::{print, println};
use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use std::hash::{BuildHasher, RandomState};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;
use std::{panic, thread};

/// Sizes climb to their maximum over this many rounds, then start again.
const SWEEP: u64 = 1000;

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
        return Ok(());
    };

    let (seed, size) = hunt.seed_and_size(round);
    let input = case.input.bytes()?;
    let answer = case.answer.as_ref().map(Spool::bytes).transpose()?;
    let name = format!("stress_{seed}");
    let saved = fixtures::save(&program.fixture_folder(), &name, &input, answer.as_deref());
    print!(
        "input, from seed {seed} and size {size}:\n{}",
        report::excerpt(&input)
    );
    print!(
        "{}",
        report::describe(saved.as_ref().map_or(&name, |saved| saved.name()), &outcome)
    );
    let path = saved?.input;
    let path = path.strip_prefix(workspace.root()).unwrap_or(&path);
    bail!("round {} failed; its input is in {path}", round + 1)
}

struct Hunt {
    referee: Referee,
    solution: Executable,
    generator: Executable,
    /// An interactor can judge without one.
    reference: Option<Executable>,
    rounds: u64,
    seed: u64,
    max_size: u64,
}

struct Find {
    round: u64,
    case: Case,
    outcome: Outcome,
}

impl Hunt {
    fn new(program: Program, arguments: &Arguments) -> Result<Self> {
        let prepare = |role: &str, job: &str, line: &Option<String>, example: &str| {
            ensure!(
                line.is_some() || program.sibling(example).is_some(),
                "there is no {role} to {job}; write {}, or pass --{role} CMD",
                program
                    .package
                    .manifest_path
                    .with_file_name(format!("examples/{example}.rs"))
            );
            Executable::parse(line.as_deref().unwrap_or(example), program, None)
                .with_context(|| format!("cannot prepare the {role}"))
        };
        let referee = Referee::new(program)?;
        let needs_reference = !referee.is_interactive() || arguments.reference.is_some();
        Ok(Self {
            generator: prepare(
                "generator",
                "print an input for a seed and a size",
                &arguments.generator,
                "generate",
            )?,
            reference: (needs_reference.then(|| {
                prepare(
                    "reference",
                    "print the right answer",
                    &arguments.reference,
                    "brute",
                )
            }))
            .transpose()?,
            solution: Executable::build(program)?,
            referee,
            rounds: arguments.rounds,
            // Short enough to retype, and to fit a C `int` however many rounds follow.
            seed: arguments
                .seed
                .unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000),
            max_size: arguments.max_size.into(),
        })
    }

    fn seed_and_size(&self, round: u64) -> (u64, u64) {
        let sweep = self.rounds.min(SWEEP);
        let step = round % sweep;
        // With more sizes than rounds, it climbs by a constant factor, so as to miss no small one.
        let size = match self.max_size <= sweep {
            true => 1 + step * self.max_size / sweep,
            false => (step + 1).max(
                (self.max_size as f64)
                    .powf(step as f64 / (sweep - 1).max(1) as f64)
                    .round() as u64,
            ),
        };
        (self.seed.wrapping_add(round), size)
    }

    /// Plays rounds on every core. All rounds before a failure finish, so the earliest is found
    /// however the threads are scheduled.
    fn first_failure(&self) -> Result<Option<Find>> {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} rounds, {eta} left")?;
        let progress = ProgressBar::new(self.rounds).with_style(style);
        let (next, end) = (AtomicU64::new(0), AtomicU64::new(self.rounds));
        let work = || loop {
            let round = next.fetch_add(1, Relaxed);
            if round >= end.load(Relaxed) {
                return None;
            }
            if let Some(result) = self.play(round).transpose() {
                end.fetch_min(round, Relaxed);
                return Some((round, result));
            }
            progress.inc(1);
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let earliest = thread::scope(|scope| {
            let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
            let stops = workers.into_iter().map(|worker| worker.join());
            (stops.filter_map(|stop| stop.unwrap_or_else(|cause| panic::resume_unwind(cause))))
                .min_by_key(|&(round, _)| round)
        });
        progress.finish_and_clear();
        let Some((round, result)) = earliest else {
            return Ok(None);
        };
        let (seed, size) = self.seed_and_size(round);
        result
            .map(Some)
            .with_context(|| format!("with seed {seed} and size {size}"))
    }

    fn play(&self, round: u64) -> Result<Option<Find>> {
        let (seed, size) = self.seed_and_size(round);
        let mut generator = self.generator.command();
        generator.args([seed.to_string(), size.to_string()]);
        let input = self.output_of("generator", generator, Stdio::null())?;
        let answer = (self.reference.as_ref())
            .map(|reference| self.output_of("reference", reference.command(), input.stdio()?))
            .transpose()?;
        let case = Case { input, answer };
        let outcome = self.referee.run(&self.solution, &case)?;
        Ok(outcome.failed().then_some(Find {
            round,
            case,
            outcome,
        }))
    }

    fn output_of(&self, role: &str, command: Command, input: Stdio) -> Result<Spool> {
        let run = runner::run(command, input, None, self.referee.generous_limits())?;
        match run.fault {
            None => Ok(run.output),
            Some(fault @ Fault::Exit(_)) => {
                bail!(
                    "the {role} {fault}\n{}",
                    report::last_lines(&run.errors).trim_end()
                )
            }
            Some(fault) => bail!("the {role} {fault}; keep inputs smaller with --max-size"),
        }
    }
}
