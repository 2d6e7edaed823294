//! Checkers and interactors: how each protocol calls one, and what its exit status means.

use super::{Case, Verdict, excerpt, panics};
use crate::executable::{Build, Executable};
use crate::runner::{self, Fault, Limits, Output, Run, Spool};
use crate::settings::Protocol;
use crate::workspace::Program;
use anyhow::{Context, Result, bail};
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use tempfile::TempDir;

const KATTIS_ACCEPTS: i32 = 42;
const KATTIS_REJECTS: i32 = 43;

pub struct Validator {
    role: &'static str,
    executable: Executable,
    /// Until it is known, testlib's is tried.
    protocol: OnceLock<Protocol>,
}

impl Validator {
    pub fn new(
        role: &'static str,
        line: &str,
        solution: Program,
        protocol: Option<Protocol>,
    ) -> Result<Self> {
        let folder = solution.package_folder().as_std_path();
        Ok(Self {
            role,
            executable: Executable::parse(line, solution, Some(folder), Build::RELEASE)
                .with_context(|| format!("cannot prepare the {role}"))?,
            protocol: protocol.map_or_else(OnceLock::new, OnceLock::from),
        })
    }

    /// The verdict on `output`, and remarks on it.
    pub fn check(
        &self,
        case: &Case,
        output: &Spool,
        limits: Limits,
    ) -> Result<(Verdict, Vec<String>)> {
        let call = self.call(case)?;
        output.save_as(&call.path("output"))?;
        let run = runner::run(call.command(), output.stdio()?, Output::Standard, limits)?;
        if call.was_misjudged(&run) {
            return self.check(case, output, limits);
        }
        let (verdict, mut notes) = call.verdict(&run)?;
        if case.answer.is_none() && matches!(verdict, Verdict::Wrong(_)) {
            notes.push("the case has no answer, so the checker was given none".into());
        }
        Ok((verdict, notes))
    }

    /// Lays out the files of one call. One that the case lacks is empty.
    pub fn call(&self, case: &Case) -> Result<Call<'_>> {
        let call = Call {
            validator: self,
            protocol: *self.protocol.get().unwrap_or(&Protocol::Testlib),
            has_answer: case.answer.is_some(),
            folder: TempDir::new().context("cannot create a temporary folder")?,
        };
        for (name, text) in [
            ("input", Some(&case.input)),
            ("output", None),
            ("answer", case.answer.as_ref()),
        ] {
            match text {
                Some(text) => text.save_as(&call.path(name))?,
                None => fs::write(call.path(name), "").context("cannot write a temporary file")?,
            }
        }
        Ok(call)
    }
}

pub struct Call<'a> {
    validator: &'a Validator,
    protocol: Protocol,
    has_answer: bool,
    folder: TempDir,
}

impl Call<'_> {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self) -> Command {
        let mut command = self.validator.executable.command();
        command.env("RUST_BACKTRACE", "0");
        let [input, output, answer] = ["input", "output", "answer"].map(|name| self.path(name));
        match self.protocol {
            Protocol::Testlib => command.args([input, output, answer]),
            // The feedback folder's name ends in a separator.
            Protocol::Kattis => command.args([input, answer, self.path("")]),
            Protocol::CargoCompete => command
                .envs([("INPUT", input), ("ACTUAL_OUTPUT", output)])
                .envs(self.has_answer.then_some(("EXPECTED_OUTPUT", answer))),
        };
        command
    }

    /// What an interactor wrote for the checker.
    pub fn record(&self) -> Result<Spool> {
        Spool::copy_of(File::open(self.path("output"))?)
    }

    /// Whether `run` shows it to be a Kattis validator, as which it will be called from now on.
    pub fn was_misjudged(&self, run: &Run) -> bool {
        self.protocol == Protocol::Testlib
            && matches!(exit_code(run), Some(KATTIS_ACCEPTS | KATTIS_REJECTS))
            && *self.validator.protocol.get_or_init(|| Protocol::Kattis) == Protocol::Kattis
    }

    /// The verdict that `run` gives, and remarks on it.
    pub fn verdict(&self, run: &Run) -> Result<(Verdict, Vec<String>)> {
        let role = self.validator.role;
        let feedback = |name| {
            fs::read_to_string(self.path(name))
                .unwrap_or_default()
                .trim()
                .to_owned()
        };
        let errors = run.errors.tail(1 << 20)?;
        let said = [
            run.output.tail(1024)?,
            errors.clone(),
            feedback("judgemessage.txt"),
            feedback("teammessage.txt"),
        ];
        let said = excerpt::of_errors(
            &said
                .join("\n")
                .lines()
                .filter(|line| !line.trim().is_empty())
                .collect::<Vec<_>>()
                .join("\n"),
        );
        let partial = |points: &str| Verdict::Partial(format!("{points} from the {role}\n{said}"));
        let wrong = |how| Verdict::Wrong(format!("{how} the {role}\n{said}"));
        let mut notes = Vec::new();
        let verdict = match (self.protocol, exit_code(run)) {
            // testlib's `_pc` exits with the score, which may be any status.
            (Protocol::Testlib, Some(_)) if errors.starts_with("partially correct") => partial("partial points"),
            (Protocol::Testlib, Some(7)) => partial("partial points"),
            (Protocol::Testlib | Protocol::CargoCompete, Some(0)) => Verdict::Accepted,
            // As on a failed `assert!`. The status depends on whether panics unwind.
            _ if matches!(run.fault, Some(Fault::Exit(_))) && errors.contains(panics::MARK) => wrong("rejected by a panic in"),
            // Wrong answer, presentation error, trailing output, unexpected end.
            (Protocol::Testlib, Some(1 | 2 | 4 | 8))
            | (Protocol::Kattis, Some(KATTIS_REJECTS))
            // A shell keeps the statuses from 126 for a command that could not run, or crashed.
            | (Protocol::CargoCompete, Some(1..126)) => wrong("rejected by"),
            (Protocol::Kattis, Some(KATTIS_ACCEPTS)) => {
                let score = feedback("score.txt");
                notes.extend((!score.is_empty()).then(|| format!("its score is {}", excerpt::printable(score.as_bytes()))));
                match feedback("score_multiplier.txt").parse::<f64>() {
                    Ok(share) if share < 1.0 => partial(&format!("{share} of the points")),
                    _ => Verdict::Accepted,
                }
            }
            _ => {
                let how = run.fault.map_or("ended with status 0, not 42 or 43".into(), |fault| fault.to_string());
                let mut message = format!("the {role} {how}\n{said}");
                if !self.has_answer {
                    message += "the case has no answer, so it was given an empty one\n";
                }
                if self.validator.protocol.get().is_none() && !self.validator.executable.is_built() {
                    message += "if it is a Kattis validator, set `protocol = \"kattis\"`";
                }
                bail!("{}", message.trim_end())
            }
        };
        Ok((verdict, notes))
    }
}

fn exit_code(run: &Run) -> Option<i32> {
    match run.fault {
        None => Some(0),
        Some(Fault::Exit(status)) => status.code(),
        Some(_) => None,
    }
}
