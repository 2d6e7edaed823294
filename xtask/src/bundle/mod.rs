//! `cargo xtask bundle`: writes a program and its dependencies as one file.
//!
//! The stages, in order: [`record`], [`load`], [`shake`], [`guard`], [`link`], [`mod@print`] and
//! [`check`]. [`pipeline`] runs them, and [`syntax`] is what they share.

mod check;
mod clipboard;
mod editions;
mod fit;
mod guard;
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

use crate::workspace::{Selection, Workspace};
use crate::{judges, verdict};
use anyhow::{Context, Result};
use check::Depth;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use output::Output;
use pipeline::Pipeline;
use std::path::PathBuf;
use syntax::Edition;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// The edition that the file is compiled in [default: the package's own]
    #[arg(long, value_name = "YEAR", value_parser = editions())]
    edition: Option<Edition>,
    /// Where to write it, or - for standard output; by default `target/bundle/<package>.rs`
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only type-check the file, and run no fixtures
    #[arg(long)]
    quick: bool,
    /// Compact the dependencies; the package's own code stays as written
    #[arg(long)]
    minify: bool,
    /// Fit a judge's edition, compiler, crates and size limit, such as atcoder or codeforces
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    /// Also put the file on the clipboard
    #[arg(long)]
    copy: bool,
}

fn editions() -> impl TypedValueParser<Value = Edition> {
    PossibleValuesParser::new(["2018", "2021", "2024"]).try_map(|year| year.parse::<Edition>())
}

pub fn run(workspace: &Workspace, arguments: Arguments) -> Result<()> {
    let program = arguments.selection.program(workspace)?;
    let output = Output::prepare(arguments.output.as_deref(), program)?;
    let judge = arguments.judge.as_deref().map(judges::find).transpose()?;
    let own: Edition = program.target.edition.as_str().parse()?;
    let edition = match judge {
        Some(judge) => fit::edition(judge, arguments.edition, own)?,
        None => arguments.edition.unwrap_or(own.max(Edition::Edition2018)),
    };

    let scratch = workspace.target_folder().join("bundler");
    std::fs::create_dir_all(&scratch).with_context(|| format!("cannot write to {scratch}"))?;
    let pipeline = Pipeline {
        edition,
        judge,
        minify: arguments.minify,
        depth: if arguments.quick {
            Depth::TypeCheck
        } else {
            Depth::Executable
        },
        scratch: scratch.into(),
    };
    let bundle = pipeline.run(program)?;

    let action = if arguments.quick {
        "type-checked"
    } else {
        "compiled"
    };
    let mut checked = format!("{action} with rustc -O --edition {edition}");
    if let Some(judge) = judge {
        checked += &format!(
            ", version {}; {} has {}",
            bundle.compiler.version()?,
            judge.title,
            judge.rustc
        );
    }
    eprintln!("{checked}");
    bundle
        .remarks
        .iter()
        .for_each(|remark| eprintln!("{remark}"));
    if !arguments.quick {
        let report = verdict::run_fixtures(program, &bundle.compiled.executable(), None)?;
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
