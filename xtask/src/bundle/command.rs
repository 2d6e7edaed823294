//! The `bundle` command: its arguments, the run on the cases, and the delivery of the file.

use super::judge::Choice;
use super::output::Output;
use super::pipeline::{Options, Request};
use super::syntax::Edition;
use super::{clipboard, judge, parallel, pipeline};
use crate::judges::Judge;
use crate::preferences::{Call, Preferences};
use crate::problem::{self, Problem, helper, layers};
use crate::selection::Selection;
use crate::terminal::{self, Wait};
use crate::verdict::report::{self, Report};
use crate::verdict::{NoInteractor, Referee, Solution, Verdict};
use crate::workspace::{Program, Workspace};
use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Bundle every program of the package or the contest, except helpers such as generators
    #[arg(long, conflicts_with_all = ["output", "copy", "submit"])]
    all: bool,
    /// The one program that this process bundles for `--all`
    #[arg(long, hide = true)]
    only: Option<String>,
    /// The edition that the judge compiles the file in [default: the judge's nearest to the
    /// package's own]
    #[arg(long, value_name = "YEAR", value_parser = editions())]
    edition: Option<Edition>,
    /// Where to write the file, or - for standard output [default: `target/bundle/PROGRAM.rs`]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// The judge to make the file for, such as atcoder or codeforces, or none [default: the judge
    /// of the problem's url]
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    /// Also put the file on the clipboard
    #[arg(long)]
    copy: bool,
    /// Once the file has passed its cases, give it to the `submit` command of the workspace's
    /// settings
    #[arg(long)]
    submit: bool,
}

fn editions() -> impl TypedValueParser<Value = Edition> {
    let years = judge::EDITIONS.map(|edition| &*edition.to_string().leak());
    PossibleValuesParser::new(years).try_map(|year| year.parse::<Edition>())
}

pub fn run(workspace: &Workspace, arguments: Arguments) -> Result<()> {
    let choice = arguments.selection.choice(workspace)?;
    let mut programs = choice.all.iter().copied();
    let program = match &arguments.only {
        Some(name) => (programs.find(|program| program.name() == *name))
            .with_context(|| format!("there is no program `{name}`"))?,
        None if arguments.all => return bundle_each(&helper::solutions_among(&choice.all)),
        None => choice.single()?,
    };
    bundle(program, &arguments)
}

/// Each gets a process of its own, since the bundler frees its memory only by exiting.
fn bundle_each(programs: &[Program]) -> Result<()> {
    ensure!(!programs.is_empty(), "there are only helpers to bundle");
    let mut failed = Vec::new();
    for name in programs.iter().map(Program::name) {
        eprintln!("== {name}");
        let mut command = Command::new(env::current_exe()?);
        command.args(["bundle", &format!("--only={name}")]);
        let status = command.args(env::args_os().skip(2)).status()?;
        failed.extend((!status.success()).then_some(name));
        eprintln!();
    }
    let all = programs.len();
    if !failed.is_empty() {
        let (count, names) = (failed.len(), failed.join(", "));
        bail!("{count} of {all} programs could not be bundled: {names}");
    }
    eprintln!("{all} of {all} programs were bundled");
    Ok(())
}

