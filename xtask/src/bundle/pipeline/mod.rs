//! Runs the stages in order, from a program to a checked file.
//!
//! It goes back only when the check fails, and no further than it must. [`finish`] prints again with
//! a lint allowed, [`repair`] shakes or loads again, and this file tries another edition.

mod finish;
mod refusal;
mod repair;

use super::check::{Compiled, HeadStart};
use super::judge::{self, Choice, Setup};
use super::load;
use super::record::{self, Configuration, Graph, Instance};
use super::syntax::Edition;
use crate::workspace::Program;
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::Path;

#[derive(clap::Args)]
pub struct Options {
    /// Only check the file against Cargo's build: do not optimise it or run the fixtures
    #[arg(long)]
    pub quick: bool,
    /// Compact the dependencies; the package's own code stays as written
    #[arg(long)]
    pub minify: bool,
}

pub struct Request<'a> {
    pub program: Program<'a>,
    pub choice: &'a Choice,
    pub options: &'a Options,
    pub scratch: &'a Path,
}

pub struct Bundle {
    pub text: String,
    pub edition: Edition,
    /// Those in which it was compared with Cargo's build.
    pub configurations: Vec<Configuration>,
    /// By the judge's kind of compiler, unless that was not needed.
    pub compiled: Option<Compiled>,
    /// What the user should know about how it was made.
    pub remarks: Vec<String>,
}

impl Bundle {
    pub fn report(&self, choice: &Choice) -> String {
        let mut report = format!("edition {}: checked against Cargo's build", self.edition);
        let others = self.configurations.iter().skip(1).map(ToString::to_string);
        if let others @ [_, ..] = &others.collect::<Vec<_>>()[..] {
            report += &format!(", also with {}", others.join("; "));
        }
        for remark in choice.remark.iter().chain(&self.remarks) {
            report += &format!("\n{remark}");
        }
        report
    }
}

pub fn run(request: &Request) -> Result<Bundle> {
    let Request {
        program, scratch, ..
    } = *request;
    let memo = scratch.join(format!("last/{}.json", program.name()));
    let head_start = HeadStart::new(memo, program.target.src_path.as_ref(), scratch);
    let bundle = in_some_edition(request, &head_start);
    let finished = head_start.finish();
    bundle.and_then(|bundle| finished.map(|()| bundle))
}

fn in_some_edition(request: &Request, head_start: &HeadStart) -> Result<Bundle> {
    let Choice {
        judge,
        editions,
        spare_editions,
        ..
    } = request.choice;
    let target = judge.and_then(judge::target);
    let graph = record::record(request.program, target, request.scratch)
        .map_err(|error| judge::explain_target(error, *judge, target, editions[0]))?;
    let pipeline = Pipeline {
        instances: graph.instances(),
        cfg_sets: graph.cfg_sets(),
        request,
        graph: &graph,
        head_start,
        target,
        options: load::Options::new(request.program, *judge)?,
        setup: Setup::new(*judge, target, &graph, request.scratch)?,
    };
    let refusal = match pipeline.in_edition(editions[0])? {
        Ok(bundle) => return Ok(bundle),
        Err(refusal) => refusal,
    };
    // Another edition helps only if it is nearer to that of some crate.
    let distance = |own: Edition, edition: Edition| (own as u8).abs_diff(edition as u8);
    let mut others = editions[1..]
        .iter()
        .chain(spare_editions)
        .filter(|&&other| {
            let mut own = graph
                .units
                .iter()
                .filter(|unit| unit.record.procedural.is_none())
                .map(|unit| unit.edition());
            own.any(|own| distance(own, other) < distance(own, editions[0]))
        });
    match others.find_map(|&other| pipeline.in_edition(other).ok()?.ok()) {
        Some(mut bundle) if editions.contains(&bundle.edition) => {
            let (edition, cause) = (bundle.edition, refusal.message);
            bundle
                .remarks
                .insert(0, format!("submit it in edition {edition}, as {cause}"));
            Ok(bundle)
        }
        passing => Err(refusal.with_advice(passing.map(|bundle| bundle.edition))),
    }
}

struct Pipeline<'a> {
    request: &'a Request<'a>,
    graph: &'a Graph,
    head_start: &'a HeadStart,
    instances: Vec<Instance>,
    /// The `cfg` options of each of the graph's builds.
    cfg_sets: Vec<BTreeSet<String>>,
    options: load::Options,
    /// The judge's, if it is not this machine's and can be built for.
    target: Option<&'static str>,
    setup: Setup<'a>,
}
