//! What a run of a checker or an interactor means, in each protocol.

use super::files::CaseFiles;
use crate::command_line::Placeholder::{self, Answer, Feedback, Input, Output};
use crate::runner::{Fault, Run};
use crate::settings::Protocol;
use crate::verdict::score::Score;
use crate::verdict::{Ruling, Verdict, excerpt, panics};
use anyhow::Result;

const KATTIS_ACCEPTS: i32 = 42;
const KATTIS_REJECTS: i32 = 43;

/// The arguments of a command that has no placeholders.
pub fn appended(protocol: Protocol) -> &'static [Placeholder] {
    match protocol {
        Protocol::Testlib => &[Input, Output, Answer],
        Protocol::Kattis => &[Input, Answer, Feedback],
        Protocol::Score => &[Input, Output],
        Protocol::CargoCompete => &[],
    }
}

/// How one call of a checker or an interactor ended.
pub struct Reply {
    pub fault: Option<Fault>,
    pub output: String,
    pub errors: String,
    /// What it left for people to read in Kattis's feedback folder.
    messages: [String; 2],
}

impl Reply {
    pub fn of(run: &Run, files: &CaseFiles) -> Result<Self> {
        Ok(Self {
            fault: run.fault,
            output: run.output.tail(4 << 10)?,
            errors: run.errors.tail(1 << 20)?,
            messages: ["judgemessage.txt", "teammessage.txt"].map(|name| files.feedback(name)),
        })
    }

    pub fn status(&self) -> Option<i32> {
        match self.fault {
            None => Some(0),
            Some(Fault::Exit(status)) => status.code(),
            Some(_) => None,
        }
    }

    pub fn is_from_kattis(&self) -> bool {
        matches!(self.status(), Some(KATTIS_ACCEPTS | KATTIS_REJECTS))
    }

    /// All that it said, indented and cut to a screen.
    pub fn words(&self) -> String {
        let texts = [&self.output, &self.errors]
            .into_iter()
            .chain(&self.messages);
        let lines = texts.flat_map(|text| text.lines());
        let lines: Vec<_> = lines.filter(|line| !line.trim().is_empty()).collect();
        excerpt::of_errors(&lines.join("\n"))
    }

    /// `role` is "checker" or "interactor".
    pub fn ruling(&self, protocol: Protocol, role: &str, files: &CaseFiles) -> Ruling {
        let words = self.words();
        let rejected = |how| Verdict::Wrong(format!("the {role} {how}\n{words}"));
        let partial = |share| Verdict::Partial(format!("the {role} gave {share}\n{words}"));
        let broken = |how| Verdict::JudgeError(format!("the {role} {how}\n{words}"));
        let score = match protocol {
            Protocol::Score => Score::find(&self.output, &self.errors),
            _ => Score::parse(&files.feedback("score.txt")),
        };
        let verdict = match (protocol, self.status()) {
            // testlib's `_pc` exits with the score, which may be any status.
            (Protocol::Testlib, Some(status))
                if status == 7 || self.errors.starts_with("partially correct") =>
            {
                partial("partial points".to_owned())
            }
            (Protocol::Testlib | Protocol::CargoCompete, Some(0)) => Verdict::Accepted,
            (Protocol::Score, Some(0)) => match score {
                Some(score) if score.value() > 0.0 => Verdict::Accepted,
                Some(_) => rejected("gave no points"),
                None => broken("printed neither `Score = N` nor a number".to_owned()),
            },
            // As on a failed `assert!`. The status depends on whether panics unwind.
            _ if matches!(self.fault, Some(Fault::Exit(_))) && self.errors.contains(panics::MARK) => {
                rejected("rejected the output with a panic")
            }
            // Wrong answer, presentation error, trailing output, unexpected end.
            (Protocol::Testlib | Protocol::Score, Some(1 | 2 | 4 | 8))
            | (Protocol::Kattis, Some(KATTIS_REJECTS))
            // A shell keeps the statuses from 126 for a command that could not run, or crashed.
            | (Protocol::CargoCompete, Some(1..126)) => rejected("rejected the output"),
            (Protocol::Kattis, Some(KATTIS_ACCEPTS)) => {
                match files.feedback("score_multiplier.txt").parse::<f64>() {
                    Ok(share) if share < 1.0 => partial(format!("{share} of the points")),
                    _ => Verdict::Accepted,
                }
            }
            _ => broken(self.fault.map_or_else(
                || "ended with status 0, not 42 or 43".into(),
                |fault| fault.to_string(),
            )),
        };
        let comment = match verdict {
            Verdict::Accepted if !words.is_empty() => format!("the {role} said:\n{words}"),
            _ => String::new(),
        };
        Ruling {
            score: score.filter(|_| self.fault.is_none() || self.is_from_kattis()),
            comment,
            ..verdict.into()
        }
    }
}
