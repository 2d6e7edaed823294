//! Checkers and interactors, called as testlib's are: `program input output answer`.

use super::{Case, Referee, Verdict};
use crate::executable::Executable;
use crate::runner::{self, Fault, Limits, Run, Spool};
use anyhow::{Context, Result, bail};
use std::io::{self, PipeReader, PipeWriter};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{fs, panic, thread};
use tempfile::TempDir;

pub fn check(
    referee: &Referee,
    checker: &Executable,
    case: &Case,
    output: &Spool,
) -> Result<Verdict> {
    Files::new(case, Some(output))?.check(referee, checker)
}

/// Lets the solution and the interactor talk. A checker then reads what the interactor wrote.
pub fn interact(
    referee: &Referee,
    interactor: &Executable,
    solution: &Executable,
    case: &Case,
) -> Result<(Run, Verdict)> {
    let files = Files::new(case, None)?;
    let (from_solution, to_interactor) = io::pipe()?;
    let (from_interactor, to_solution) = io::pipe()?;
    let (solution, interactor) = thread::scope(|scope| {
        let (command, limits) = (files.command(interactor), referee.generous_limits());
        let interactor = scope.spawn(move || talk(command, from_solution, to_solution, limits));
        let solution = talk(
            solution.command(),
            from_interactor,
            to_interactor,
            referee.limits,
        );
        (
            solution,
            interactor
                .join()
                .unwrap_or_else(|cause| panic::resume_unwind(cause)),
        )
    });
    let ((run, solution_end), (interactor, interactor_end)) = (solution?, interactor?);

    // Whichever side gives up first usually brings the other down, so the first is the cause.
    let verdict = match run.fault {
        Some(fault) if solution_end < interactor_end || interactor.fault.is_none() => {
            Verdict::Failed(fault)
        }
        _ => match (verdict("interactor", interactor)?, &referee.checker) {
            (Verdict::Accepted, Some(checker)) => files.check(referee, checker)?,
            (verdict, _) => verdict,
        },
    };
    Ok((run, verdict))
}

/// Runs one side of a conversation, and says when it ended.
///
/// We hold its pipes open, so the other side sees the end of its input only after that moment,
/// and never dies of writing to a closed pipe.
fn talk(
    command: Command,
    mut reader: PipeReader,
    writer: PipeWriter,
    limits: Limits,
) -> Result<(Run, Instant)> {
    let (input, output) = (reader.try_clone()?.into(), writer.try_clone()?.into());
    let run = runner::run(command, input, Some(output), limits)?;
    let end = Instant::now();
    drop(writer);
    io::copy(&mut reader, &mut io::sink())?;
    Ok((run, end))
}

fn verdict(role: &str, run: Run) -> Result<Verdict> {
    let output = run.output.tail(1024)?;
    let message = format!("{output}\n{}", run.errors);
    let message = super::report::excerpt(message.trim().as_bytes());
    match run.fault {
        None => Ok(Verdict::Accepted),
        // Wrong answer, presentation error, trailing output, partial points, unexpected end.
        Some(Fault::Exit(status)) if matches!(status.code(), Some(1 | 2 | 4 | 7 | 8)) => {
            Ok(Verdict::Wrong(format!("rejected by the {role}\n{message}")))
        }
        Some(fault) => bail!("the {role} {fault}\n{message}"),
    }
}

/// The three files, in a temporary folder. One that the case lacks is empty.
struct Files(TempDir);

impl Files {
    fn new(case: &Case, output: Option<&Spool>) -> Result<Self> {
        let files = Self(TempDir::new().context("cannot create a temporary folder")?);
        let spools = [Some(&case.input), output, case.answer.as_ref()];
        for (path, spool) in files.paths().into_iter().zip(spools) {
            let bytes = spool.map(Spool::bytes).transpose()?.unwrap_or_default();
            fs::write(path, bytes).context("cannot write a temporary file")?;
        }
        Ok(files)
    }

    fn paths(&self) -> [PathBuf; 3] {
        ["input", "output", "answer"].map(|name| self.0.path().join(name))
    }

    fn command(&self, executable: &Executable) -> Command {
        let mut command = executable.command();
        command.args(self.paths());
        command
    }

    fn check(&self, referee: &Referee, checker: &Executable) -> Result<Verdict> {
        let run = runner::run(
            self.command(checker),
            Stdio::null(),
            None,
            referee.generous_limits(),
        )?;
        verdict("checker", run)
    }
}
