//! Checkers and interactors: how one is called, and whether its verdict can be believed.
//!
//! A script that cannot start exits just as one that rejects an output does. So before a rejection
//! counts, the validator is tried on something that it must accept, or must at least notice.

mod files;
mod protocol;

pub use files::CaseFiles;
pub use protocol::Reply;

use super::score::Score;
use super::{Case, Ruling, Verdict};
use crate::command_line::CommandLine;
use crate::command_line::Placeholder::{self, Answer, Feedback, Input, Output};
use crate::executable::{Build, Executable};
use crate::runner::{self, Limits, Spool};
use crate::settings::Protocol;
use crate::workspace::Program;
use anyhow::{Context, Result};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::Duration;

/// A program that fails to start has done so by then.
const START_TIME: Duration = Duration::from_secs(3);

pub struct Validator {
    role: &'static str,
    line: CommandLine,
    executable: Executable,
    /// Until it is known, testlib's is tried.
    protocol: OnceLock<Protocol>,
    pub limits: Limits,
}

impl Validator {
    pub fn new(
        role: &'static str,
        line: &str,
        solution: Program,
        protocol: Option<Protocol>,
        limits: Limits,
    ) -> Result<Self> {
        let offered: &[_] = match protocol {
            Some(Protocol::CargoCompete) => &[],
            _ => &[Input, Output, Answer, Feedback],
        };
        let failure = || format!("cannot prepare the {role}");
        let line = CommandLine::parse(line, offered).with_context(failure)?;
        let folder = Some(solution.package_folder());
        let protocol = protocol.or(line.places(Feedback).then_some(Protocol::Kattis));
        Ok(Self {
            role,
            executable: Executable::helper(&line, folder, solution, Build::RELEASE)
                .with_context(failure)?,
            line,
            protocol: protocol.map_or_else(OnceLock::new, OnceLock::from),
            limits,
        })
    }

    pub fn protocol(&self) -> Protocol {
        *self.protocol.get().unwrap_or(&Protocol::Testlib)
    }

    pub fn command(&self, files: &CaseFiles, protocol: Protocol) -> Result<Command> {
        let mut command = self.executable.command();
        let path = |file| Ok(files.path(file));
        command.args(self.line.arguments(protocol::appended(protocol), path)?);
        command.env("RUST_BACKTRACE", "0");
        if protocol == Protocol::CargoCompete {
            let variables = [("INPUT", Input), ("ACTUAL_OUTPUT", Output)].into_iter();
            let variables =
                variables.chain(files.has_answer.then_some(("EXPECTED_OUTPUT", Answer)));
            command.envs(variables.map(|(name, file)| (name, files.path(file))));
        }
        Ok(command)
    }

    /// Whether `reply`, to a call in the way of `tried`, shows it to be a Kattis validator. From
    /// then on it is called as one.
    pub fn was_misjudged(&self, tried: Protocol, reply: &Reply) -> bool {
        tried == Protocol::Testlib
            && reply.is_from_kattis()
            && *self.protocol.get_or_init(|| Protocol::Kattis) == Protocol::Kattis
    }

    /// What `reply` says, taken at its word.
    pub fn ruling(&self, reply: &Reply, files: &CaseFiles) -> Ruling {
        let mut ruling = reply.ruling(self.protocol(), self.role, files);
        if matches!(ruling.verdict, Verdict::JudgeError(_)) {
            if !files.has_answer && self.receives(Answer) {
                let role = self.role;
                ruling.note(format!(
                    "the case has no answer, so the {role} was given an empty one"
                ));
            }
            if self.protocol.get().is_none() && !self.executable.is_built() {
                ruling.note("if this is a Kattis validator, set `protocol = \"kattis\"`");
            }
        }
        ruling
    }

