//! The generator and the reference, which make the case of each round.

use super::schedule::Round;
use crate::command_line::CommandLine;
use crate::command_line::Placeholder::{self, Input, Output, Seed, Size};
use crate::executable::{Build, Executable};
use crate::fixtures::Fixture;
use crate::problem::Problem;
use crate::problem::helper::Helper;
use crate::runner::{Fault, Limits, Run, Spool};
use crate::terminal::{self, Wait};
use crate::verdict::{Case, NamedFiles, Referee, Stage, Verdict, excerpt, report};
use crate::workspace::Program;
use anyhow::{Context, Result, bail, ensure};
use std::ffi::OsString;
use std::process::Stdio;
use std::time::Duration;

/// A reference is slow, so it is tried on only this many samples, each for at most this long.
const SAMPLES: usize = 10;
const SAMPLE_TIME: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[group(id = "helpers")]
pub struct Arguments {
    /// The command that prints an input; it may place {seed} and {size} [default: the `generate`
    /// example]
    #[arg(long, value_name = "COMMAND")]
    generator: Option<String>,
    /// The command that prints the right answer to an input [default: the `brute` example]
    #[arg(long, value_name = "COMMAND")]
    reference: Option<String>,
    /// Run no reference, for example because the inputs are too large for it
    #[arg(long, conflicts_with = "reference")]
    pub no_reference: bool,
}

pub struct Helpers<'a> {
    referee: &'a Referee<'a>,
    generator: Tool,
    reference: Option<Tool>,
}

impl<'a> Helpers<'a> {
    pub fn new(
        problem: &Problem,
        referee: &'a Referee<'a>,
        arguments: &Arguments,
        build: Build,
    ) -> Result<Self> {
        let program = problem.program;
        let example = |helper: Helper| Some(helper.find(program)?.target.name.clone());
        let generator = (arguments.generator.clone()).or_else(|| example(Helper::Generator));
        let generator = generator.with_context(|| {
            let (xtask, name) = (terminal::invocation(), program.name());
            format!(
                "`{name}` has no generator; run `{xtask} add generator {name}` to start one, \
                 or pass --generator COMMAND"
            )
        })?;
        let is_wanted = !referee.has_interactor() && !arguments.no_reference;
        let brute = example(Helper::Brute).filter(|_| is_wanted);
        let reference = arguments.reference.clone().or(brute);
        let helpers = Self {
            referee,
            // Random numbers are made by overflowing, but a reference that overflows is wrong.
            generator: Tool::new(
                "generator",
                &generator,
                &[Seed, Size, Output],
                program,
                Build::RELEASE,
            )?,
            reference: reference
                .map(|line| Tool::new("reference", &line, &[Input, Output], program, build))
                .transpose()?,
        };
        // The samples of an interactive problem are transcripts.
        let is_interactive = referee.has_interactor() || problem.settings.interactive == Some(true);
        if let Some(reference) = &helpers.reference
            && !is_interactive
            && let Some(mistake) = helpers.try_on_samples(reference, &problem.cases)?
        {
            // A brute force may be right only on small inputs, so the user can insist on it.
            ensure!(
                arguments.reference.is_some(),
                "{mistake}correct the reference, or pass `--reference {}` to use it all the same",
                reference.line.program
            );
            terminal::warn(format!(
                "{mistake}it is used because you named it, but its other answers may be wrong too"
            ));
        }
        Ok(helpers)
    }

    pub fn case(&self, round: Round) -> Result<Case> {
        let limits = self.referee.generous_limits();
        let run = self.generator.generate(round, limits)?;
        let advice = match (round.size, self.generator.line.has_placeholders()) {
            (1, false) => {
                "it was given the seed and then the size; if it takes other arguments, \
                 place them with {seed} and {size}, as in --generator 'gen {size} {seed}'"
            }
            (1, true) => "check that it ends without reading any input",
            _ if round.is_fixed => "try a smaller --size",
            _ => "try a smaller --max-size",
        };
        let input = self.generator.output(run, advice)?;
        let advice = match round.size {
            _ if round.is_fixed => "pass --no-reference to run the solution alone at this size",
            1 => "check that the generator keeps to the size that it is given",
            _ => "try a smaller --max-size",
        };
        let answer = (self.reference.as_ref()).map(|reference| {
            reference.output(reference.solve(self.referee, &input, limits)?, advice)
        });
        Ok(Case {
            answer: answer.transpose()?,
            input,
        })
    }

