//! Judges one program on its cases, and prints each verdict in the order of the cases.

use super::{Arguments, Format};
use crate::fixtures::Fixture;
use crate::problem::Problem;
use crate::runner::MEGABYTE;
use crate::terminal::{self, Wait};
use crate::verdict::report::{self, Report};
use crate::verdict::{Outcome, Referee, Score, Solution};
use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

pub fn judge(problem: &Problem, cases: &[Fixture], arguments: &Arguments) -> Result<Report> {
    let format = arguments.message_format;
    format.tell(&problem.loan_in_words());
    let referee = Referee::new(problem, problem.settings.judge())?;
    let solution = Solution::build(&referee, arguments.build)?;

    // Only text is handed on, as the outcomes of waiting cases would keep too many files open.
    let judge_one = |fixture: &Fixture| {
        let _wait = Wait::start(format!("running case {}", fixture.name));
        let (case, outcome) = solution.judge_fixture(&referee, fixture)?;
        let text = report::describe(&fixture.name, &case, &outcome, arguments.verbose)?;
        let json = matches!(format, Format::Json).then(|| json(problem, fixture, &outcome));
        Ok((text, json.transpose()?, Report::of(&outcome)))
    };
    let mut report = Report::default();
    side_by_side(cases, arguments.jobs, judge_one, |(text, json, own)| {
        format.tell(&text);
        if let Some(line) = json {
            terminal::above_status(|| anstream::println!("{line}"));
        }
        report.merge(own);
    })?;
    let limits = referee.limits();
    let (time, memory) = (limits.time.as_millis(), limits.memory / MEGABYTE);
    format.tell(&format!("{report} (limits: {time} ms, {memory} MB)\n"));
    Ok(report)
}

fn json(problem: &Problem, fixture: &Fixture, outcome: &Outcome) -> Result<String> {
    #[derive(Serialize)]
    struct Line<'a> {
        program: String,
        url: Option<&'a str>,
        case: &'a str,
        verdict: &'a str,
        time_ms: u128,
        memory_bytes: u64,
        score: Option<Score>,
        message: &'a str,
    }
    Ok(serde_json::to_string(&Line {
        program: problem.program.name(),
        url: problem.settings.url.as_deref(),
        case: &fixture.name,
        verdict: report::label(outcome.verdict()).0,
        time_ms: outcome.usage.time.as_millis(),
        memory_bytes: outcome.usage.memory,
        score: outcome.ruling.score,
        message: (report::reason(&outcome.ruling) + &outcome.ruling.comment).trim_end(),
    })?)
}

/// Does `work` on `jobs` threads, or on every core if that is 0, and delivers the results in order.
/// The work stops at the first error.
fn side_by_side<T: Sync, R: Send>(
    items: &[T],
    jobs: usize,
    work: impl Fn(&T) -> Result<R> + Sync,
    mut deliver: impl FnMut(R),
) -> Result<()> {
    let jobs = match jobs {
        0 => thread::available_parallelism().map_or(1, usize::from),
        1 => return (items.iter()).try_for_each(|item| work(item).map(&mut deliver)),
        _ => jobs.min(items.len()),
    };
    let (next, work) = (&AtomicUsize::new(0), &work);
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for sender in vec![sender; jobs] {
            scope.spawn(move || {
                loop {
                    let index = next.fetch_add(1, Relaxed);
                    let sent = (items.get(index)).map(|item| sender.send((index, work(item))));
                    if !matches!(sent, Some(Ok(()))) {
                        break;
                    }
                }
            });
        }
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                deliver(result?);
                due += 1;
            }
        }
        Ok(())
    })
}