    /// A checker's ruling on `output`. `solved` is a case whose answer the checker has to accept.
    pub fn check(
        &self,
        files: &CaseFiles,
        output: &Spool,
        solved: impl FnOnce() -> Result<Option<Case>>,
    ) -> Result<Ruling> {
        let reply = self.ask(files, output)?;
        let mut ruling = self.ruling(&reply, files);
        match &ruling.verdict {
            Verdict::Accepted => return self.unless_low_score(ruling, &reply, solved),
            // A score of zero shows that the scorer ran.
            Verdict::Wrong(_) if ruling.score.is_none() => {}
            _ => return Ok(ruling),
        }
        let own_answer = self.ask_about_answer(solved()?)?;
        if let Some((_, Verdict::Wrong(reason))) = &own_answer {
            return Ok(Verdict::JudgeError(format!(
                "the checker also rejects a case's own answer, so it cannot judge the output; \
                 correct the checker or that answer\ngiven the answer, {reason}"
            ))
            .into());
        }
        if !matches!(own_answer, Some((_, Verdict::Accepted))) {
            ruling = self.unless_it_ignores(Output, ruling, &reply, files)?;
        }
        let is_wrong = matches!(ruling.verdict, Verdict::Wrong(_));
        if is_wrong && !files.has_answer && self.receives(Answer) {
            ruling.note("the case has no answer, so the checker was given an empty one");
        }
        Ok(ruling)
    }

    /// An olympiad's checker always exits with status 0, and prints the share of the points.
    fn unless_low_score(
        &self,
        mut ruling: Ruling,
        reply: &Reply,
        solved: impl FnOnce() -> Result<Option<Case>>,
    ) -> Result<Ruling> {
        let number = |reply: &Reply| {
            let first = reply.output.lines().next().and_then(Score::parse);
            (first.or_else(|| Score::find(&reply.output, &reply.errors))).map(Score::value)
        };
        let is_low = |share: &f64| (0.0..1.0).contains(share) && self.protocol.get().is_none();
        let Some(share) = number(reply).filter(is_low) else {
            return Ok(ruling);
        };
        let full = self.ask_about_answer(solved()?)?;
        let full = full.and_then(|(reply, _)| number(&reply));
        if let Some(full) = full.filter(|full| [1.0, 100.0].contains(full)) {
            let words = reply.words();
            let reason = format!("the checker gave {share} points, and the answer {full}\n{words}");
            ruling = match share > 0.0 {
                true => Verdict::Partial(reason).into(),
                false => Verdict::Wrong(reason).into(),
            };
        }
        ruling.note("if the checker prints a score, set `protocol = \"score\"`");
        Ok(ruling)
    }

    /// Keeps a rejection, unless the validator makes the same complaint when `file` is missing.
    pub fn unless_it_ignores(
        &self,
        file: Placeholder,
        rejection: Ruling,
        reply: &Reply,
        files: &CaseFiles,
    ) -> Result<Ruling> {
        if reply.errors.is_empty() || reply.is_from_kattis() || !self.receives(file) {
            return Ok(rejection);
        }
        std::fs::remove_file(files.path(file))?;
        let limits = Limits {
            time: START_TIME,
            ..self.limits
        };
        let blind = self.run(files, self.protocol(), Stdio::null(), limits)?;
        if (blind.status(), &blind.errors, &blind.output)
            != (reply.status(), &reply.errors, &reply.output)
        {
            return Ok(rejection);
        }
        let (role, words) = (self.role, reply.words());
        let reason = format!("the {role} fails before it reads the case\n{words}");
        Ok(Verdict::JudgeError(reason).into())
    }

    fn receives(&self, file: Placeholder) -> bool {
        match self.protocol() {
            Protocol::CargoCompete => file != Answer,
            _ if self.line.has_placeholders() => self.line.places(file),
            protocol => protocol::appended(protocol).contains(&file),
        }
    }

    fn ask_about_answer(&self, case: Option<Case>) -> Result<Option<(Reply, Verdict)>> {
        let Some((case, answer)) = case.as_ref().and_then(|it| Some((it, it.answer.as_ref()?)))
        else {
            return Ok(None);
        };
        let files = CaseFiles::new(case)?;
        let reply = self.ask(&files, answer)?;
        let verdict = self.ruling(&reply, &files).verdict;
        Ok(Some((reply, verdict)))
    }

    fn ask(&self, files: &CaseFiles, output: &Spool) -> Result<Reply> {
        files.set(Output, Some(output))?;
        let protocol = self.protocol();
        let reply = self.run(files, protocol, output.stdio()?, self.limits)?;
        match self.was_misjudged(protocol, &reply) {
            true => self.ask(files, output),
            false => Ok(reply),
        }
    }

    fn run(
        &self,
        files: &CaseFiles,
        protocol: Protocol,
        input: Stdio,
        limits: Limits,
    ) -> Result<Reply> {
        let command = self.command(files, protocol)?;
        let run = runner::run(command, input, runner::Output::Standard, limits);
        let run = run.with_context(|| format!("the {} did not start", self.role))?;
        Reply::of(&run, files)
    }
}
