//! Plays rounds of generated input until one fails.

use super::helpers::Helpers;
use super::schedule::{Round, Schedule};
use crate::terminal::Wait;
use crate::verdict::report::Report;
use crate::verdict::{Case, Outcome, Referee, Solution};
use anyhow::{Context, Result};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::{panic, thread};

pub struct Hunt<'a> {
    referee: &'a Referee<'a>,
    solution: &'a Solution<'a>,
    helpers: &'a Helpers<'a>,
    schedule: &'a Schedule,
    report: Mutex<Report>,
    /// Some round's input, and whether any other's has differed from it.
    some_input: OnceLock<Vec<u8>>,
    has_varied: AtomicBool,
}

pub struct Find {
    pub round: Round,
    pub case: Case,
    pub outcome: Outcome,
}

impl<'a> Hunt<'a> {
    pub fn new(
        referee: &'a Referee<'a>,
        solution: &'a Solution<'a>,
        helpers: &'a Helpers<'a>,
        schedule: &'a Schedule,
    ) -> Self {
        Self {
            referee,
            solution,
            helpers,
            schedule,
            report: Mutex::default(),
            some_input: OnceLock::new(),
            has_varied: AtomicBool::new(false),
        }
    }

    /// The tally of the rounds so far.
    pub fn report(&self) -> MutexGuard<'_, Report> {
        self.report.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether two rounds have had different inputs.
    pub fn has_varied(&self) -> bool {
        self.has_varied.load(Relaxed)
    }

    /// Plays rounds on every core. All rounds before a failure finish, so the earliest is found
    /// however the threads are scheduled.
    pub fn first_failure(&self) -> Result<Option<Find>> {
        let rounds = self.schedule.rounds;
        let wait = Wait::start(format!("playing round 1 of {rounds}"));
        let (next, end) = (AtomicU64::new(0), AtomicU64::new(rounds));
        let work = || loop {
            let index = next.fetch_add(1, Relaxed);
            if index >= end.load(Relaxed) {
                return None;
            }
            wait.update(format!("playing round {} of {rounds}", index + 1));
            let round = self.schedule.round(index);
            let played = self.play(round).with_context(|| format!("with {round}"));
            if let Some(result) = played.transpose() {
                end.fetch_min(index, Relaxed);
                return Some((index, result));
            }
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let earliest = thread::scope(|scope| {
            let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
            let stops = workers.into_iter().map(|worker| worker.join());
            (stops.filter_map(|stop| stop.unwrap_or_else(|cause| panic::resume_unwind(cause))))
                .min_by_key(|&(index, _)| index)
        });
        earliest.map(|(_, result)| result).transpose()
    }

    fn play(&self, round: Round) -> Result<Option<Find>> {
        let case = self.helpers.case(round)?;
        if !self.has_varied() {
            let bytes = case.input.bytes()?;
            let differs = *self.some_input.get_or_init(|| bytes.clone()) != bytes;
            self.has_varied.fetch_or(differs, Relaxed);
        }
        let outcome = self.solution.judge(self.referee, &case)?;
        self.report().merge(Report::of(&outcome));
        Ok(outcome.failed().then_some(Find {
            round,
            case,
            outcome,
        }))
    }
}
