//! Puts verdicts into words. Print them through `anstream`, which keeps colour for terminals.

use super::{Case, Outcome, Ruling, Score, Verdict, excerpt};
use crate::fixtures::{self, Fixture, Text};
use crate::runner::{Fault, MEGABYTE, Spool, Usage};
use crate::workspace::Workspace;
use anstyle::{AnsiColor, Style};
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::fmt;

/// How many lines of an accepting checker's words are shown, unless all are asked for.
const COMMENT_LINES: usize = 6;

/// A tally of a solution's cases. It displays as a one-line summary.
#[derive(Default)]
pub struct Report {
    counts: BTreeMap<(&'static str, Style), usize>,
    failures: usize,
    /// The failures for which a checker or an interactor is to blame.
    judge_errors: usize,
    has_judged: bool,
    worst: Option<Usage>,
    total: Option<Score>,
    /// The first thing that an accepting checker said.
    comment: String,
}

impl Report {
    pub fn of(outcome: &Outcome) -> Self {
        let verdict = outcome.verdict();
        Self {
            counts: [(label(verdict), 1)].into(),
            failures: outcome.failed().into(),
            judge_errors: matches!(verdict, Verdict::JudgeError(_)).into(),
            has_judged: !matches!(verdict, Verdict::Unchecked),
            worst: Some(outcome.usage),
            total: outcome.ruling.score,
            comment: brief_comment(&outcome.ruling),
        }
    }

    pub fn merge(&mut self, other: Self) {
        for (label, count) in other.counts {
            *self.counts.entry(label).or_default() += count;
        }
        self.failures += other.failures;
        self.judge_errors += other.judge_errors;
        self.has_judged |= other.has_judged;
        self.worst = self.worst.into_iter().chain(other.worst).reduce(Usage::max);
        self.total = self
            .total
            .into_iter()
            .chain(other.total)
            .reduce(|a, b| a + b);
        if self.comment.is_empty() {
            self.comment = other.comment;
        }
    }

    /// Whether any case got more than RAN.
    pub fn has_judged(&self) -> bool {
        self.has_judged
    }

    /// For a command that does not show the cases that pass.
    pub fn comment(&self) -> &str {
        &self.comment
    }

