//! Runs the stages in order, from a program to a checked file.
//!
//! ```text
//!    draft --> attempt --> no faults: the bundle
//!      ^          |
//!      |        faults
//!      |          |
//!      +------ remedy: allow a lint, add a rewrite, restore a cut; or else take the next plan
//! ```
//!
//! A [`Plan`] is an edition and a level of caution. When no plan is left, the program is refused.

mod attempt;
mod draft;
mod examine;
mod refusal;
mod report;

pub use report::Bundle;

use super::check::HeadStart;
use super::judge::{self, Choice, Replica};
use super::record::{self, Configuration, Graph};
use super::shake::Caution;
use super::syntax::Edition;
use super::{files, load};
use crate::terminal;
use crate::workspace::Program;
use anyhow::{Error, Result, anyhow, ensure};
use draft::Draft;
use refusal::Failures;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::{fmt, fs};

#[derive(clap::Args)]
pub struct Options {
    /// Only check the file against Cargo's build: do not optimise it or run the cases
    #[arg(long)]
    pub quick: bool,
    /// Compact the dependencies; the package's own code stays as written
    #[arg(long)]
    pub minify: bool,
    /// Keep the comments of your own libraries (path and git dependencies)
    #[arg(long, conflicts_with = "minify")]
    pub keep_comments: bool,
    /// Do not compare the file with Cargo's build; only compile it and run the cases
    #[arg(long)]
    pub unchecked: bool,
    /// Show the chain from `main` that keeps a library's item, such as `Grid::new`
    #[arg(long, value_name = "NAME")]
    pub why: Option<String>,
}

impl Options {
    /// Nothing else tests an unchecked file, so `--quick` does not apply to one.
    fn runs_fixtures(&self) -> bool {
        !self.quick || self.unchecked
    }
}

pub struct Request<'a> {
    pub program: Program<'a>,
    pub choice: &'a Choice,
    pub options: &'a Options,
    pub scratch: &'a Path,
}

/// One way to make the file.
#[derive(Clone, Copy, PartialEq)]
struct Plan {
    edition: Edition,
    caution: Caution,
}

/// What stays the same from one attempt to the next.
struct Pipeline<'a> {
    request: &'a Request<'a>,
    graph: &'a Graph,
    head_start: &'a HeadStart,
    options: load::Options,
    /// `None` if the file is for no particular judge.
    replica: Option<Replica<'a>>,
}

/// Stops a search whose graph will not do: a source has been saved since, or the file keeps a
/// library's debug assertions, which have not been built.
#[derive(Debug)]
struct RecordAgain;

impl fmt::Display for RecordAgain {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the program has to be recorded again")
    }
}

pub fn run(request: &Request) -> Result<Bundle> {
    let (program, scratch) = (request.program, request.scratch);
    // The executable has yet to run the fixtures, so the lock lasts as long as the process.
    std::mem::forget(files::enter_scratch(scratch)?);
    let memo = |extension| scratch.join(format!("last/{}.{extension}", program.name()));
    let head_start = HeadStart::new(memo("json"), program.target.src_path.as_ref(), scratch);
    // The libraries' debug assertions are often all cut, and then need no build. It is made at once
    // if the last file kept some, or if the judge's crates may have some that the file does not show.
    let judge = request.choice.judge;
    let has_crates = judge.is_some_and(|judge| !judge.provided_crates().is_empty());
    let expects_debug = has_crates || memo("debug").exists();
    let make = |is_first: bool| {
        let graph = &record(request, is_first && !expects_debug)?;
        let replica = judge.map(|judge| Replica::new(judge, program, graph, scratch));
        let pipeline = Pipeline {
            request,
            graph,
            head_start: &head_start,
            options: load::Options::new(program, judge)?,
            replica: replica.transpose()?,
        };
        let bundle = pipeline.bundle();
        ensure!(!(is_first && graph.is_outdated()), RecordAgain);
        bundle
    };
    let bundle = panic::catch_unwind(AssertUnwindSafe(|| match make(true) {
        Err(error) if error.is::<RecordAgain>() => make(false),
        bundle => bundle,
    }));
    // A later compiler's IR may surprise the code that reads it.
    let bundle = bundle.unwrap_or_else(|cause| match request.options.unchecked {
        true => panic::resume_unwind(cause),
        false => Err(refusal::with_unchecked_hint(anyhow!(
            "the bundler has crashed"
        ))),
    });
    head_start.finish()?;
    let bundle = bundle?;
    match Configuration::mentions_debug_assertions(&bundle.text) {
        true => files::write_whole(&memo("debug"), b"")?,
        false => _ = fs::remove_file(memo("debug")),
    }
    Ok(bundle)
}

