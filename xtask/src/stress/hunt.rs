//! Plays rounds of generated input until one fails.

use super::Arguments;
use crate::executable::{Build, Executable};
use crate::problem::helper::Helper;
use crate::runner::{Fault, Spool};
use crate::terminal::Wait;
use crate::verdict::{Case, Outcome, Referee, Solution, Stage, excerpt};
use crate::workspace::Program;
use anyhow::{Context, Result, bail};
use std::hash::{BuildHasher, RandomState};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::{panic, thread};

/// Sizes climb to their maximum over this many rounds, then start again.
pub const SWEEP: u64 = 1000;

pub struct Hunt<'a> {
    referee: Referee<'a>,
    solution: Solution<'a>,
    generator: Executable,
    /// A checker or an interactor can judge without one.
    reference: Option<Executable>,
    pub rounds: u64,
    pub seed: u64,
    max_size: u64,
    /// Some round's input, and whether any other's has differed from it.
    some_input: OnceLock<Vec<u8>>,
    has_varied: AtomicBool,
}

pub struct Find {
    pub round: u64,
    pub case: Case,
    pub outcome: Outcome,
}

impl<'a> Hunt<'a> {
    pub fn new(program: Program<'a>, arguments: &Arguments) -> Result<Self> {
        let referee = Referee::new(program, None)?;
        let missing = |role, helper| {
            let name = program.name();
            format!(
                "there is no {role}; `cargo xtask add {helper} {name}` writes one, or pass --{role} CMD"
            )
        };
        let generator = (arguments.generator.clone())
            .or_else(|| Helper::Generator.existing_name(program))
            .with_context(|| missing("generator", "generator"))?;
        let brute = Helper::Brute
            .existing_name(program)
            .filter(|_| !referee.has_interactor());
        let reference = arguments.reference.clone().or(brute);
        if reference.is_none() && referee.compares() {
            bail!(missing("reference", "brute"));
        }
        let prepare = |role, line: &str, build| {
            Executable::parse(line, program, None, build)
                .with_context(|| format!("cannot prepare the {role}"))
        };
        Ok(Self {
            // Random numbers are made by overflowing, but a reference that overflows is wrong.
            generator: prepare("generator", &generator, Build::RELEASE)?,
            reference: reference
                .map(|line| prepare("reference", &line, arguments.build))
                .transpose()?,
            solution: Solution::build(program, arguments.build)?,
            referee,
            some_input: OnceLock::new(),
            has_varied: AtomicBool::new(false),
            rounds: arguments.rounds,
            // Short enough to retype, and to fit a C `int` however many rounds follow.
            seed: arguments
                .seed
                .unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000),
            max_size: arguments.max_size.into(),
        })
    }

    /// Whether two rounds have had different inputs.
    pub fn has_varied(&self) -> bool {
        self.has_varied.load(Relaxed)
    }

    pub fn seed_and_size(&self, round: u64) -> (u64, u64) {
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
    pub fn first_failure(&self) -> Result<Option<Find>> {
        let wait = Wait::start("playing the first round");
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
            wait.update(format!("played {} of {} rounds", round + 1, self.rounds));
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let earliest = thread::scope(|scope| {
            let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
            let stops = workers.into_iter().map(|worker| worker.join());
            (stops.filter_map(|stop| stop.unwrap_or_else(|cause| panic::resume_unwind(cause))))
                .min_by_key(|&(round, _)| round)
        });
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
        let input = self.output_of("generator", None, generator, Stdio::null())?;
        if !self.has_varied() {
            let bytes = input.bytes()?;
            self.has_varied.fetch_or(
                *self.some_input.get_or_init(|| bytes.clone()) != bytes,
                Relaxed,
            );
        }
        let answer = (self.reference.as_ref())
            .map(|reference| self.answer(reference, &input))
            .transpose()?;
        let case = Case { input, answer };
        let outcome = self.solution.judge(&self.referee, &case)?;
        Ok(outcome.failed().then_some(Find {
            round,
            case,
            outcome,
        }))
    }

    /// One of the package's programs may use the problem's files as well as the standard streams.
    fn answer(&self, reference: &Executable, input: &Spool) -> Result<Spool> {
        let mut command = reference.command();
        let stage = match reference.is_built() {
            true => self.referee.named_files().stage(&mut command, input)?,
            false => None,
        };
        self.output_of("reference", stage, command, input.stdio()?)
    }

    fn output_of(
        &self,
        role: &str,
        stage: Option<Stage>,
        command: Command,
        input: Stdio,
    ) -> Result<Spool> {
        let (run, _) = Stage::run(stage, command, input, self.referee.generous_limits())?;
        match run.fault {
            None => Ok(run.output),
            Some(fault @ Fault::Exit(_)) => {
                bail!(
                    "the {role} {fault}\n{}",
                    excerpt::of_spooled_errors(&run.errors)?.trim_end()
                )
            }
            Some(fault) => bail!("the {role} {fault}; keep inputs smaller with --max-size"),
        }
    }
}