    /// An error unless every case passed.
    pub fn ensure_passed(&self) -> Result<()> {
        let (unjudged, all) = (self.judge_errors, self.counts.values().sum::<usize>());
        match self.failures - unjudged {
            0 => ensure!(
                unjudged == 0,
                "{unjudged} of {all} cases could not be judged"
            ),
            failed => anyhow::bail!("{failed} of {all} cases failed"),
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let counts: Vec<_> = (self.counts.iter())
            .map(|((label, style), count)| format!("{count} {style}{label}{style:#}"))
            .collect();
        formatter.write_str(&counts.join(", "))?;
        if let Some(total) = self.total {
            write!(formatter, "; total score {total}")?;
        }
        if let Some((time, memory)) = self.worst.map(figures) {
            write!(formatter, "; at most {time} and {memory}")?;
        }
        Ok(())
    }
}

/// Says of a failing case that `stress` made it, since its input or its answer may be wrong.
pub fn note_origin(outcome: &mut Outcome, fixture: &Fixture, workspace: &Workspace) {
    if outcome.failed() && fixture.is_from_stress() {
        let texts = [&fixture.input].into_iter().chain(&fixture.answers);
        let paths: Vec<_> = texts.map(|text| workspace.shown(text.path())).collect();
        let makers = match fixture.answers[..] {
            [] => "generator",
            _ => "generator or the reference",
        };
        outcome.ruling.note(format!(
            "`stress` saved this case; if the {makers} was wrong, delete {}",
            paths.join(" and ")
        ));
    }
}

/// Says of a case that nothing judged where its answer goes.
pub fn note_missing_answer(outcome: &mut Outcome, fixture: &Fixture, workspace: &Workspace) {
    let place = match &fixture.input {
        _ if !matches!(outcome.verdict(), Verdict::Unchecked) => return,
        // A pipe, such as the shell's `<(...)`, has no place beside it.
        Text::File(path) if !path.is_file() => return,
        Text::File(path) => format!("as {}", workspace.shown(&fixtures::place_for_answer(path))),
        Text::Within(path, _) => format!("as the case's `out` in {}", workspace.shown(path)),
    };
    (outcome.ruling).note(format!(
        "to have the output judged, save the answer {place}"
    ));
}

/// Why the verdict is not AC, in whole lines.
pub fn reason(ruling: &Ruling) -> String {
    match &ruling.verdict {
        Verdict::Accepted => String::new(),
        Verdict::Unchecked => "the case has no answer to compare with\n".into(),
        Verdict::Wrong(reason) | Verdict::Partial(reason) | Verdict::JudgeError(reason) => {
            reason.clone()
        }
        Verdict::Failed(fault) => format!("the solution {fault}\n"),
    }
}

/// A score stands for the words that it was read from.
fn brief_comment(ruling: &Ruling) -> String {
    let lines = ruling.comment.split_inclusive('\n');
    let mut lines = lines.filter(|_| ruling.score.is_none());
    let shown: String = lines.by_ref().take(COMMENT_LINES).collect();
    shown + lines.next().map_or("", |_| "  ...\n")
}

/// A line with the verdict, then whatever helps to understand it. If `verbose`, that is all that
/// the solution read and wrote, whatever the verdict.
pub fn describe(name: &str, case: &Case, outcome: &Outcome, verbose: bool) -> Result<String> {
    let ruling = &outcome.ruling;
    let (label, style) = label(&ruling.verdict);
    let (time, memory) = figures(outcome.usage);
    let name = excerpt::printable(name.as_bytes());
    let score = (ruling.score).map_or(String::new(), |score| format!("  score {score}"));
    let heading = format!("{style}{label:<3}{style:#} {time:>8} {memory:>9}  {name}{score}\n");
    let mut details = reason(ruling);
    details += &match verbose {
        true => ruling.comment.clone(),
        false => brief_comment(ruling),
    };
    details += &streams(case, outcome, verbose)?;
    for note in &ruling.notes {
        details += &format!("note: {}\n", note.trim_end());
    }
    Ok((details.lines()).fold(heading, |text, line| text + "    " + line + "\n"))
}

/// What the solution read and wrote, as far as that is worth showing.
fn streams(case: &Case, outcome: &Outcome, verbose: bool) -> Result<String> {
    let (reason, mut text) = (reason(&outcome.ruling), String::new());
    let mut show = |title: &str, stream: &Spool, cut: fn(&Spool) -> Result<String>| -> Result<()> {
        let shown = if verbose { excerpt::whole } else { cut }(stream)?;
        if !shown.is_empty() {
            text += &format!("{title}:\n{shown}");
        }
        Ok(())
    };
    if verbose || outcome.failed() {
        show("input", &case.input, excerpt::of)?;
    }
    if verbose || !reason.is_empty() {
        match &outcome.dialogue {
            Some(dialogue) => show("dialogue", dialogue, excerpt::of)?,
            None if !verbose && is_quoted(&outcome.output, &reason)? => {}
            None => show("output", &outcome.output, excerpt::of)?,
        }
        if let Some(answer) = case.answer.as_ref().filter(|_| verbose && outcome.failed()) {
            show("answer", answer, excerpt::of)?;
        }
        show(
            "standard error",
            &outcome.errors,
            excerpt::of_spooled_errors,
        )?;
    }
    Ok(text)
}

/// Whether the comparison's context has shown all of a short output.
fn is_quoted(output: &Spool, reason: &str) -> Result<bool> {
    let quoted = reason
        .split_once("\nfound:\n")
        .map_or("", |(_, context)| context);
    let quoted = quoted
        .lines()
        .filter_map(|line| Some(line.split_once(" | ")?.1));
    Ok(output
        .head(1024)?
        .trim_end()
        .lines()
        .map(str::trim_end)
        .eq(quoted))
}

pub fn label(verdict: &Verdict) -> (&'static str, Style) {
    let (label, colour) = match verdict {
        Verdict::Accepted => ("AC", AnsiColor::Green),
        Verdict::Unchecked => ("RAN", AnsiColor::Cyan),
        Verdict::Wrong(_) => ("WA", AnsiColor::Red),
        Verdict::Partial(_) => ("PTS", AnsiColor::Yellow),
        Verdict::Failed(Fault::Time(_)) => ("TLE", AnsiColor::Yellow),
        Verdict::Failed(Fault::Memory(_)) => ("MLE", AnsiColor::Yellow),
        Verdict::Failed(Fault::Output) => ("OLE", AnsiColor::Yellow),
        Verdict::Failed(Fault::Exit(_)) => ("RE", AnsiColor::Magenta),
        Verdict::JudgeError(_) => ("ERR", AnsiColor::Red),
    };
    (label, colour.on_default().bold())
}

fn figures(usage: Usage) -> (String, String) {
    let megabytes = usage.memory as f64 / MEGABYTE as f64;
    (
        format!("{} ms", usage.time.as_millis()),
        format!("{megabytes:.1} MB"),
    )
}