fn bundle(program: Program, arguments: &Arguments) -> Result<()> {
    let scratch = program.workspace.target_folder().join("bundler");
    let output = Output::prepare(arguments.output.as_deref(), program, scratch.as_ref())?;
    let submission = arguments.submit.then(|| submission(program, &output));
    let submission = submission.transpose()?;
    let choice = Choice::new(
        arguments.judge.as_deref(),
        arguments.edition,
        problem::settings(program)?.url.as_deref(),
        program.target.edition.as_str().parse()?,
    )?;

    std::fs::create_dir_all(&scratch).with_context(|| format!("cannot write to {scratch}"))?;
    let options = &arguments.options;
    let request = Request {
        program,
        choice: &choice,
        options,
        scratch: scratch.as_std_path(),
    };
    let wait = Wait::start(format!("bundling {}", program.name()));
    let bundle =
        parallel::with_room(|| pipeline::run(&request)).map_err(judge::blame_old_toolchain)?;
    drop(wait);

    eprintln!("{}", bundle.report());
    let run = |executable: PathBuf| run_cases(program, &executable, choice.judge, options);
    let report = bundle.executable().map(run).transpose();
    let report = report.context("no bundle was written")?;
    output.write(&bundle.text)?;
    eprintln!("wrote {output}: {} bytes", bundle.text.len());
    if arguments.copy {
        eprintln!("{}", clipboard::copy(&bundle.text)?);
    }
    let Some(submission) = submission else {
        return Ok(());
    };
    let skips_cases = options.quick && !options.unchecked;
    ensure!(
        skips_cases || report.is_some_and(|report| report.has_judged()),
        "the file was not submitted, as no case has shown that its output is right; {}",
        way_past("submit", options)
    );
    submission.run()
}

/// How to `act` without the verdict of the cases, or why that cannot be done.
fn way_past(act: &str, options: &Options) -> String {
    match options.unchecked {
        true => "with --unchecked the cases have to pass, as nothing else tests the file".into(),
        false => format!("to {act} without running the cases, pass --quick"),
    }
}

/// Made before the bundle is, so that a mistake in the settings costs no time.
fn submission(program: Program, output: &Output) -> Result<Call> {
    let workspace = program.workspace;
    let Output::File(file) = output else {
        bail!("--submit needs a file, so it cannot be used with `--output -`");
    };
    let hook = Preferences::of(workspace)?.submit()?.with_context(|| {
        format!(
            "--submit runs a command of your own, and none is set; add a line such as \
             `submit = \"oj submit {{url}} {{file}}\"` to {} in {}",
            Preferences::table(workspace),
            workspace.manifest_path()
        )
    })?;
    hook.call(workspace, &problem::settings(program)?, file)
}

/// Runs the compiled bundle on the program's cases, and shows those that fail.
fn run_cases(
    program: Program,
    executable: &Path,
    judge: Option<&'static Judge>,
    options: &Options,
) -> Result<Report> {
    // Only in a package that is one problem is a second binary surely a second solution.
    let problem = match program.target.is_bin() && layers::package(program)?.is_some() {
        true => Problem::of(program)?,
        false => Problem::own(program)?,
    };
    if problem.cases.is_empty() {
        eprintln!("the file was not run, as `{}` has no cases", program.name());
        return Ok(Report::default());
    }
    let way_past = way_past("bundle", options);
    eprint!("{}", problem.loan_in_words());
    let referee = Referee::new(&problem, judge)?;
    let solution = Solution::at(&referee, executable);
    let (mut report, mut has_differed) = (Report::default(), false);
    for fixture in &problem.cases {
        let wait = Wait::start(format!("running case {}", fixture.name));
        let judged = solution.judge_fixture(&referee, fixture);
        drop(wait);
        let (case, outcome) = judged.map_err(|error| match error.is::<NoInteractor>() {
            true => anyhow!("{error:#}; {way_past}"),
            false => error,
        })?;
        if outcome.failed() {
            let text = report::describe(&fixture.name, &case, &outcome, false)?;
            anstream::eprint!("{text}");
        }
        has_differed |= matches!(outcome.verdict(), Verdict::Wrong(_)) && referee.compares();
        report.merge(Report::of(&outcome));
    }
    anstream::eprintln!("{}{report}", report.comment());
    if has_differed && problem.lender.is_some() {
        let name = program.name();
        eprintln!("if {name} solves another problem, give it a case or a `url` of its own");
    } else if has_differed {
        let (xtask, name) = (terminal::invocation(), program.name());
        eprintln!(
            "to look for an overflow too, run `{xtask} test {name}`\n\
             if the problem has many right answers, run `{xtask} add checker {name}`\n\
             if it is interactive, run `{xtask} add interactor {name}`"
        );
    }
    (report.ensure_passed()).map_err(|error| anyhow!("{error}; {way_past}"))?;
    Ok(report)
}
