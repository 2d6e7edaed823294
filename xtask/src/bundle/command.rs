//! The `bundle` command: its arguments, the run on the fixtures, and the delivery of the file.

use super::judge::Choice;
use super::output::Output;
use super::pipeline::Request;
use super::syntax::Edition;
use super::{clipboard, judge, parallel, pipeline};
use crate::judges::Judge;
use crate::selection::Selection;
use crate::terminal::Wait;
use crate::verdict;
use crate::workspace::Workspace;
use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// The edition that the file is compiled in [default: the nearest to the package's own that
    /// the judge offers and that passes the check]
    #[arg(long, value_name = "YEAR", value_parser = editions())]
    edition: Option<Edition>,
    /// Where to write it, or - for standard output; by default `target/bundle/<package>.rs`
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: pipeline::Options,
    /// The judge to fit, such as atcoder or codeforces, or none [default: that of the problem's url]
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    /// Also put the file on the clipboard
    #[arg(long)]
    copy: bool,
}

fn editions() -> impl TypedValueParser<Value = Edition> {
    let years = judge::EDITIONS.map(|edition| &*edition.to_string().leak());
    PossibleValuesParser::new(years).try_map(|year| year.parse::<Edition>())
}

pub fn run(workspace: &Workspace, arguments: Arguments) -> Result<()> {
    let program = arguments.selection.program(workspace)?;
    let scratch = workspace.target_folder().join("bundler");
    let output = Output::prepare(arguments.output.as_deref(), program, scratch.as_ref())?;
    let choice = Choice::new(
        arguments.judge.as_deref(),
        arguments.edition,
        crate::problem::settings(program)?.url.as_deref(),
        program.target.edition.as_str().parse()?,
    )?;

    std::fs::create_dir_all(&scratch).with_context(|| format!("cannot write to {scratch}"))?;
    let request = Request {
        program,
        choice: &choice,
        options: &arguments.options,
        scratch: scratch.as_std_path(),
    };
    let wait = Wait::start(format!("bundling {}", program.name()));
    let bundle =
        parallel::with_room(|| pipeline::run(&request)).map_err(judge::blame_old_toolchain)?;
    drop(wait);

    eprintln!("{}", bundle.report(&choice));
    if let Some(compiled) = bundle.compiled.filter(|_| !arguments.options.quick) {
        let stack = choice.judge.and_then(Judge::stack_bytes);
        let report = verdict::run_fixtures(program, &compiled.executable(), stack)?;
        report.print();
        report.ensure_passed().context("no bundle was written")?;
    }
    output.write(&bundle.text)?;
    eprintln!("wrote {output}: {} bytes", bundle.text.len());
    if arguments.copy {
        eprintln!("{}", clipboard::copy(&bundle.text)?);
    }
    Ok(())
}