fn record(request: &Request, skips_debug: bool) -> Result<Graph> {
    let needs_ir = !request.options.unchecked;
    // An unchecked file has to run the fixtures, so it is made for this machine.
    let judge = request.choice.judge.filter(|_| needs_ir);
    let target = judge.and_then(judge::installed_target);
    let graph = record::record(&record::Request {
        program: request.program,
        target,
        needs_ir,
        skips_debug,
        scratch: request.scratch,
    });
    graph.map_err(|error| match judge.zip(target) {
        _ if refusal::is_about_ir(&error) => refusal::with_unchecked_hint(error),
        Some((judge, target)) => {
            judge::blame_target(error, judge, target, request.choice.editions[0])
        }
        None => error,
    })
}

impl Pipeline<'_> {
    /// Also answers `--why`, which is of most use when the file is refused for its size.
    fn bundle(&self) -> Result<Bundle> {
        let plans = self.plans();
        let mut draft = Draft::new(self, plans[0]);
        let bundle = self.search(&mut draft, &plans[1..]);
        if let Some((name, shaker)) = self.request.options.why.as_ref().zip(draft.shaker())
            && !bundle.as_ref().is_err_and(Error::is::<RecordAgain>)
        {
            let chain = shaker.why(self.graph, name)?;
            terminal::above_status(|| eprintln!("{}", chain.trim_end()));
        }
        bundle
    }

    fn search(&self, draft: &mut Draft, later_plans: &[Plan]) -> Result<Bundle> {
        let mut plans = later_plans.iter().copied();
        let mut failures = Failures::new(self);
        loop {
            match self.attempt(draft, &mut failures) {
                Ok(attempt) if attempt.faults.is_empty() => return self.accept(attempt, &failures),
                Ok(attempt) => {
                    let has_remedy = draft.remedy(&attempt);
                    failures.add(attempt);
                    if has_remedy {
                        continue;
                    }
                }
                Err(error) if error.is::<RecordAgain>() => return Err(error),
                Err(error) => failures.add_error(draft.plan, error)?,
            }
            match plans.find(|&plan| failures.may_be_fixed_by(plan)) {
                Some(plan) => draft.switch_to(plan),
                None => return Err(failures.refusal(None)),
            }
        }
    }

    /// Other editions come before more cautious cuts. They are quicker to compile, and one that
    /// passes shows that the cut is not at fault.
    fn plans(&self) -> Vec<Plan> {
        let choice = self.request.choice;
        let first = choice.editions[0];
        let distance = |own: Edition, edition: Edition| (own as u8).abs_diff(edition as u8);
        let is_nearer_to_a_crate = |&&other: &&Edition| {
            let units = self.graph.units.iter();
            let mut inlined = units.filter(|unit| unit.record.procedural.is_none());
            inlined.any(|unit| distance(unit.edition(), other) < distance(unit.edition(), first))
        };
        // A spare edition is tried only so that a refusal can say whether it passes the check.
        let spare = choice.spare_editions.iter();
        let spare = spare.filter(|_| !self.request.options.unchecked);
        let others = choice.editions[1..].iter().chain(spare);
        let editions = [&first]
            .into_iter()
            .chain(others.filter(is_nearer_to_a_crate));

        let cautions = [Caution::Bold, Caution::ByName, Caution::Everything];
        let cautions = &cautions[usize::from(self.request.options.unchecked)..];
        let boldest = editions.map(|&edition| (edition, cautions[0]));
        let plans = boldest.chain(cautions[1..].iter().map(|&caution| (first, caution)));
        let plans = plans.map(|(edition, caution)| Plan { edition, caution });
        plans.collect()
    }
}
