//! Lets a solution and an interactor talk, and can write down what they say.

use super::validator::{CaseFiles, Reply, Validator};
use super::{Outcome, Terms, Verdict};
use crate::command_line::Placeholder;
use crate::runner::{self, Fault, Limits, MEGABYTE, Output, Run, Spool};
use anyhow::Result;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::panic;
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::thread::{self, Scope};
use std::time::Instant;

const SOLUTION: &str = "solution: ";
const INTERACTOR: &str = "   judge: ";

/// Nobody reads a longer transcript, and an endless dialogue must not fill the memory.
const LONGEST: u64 = 64 * MEGABYTE;
/// A transcript of this many bytes has too few exchanges for overhearing them to cost much.
const BRIEF: u64 = 8 << 10;

/// The outcome by the interactor alone.
pub fn hold(
    solution: &dyn Fn() -> Command,
    interactor: &Validator,
    files: &CaseFiles,
    terms: Terms,
) -> Result<Outcome> {
    let (protocol, generous) = (interactor.protocol(), interactor.limits);
    let transcript = Transcript::new()?;
    let (first, second) = thread::scope(|scope| {
        let line = |speaker| match terms.overhear {
            true => transcript.tapped_pipe(scope, speaker),
            false => io::pipe(),
        };
        let (from_solution, to_interactor) = line(SOLUTION)?;
        let (from_interactor, to_solution) = line(INTERACTOR)?;
        let command = interactor.command(files, protocol)?;
        let other = scope.spawn(move || talk(command, from_solution, to_solution, generous));
        let own = talk(solution(), from_interactor, to_interactor, terms.limits);
        anyhow::Ok((
            own?,
            other
                .join()
                .unwrap_or_else(|cause| panic::resume_unwind(cause))?,
        ))
    })?;
    let ((run, solution_end), (other, interactor_end)) = (first, second);
    let reply = Reply::of(&other, files)?;
    if interactor.was_misjudged(protocol, &reply) {
        return hold(solution, interactor, files, terms);
    }

    // Whichever side gives up first usually brings the other down, so the first is the cause.
    let said = interactor.ruling(&reply, files);
    let mut ruling = match (run.fault, &said.verdict) {
        (Some(fault), Verdict::Accepted) => Verdict::Failed(fault).into(),
        (Some(fault), _) if solution_end < interactor_end => Verdict::Failed(fault).into(),
        (_, Verdict::Wrong(_)) if said.score.is_none() => {
            interactor.unless_it_ignores(Placeholder::Input, said, &reply, files)?
        }
        _ => said,
    };
    if let Verdict::Failed(Fault::Time(_)) = ruling.verdict {
        ruling.note(
            "if both sides are waiting, flush after each line and read no further than the reply",
        );
    }
    Ok(Outcome {
        dialogue: terms.overhear.then(|| transcript.finish()),
        ..Outcome::new(run, ruling)
    })
}

/// Whether overhearing may have changed the verdict, or a time that will be reported as fine.
pub fn was_slowed(outcome: &Outcome) -> Result<bool> {
    let size = outcome.dialogue.as_ref().map_or(Ok(0), Spool::size)?;
    Ok(size > BRIEF
        && matches!(
            outcome.verdict(),
            Verdict::Accepted | Verdict::Failed(Fault::Time(_))
        ))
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
    let run = runner::run(command, input, Output::Pipe(output), limits)?;
    let end = Instant::now();
    drop(writer);
    io::copy(&mut reader, &mut io::sink())?;
    Ok((run, end))
}

struct Transcript {
    text: Spool,
    /// Who is in the middle of a line.
    speaker: Mutex<Option<&'static str>>,
}

impl Transcript {
    fn new() -> Result<Self> {
        Ok(Self {
            text: Spool::new()?,
            speaker: Mutex::default(),
        })
    }

    /// A pipe whose contents are written down before they are passed on.
    fn tapped_pipe<'a>(
        &'a self,
        scope: &'a Scope<'a, '_>,
        speaker: &'static str,
    ) -> io::Result<(PipeReader, PipeWriter)> {
        let ((mut heard, entrance), (exit, mut passed)) = (io::pipe()?, io::pipe()?);
        scope.spawn(move || -> Result<()> {
            let mut buffer = vec![0; 64 << 10];
            while let length @ 1.. = heard.read(&mut buffer)? {
                self.note(speaker, &buffer[..length])?;
                passed.write_all(&buffer[..length])?;
            }
            Ok(())
        });
        Ok((exit, entrance))
    }

    fn note(&self, speaker: &'static str, words: &[u8]) -> Result<()> {
        let mut current = self.speaker.lock().unwrap_or_else(PoisonError::into_inner);
        if self.text.size()? > LONGEST {
            return Ok(());
        }
        let mut text = Vec::new();
        for line in words.split_inclusive(|&byte| byte == b'\n') {
            if *current != Some(speaker) {
                text.extend(current.map(|_| b'\n'));
                text.extend(speaker.bytes());
            }
            text.extend(line);
            *current = (!line.ends_with(b"\n")).then_some(speaker);
        }
        Ok(self.text.file().write_all(&text)?)
    }

    fn finish(self) -> Spool {
        self.text
    }
}
