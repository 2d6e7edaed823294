//! Puts verdicts into words. Print them through `anstream`, which keeps colour for terminals.

use super::{Case, Outcome, Verdict, excerpt};
use crate::runner::{Fault, MEGABYTE, Spool, Usage};
use anstyle::{AnsiColor, Style};
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::fmt;

/// A tally of a solution's cases. It displays as a one-line summary.
#[derive(Default)]
pub struct Report {
    counts: BTreeMap<(&'static str, Style), usize>,
    failures: usize,
    worst: Option<Usage>,
    /// The failures that have yet to be shown, and what to do about them.
    pub(super) details: String,
    pub(super) advice: Option<String>,
}

impl Report {
    pub fn add(&mut self, outcome: &Outcome) {
        *self.counts.entry(label(&outcome.verdict)).or_default() += 1;
        self.failures += usize::from(outcome.failed());
        let worst = self.worst.get_or_insert(outcome.usage);
        worst.time = worst.time.max(outcome.usage.time);
        worst.memory = worst.memory.max(outcome.usage.memory);
    }

    /// Prints each failure in full and then the summary, on standard error.
    pub fn print(&self) {
        anstream::eprintln!("{}{self}", self.details);
        if let Some(advice) = &self.advice {
            anstream::eprintln!("{advice}");
        }
    }

    /// An error unless every case passed.
    pub fn ensure_passed(&self) -> Result<()> {
        let (failed, all) = (self.failures, self.counts.values().sum::<usize>());
        ensure!(failed == 0, "{failed} of {all} fixtures failed");
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Some(worst) = self.worst else {
            return formatter.write_str("not run, as there are no fixtures");
        };
        let counts: Vec<_> = (self.counts.iter())
            .map(|((label, style), count)| format!("{count} {style}{label}{style:#}"))
            .collect();
        let (time, memory) = figures(worst);
        write!(
            formatter,
            "{}; at most {time} and {memory}",
            counts.join(", ")
        )
    }
}

/// A line with the verdict, then whatever helps to understand it. If `verbose`, that is all that
/// the solution read and wrote, whatever the verdict.
pub fn describe(name: &str, case: &Case, outcome: &Outcome, verbose: bool) -> Result<String> {
    let (label, style) = label(&outcome.verdict);
    let (time, memory) = figures(outcome.usage);
    let name = excerpt::printable(name.as_bytes());
    let heading = format!("{style}{label:<3}{style:#} {time:>8} {memory:>9}  {name}\n");
    let reason = match &outcome.verdict {
        Verdict::Accepted => String::new(),
        Verdict::Unchecked => "no answer to compare with\n".into(),
        Verdict::Wrong(reason) | Verdict::Partial(reason) => reason.clone(),
        Verdict::Failed(fault) => format!("{fault}\n"),
    };
    let mut details = reason.clone();
    let mut show = |title: &str, text: &Spool, cut: fn(&Spool) -> Result<String>| -> Result<()> {
        let shown = if verbose {
            excerpt::whole(text)
        } else {
            cut(text)
        }?;
        if !shown.is_empty() {
            details += &format!("{title}:\n{shown}");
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
    details.extend(outcome.notes.iter().map(|note| format!("note: {note}\n")));
    Ok(details
        .lines()
        .fold(heading, |text, line| text + "    " + line + "\n"))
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

fn label(verdict: &Verdict) -> (&'static str, Style) {
    let (label, colour) = match verdict {
        Verdict::Accepted => ("AC", AnsiColor::Green),
        Verdict::Unchecked => ("RAN", AnsiColor::Cyan),
        Verdict::Wrong(_) => ("WA", AnsiColor::Red),
        Verdict::Partial(_) => ("PTS", AnsiColor::Yellow),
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