    /// Describes the reference's first wrong answer. A wrong reference would blame a right solution,
    /// and leave a wrong answer among the cases.
    fn try_on_samples(&self, reference: &Tool, cases: &[Fixture]) -> Result<Option<String>> {
        let _wait = Wait::start("trying the reference on the samples");
        let mut samples = Vec::from_iter(cases);
        samples.sort_by_cached_key(|sample| sample.input.size());
        let limits = Limits {
            time: SAMPLE_TIME,
            ..self.referee.generous_limits()
        };
        for sample in samples
            .into_iter()
            .filter(|it| it.is_solved())
            .take(SAMPLES)
        {
            let (name, case) = (&sample.name, Case::read(sample)?);
            let run = reference.solve(self.referee, &case.input, limits)?;
            // A sample may be too large for it, and then so are the rest.
            if let Some(fault) = run.fault {
                terminal::warn(format!(
                    "the reference {fault} on case {name}, so it was not tried on larger cases"
                ));
                break;
            }
            let special = self.referee.special(sample)?;
            let ruling = (special.as_ref().unwrap_or(self.referee)).check(&case, &run.output)?;
            let reason = report::reason(&ruling);
            match ruling.verdict {
                Verdict::JudgeError(_) => {
                    bail!("case {name} cannot be judged: {}", reason.trim_end())
                }
                verdict if verdict.is_failure() => {
                    return Ok(Some(format!(
                        "the reference {} gives a wrong answer to case {name}: {reason}",
                        reference.source
                    )));
                }
                _ => {}
            }
        }
        Ok(None)
    }
}

/// A generator or a reference.
struct Tool {
    role: &'static str,
    /// Its main source file, or else its command.
    source: String,
    line: CommandLine,
    executable: Executable,
}

impl Tool {
    fn new(
        role: &'static str,
        line: &str,
        offered: &[Placeholder],
        solution: Program,
        build: Build,
    ) -> Result<Self> {
        let failure = || format!("cannot prepare the {role}");
        let command = format!("`{line}`");
        let line = CommandLine::parse(line, offered).with_context(failure)?;
        let file = |program: Program| program.workspace.shown(&program.target.src_path);
        Ok(Self {
            role,
            source: solution.sibling(&line.program).map_or(command, file),
            executable: Executable::helper(&line, None, solution, build).with_context(failure)?,
            line,
        })
    }

    fn generate(&self, round: Round, limits: Limits) -> Result<Run> {
        let stage = self.placed_files().prepare(None)?;
        let value = |placeholder| match placeholder {
            Seed => Ok(round.seed.to_string().into()),
            Size => Ok(round.size.to_string().into()),
            _ => path(&stage, placeholder),
        };
        let mut command = self.executable.command();
        command.args(self.line.arguments(&[Seed, Size], value)?);
        Ok(Stage::run(stage, command, Stdio::null(), limits)?.0)
    }

    /// One of the package's programs may use the problem's files as well as the standard streams.
    fn solve(&self, referee: &Referee, input: &Spool, limits: Limits) -> Result<Run> {
        let mut command = self.executable.command();
        let stage = match self.executable.is_built() && !self.line.has_placeholders() {
            true => referee.named_files().stage(&mut command, input)?,
            false => self.placed_files().prepare(Some(input))?,
        };
        command.args(self.line.arguments(&[], |file| path(&stage, file))?);
        Ok(Stage::run(stage, command, input.stdio()?, limits)?.0)
    }

    fn placed_files(&self) -> NamedFiles<'static> {
        NamedFiles {
            input: self.line.places(Input).then_some("input"),
            output: self.line.places(Output).then_some("output"),
        }
    }

    /// `advice` is for a run that broke a limit.
    fn output(&self, run: Run, advice: &str) -> Result<Spool> {
        let role = self.role;
        match run.fault {
            None => Ok(run.output),
            Some(fault @ Fault::Exit(_)) => {
                let errors = excerpt::of_spooled_errors(&run.errors)?;
                bail!("the {role} {fault}\n{}", errors.trim_end())
            }
            Some(fault) => bail!("the {role} {fault}; {advice}"),
        }
    }
}

/// Where a file of [`Tool::placed_files`] is.
fn path(stage: &Option<Stage>, file: Placeholder) -> Result<OsString> {
    let name = if file == Input { "input" } else { "output" };
    Ok((stage.as_ref().context("no file was placed")?)
        .path(name)
        .into())
}
