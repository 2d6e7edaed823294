//! `cargo xtask bundle`: writes a program and its dependencies as one file.
//!
//! The stages, in order: [`record`], [`load`], [`names`], [`shake`], [`link`], [`mod@print`] and
//! [`check`]. [`pipeline`] runs them. They share [`syntax`], [`ir`] and [`mod@editions`], and [`fit`]
//! holds the file to its judge.

mod check;
mod clipboard;
mod diagnostics;
mod editions;
mod files;
mod fit;
mod ids;
mod ir;
mod link;
mod load;
mod names;
mod output;
mod parallel;
mod pipeline;
mod place;
mod print;
mod record;
mod shake;
mod syntax;

pub use record::recorder;

use crate::judges::Judge;
use crate::verdict;
use crate::workspace::{Selection, Workspace};
use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fit::Choice;
use output::Output;
use pipeline::Request;
use std::path::PathBuf;
use syntax::Edition;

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
    /// Only check the file against Cargo's build: do not optimise it or run the fixtures
    #[arg(long)]
    quick: bool,
    /// Compact the dependencies; the package's own code stays as written
    #[arg(long)]
    minify: bool,
    /// The judge to fit, such as atcoder or codeforces, or none [default: that of the problem's url]
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    /// Also put the file on the clipboard
    #[arg(long)]
    copy: bool,
}

fn editions() -> impl TypedValueParser<Value = Edition> {
    let years = fit::EDITIONS.map(|edition| &*edition.to_string().leak());
    PossibleValuesParser::new(years).try_map(|year| year.parse::<Edition>())
}

pub fn run(workspace: &Workspace, arguments: Arguments) -> Result<()> {
    let program = arguments.selection.program(workspace)?;
    let scratch = workspace.target_folder().join("bundler");
    let output = Output::prepare(arguments.output.as_deref(), program, scratch.as_ref())?;
    let choice = Choice::new(
        arguments.judge.as_deref(),
        arguments.edition,
        program.problem()?.url.as_deref(),
        program.target.edition.as_str().parse()?,
    )?;

    std::fs::create_dir_all(&scratch).with_context(|| format!("cannot write to {scratch}"))?;
    let request = Request {
        program,
        choice: &choice,
        minify: arguments.minify,
        is_quick: arguments.quick,
        scratch: scratch.as_std_path(),
    };
    let bundle =
        parallel::with_room(|| pipeline::run(&request)).map_err(fit::blame_old_toolchain)?;

    let (edition, mut checked) = (bundle.edition, "checked against Cargo's build".to_owned());
    let others = bundle
        .configurations
        .iter()
        .skip(1)
        .map(ToString::to_string);
    if let others @ [_, ..] = &others.collect::<Vec<_>>()[..] {
        checked += &format!(", also with {}", others.join("; "));
    }
    eprintln!("edition {edition}: {checked}");
    for remark in choice.remark.iter().chain(&bundle.remarks) {
        eprintln!("{remark}");
    }
    if let Some(compiled) = bundle.compiled.filter(|_| !arguments.quick) {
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
