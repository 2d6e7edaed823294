//! The finished bundle, and what the user is told about how it was made.

use super::Pipeline;
use super::attempt::Attempt;
use super::refusal::Failures;
use crate::bundle::rustc::Compiled;
use crate::bundle::shake::Caution;
use anyhow::Result;
use std::path::PathBuf;

pub struct Bundle {
    pub text: String,
    compiled: Option<Compiled>,
    report: Vec<String>,
}

impl Bundle {
    pub fn report(&self) -> String {
        self.report.join("\n")
    }

    /// The program to run the fixtures on, if they are to be run.
    pub fn executable(&self) -> Option<PathBuf> {
        self.compiled.as_ref().map(Compiled::executable)
    }
}

impl Pipeline<'_> {
    /// Makes the bundle of an attempt that has no faults, unless the user ruled out its edition.
    pub(super) fn accept(&self, attempt: Attempt, failures: &Failures) -> Result<Bundle> {
        let (choice, options) = (self.request.choice, self.request.options);
        let edition = attempt.plan.edition;
        if !choice.editions.contains(&edition) {
            return Err(failures.refusal(Some(edition)));
        }
        let mut report = vec![format!("edition {edition}: {}", self.assurance(&attempt))];
        if edition != choice.editions[0] {
            let cause = failures.cause();
            report.push(format!("Submit it in edition {edition}, because {cause}"));
        }
        report.extend(choice.remark.clone());
        report.extend(attempt.remarks);
        let fallback = match attempt.plan.caution {
            Caution::ByName if !options.unchecked => Some("Library functions that never run"),
            Caution::Everything => Some("The libraries"),
            _ => None,
        };
        report.extend(
            fallback.map(|what| format!("{what} are kept whole, because a closer cut failed.")),
        );
        report.extend(self.graph.local_cfgs.iter().map(|cfg| {
            format!("`--cfg {cfg}` of your Cargo settings is off in the bundle, as on any judge.")
        }));
        Ok(Bundle {
            text: attempt.printed.text,
            compiled: attempt.compiled.filter(|_| options.runs_fixtures()),
            report,
        })
    }

    fn assurance(&self, attempt: &Attempt) -> String {
        let others = attempt.configurations.iter().skip(1);
        match &Vec::from_iter(others.map(ToString::to_string))[..] {
            _ if self.request.options.unchecked => "unchecked. The file compiles, but only the \
                cases can show whether it behaves as Cargo's build does."
                .to_owned(),
            [] => "checked against Cargo's build".to_owned(),
            others => format!(
                "checked against Cargo's build, also with {}",
                others.join("; ")
            ),
        }
    }
}
