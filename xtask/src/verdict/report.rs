//! Puts verdicts into words. Print them through `anstream`, which keeps colour for terminals.

use super::{Outcome, Verdict};
use crate::runner::{Fault, MEGABYTE, Usage};
use anstyle::{AnsiColor, Style};
use anyhow::{Result, ensure};
use std::fmt;

const EXCERPT_LINES: usize = 40;
const EXCERPT_WIDTH: usize = 200;

/// The outcomes of a solution's cases. It displays as a one-line summary.
#[derive(Default)]
pub struct Report {
    cases: Vec<(String, Outcome)>,
}

impl Report {
    pub fn add(&mut self, name: &str, outcome: Outcome) {
        self.cases.push((name.into(), outcome));
    }

    /// Prints each failure in full and then the summary, on standard error.
    pub fn print(&self) {
        for (name, outcome) in self.failures() {
            anstream::eprint!("{}", describe(name, outcome));
        }
        anstream::eprintln!("{self}");
    }

    /// An error unless every case passed.
    pub fn ensure_passed(&self) -> Result<()> {
        let (failed, all) = (self.failures().count(), self.cases.len());
        ensure!(failed == 0, "{failed} of {all} fixtures failed");
        Ok(())
    }

    fn failures(&self) -> impl Iterator<Item = &(String, Outcome)> {
        self.cases.iter().filter(|(_, outcome)| outcome.failed())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let outcomes = self.cases.iter().map(|(_, outcome)| outcome);
        let worst = outcomes
            .clone()
            .map(|outcome| outcome.usage)
            .reduce(|a, b| Usage {
                time: a.time.max(b.time),
                memory: a.memory.max(b.memory),
            });
        let Some(worst) = worst else {
            return formatter.write_str("not run, as there are no fixtures");
        };
        let mut labels: Vec<_> = outcomes.map(|outcome| label(&outcome.verdict)).collect();
        labels.sort();
        let counts: Vec<_> = (labels.chunk_by(PartialEq::eq))
            .map(|same| (same.len(), same[0]))
            .map(|(count, (label, style))| format!("{count} {style}{label}{style:#}"))
            .collect();
        let (time, memory) = figures(worst);
        write!(
            formatter,
            "{}; at most {time} and {memory}",
            counts.join(", ")
        )
    }
}

/// A line with the verdict, then whatever helps to understand it.
pub fn describe(name: &str, outcome: &Outcome) -> String {
    let (label, style) = label(&outcome.verdict);
    let (time, memory) = figures(outcome.usage);
    let heading = format!("{style}{label:<3}{style:#} {time:>8} {memory:>9}  {name}\n");
    let mut details = match &outcome.verdict {
        Verdict::Accepted => return heading,
        Verdict::Unchecked(output) => format!("no answer to compare with; output:\n{output}"),
        Verdict::Wrong(reason) => reason.clone(),
        Verdict::Failed(fault) => format!("{fault}\n"),
    };
    if !outcome.errors.trim().is_empty() {
        details += &format!("standard error:\n{}", last_lines(&outcome.errors));
    }
    details
        .lines()
        .fold(heading, |text, line| text + "    " + line + "\n")
}

fn label(verdict: &Verdict) -> (&'static str, Style) {
    let (label, colour) = match verdict {
        Verdict::Accepted => ("AC", AnsiColor::Green),
        Verdict::Unchecked(_) => ("RAN", AnsiColor::Cyan),
        Verdict::Wrong(_) => ("WA", AnsiColor::Red),
        Verdict::Failed(Fault::Time(_)) => ("TLE", AnsiColor::Yellow),
        Verdict::Failed(Fault::Memory(_)) => ("MLE", AnsiColor::Yellow),
        Verdict::Failed(Fault::Output) => ("OLE", AnsiColor::Yellow),
        Verdict::Failed(Fault::Exit(_)) => ("RE", AnsiColor::Magenta),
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

/// As much of the start of `text` as fits on a screen, indented.
pub fn excerpt(text: &[u8]) -> String {
    let mut lines = text
        .split_inclusive(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_end);
    let mut shown = String::new();
    for line in lines.by_ref().take(EXCERPT_LINES) {
        let dots = if line.len() > EXCERPT_WIDTH {
            "..."
        } else {
            ""
        };
        shown += &format!(
            "  {}{dots}\n",
            printable(&line[..line.len().min(EXCERPT_WIDTH)])
        );
    }
    match lines.count() {
        0 => shown,
        more => format!("{shown}  ... and {more} more lines\n"),
    }
}

/// As much of the end of standard error as fits on a screen. A long backtrace gives way to the
/// panic above it.
pub fn last_lines(errors: &str) -> String {
    let lines: Vec<_> = errors.trim().lines().collect();
    let last = lines.len().saturating_sub(EXCERPT_LINES);
    let panic = lines
        .iter()
        .rposition(|line| line.contains(" panicked at "));
    excerpt(
        lines[panic.unwrap_or(last).min(last)..]
            .join("\n")
            .as_bytes(),
    )
}

/// Spells out the characters that would steer a terminal or hide in it.
pub fn printable(bytes: &[u8]) -> String {
    let mut text = String::new();
    for character in String::from_utf8_lossy(bytes).chars() {
        match character {
            '\t' | '\\' | '\'' | '"' => text.push(character),
            _ => text.extend(character.escape_debug()),
        }
    }
    text
}
