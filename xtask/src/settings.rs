//! A problem's settings, as a `metadata.problem` table holds them.

use crate::judges::{self, Judge};
use crate::runner::{Limits, MEGABYTE};
use anyhow::{Result, ensure};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;
use std::time::Duration;

/// Unknown keys are refused, because a misspelt limit would silently not apply.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Settings {
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit_ms: Option<NonZeroU32>,
    pub memory_limit_mb: Option<NonZeroU32>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub interactive: Option<bool>,
    #[serde(skip_serializing)]
    pub float_tolerance: Option<Tolerance>,
    pub ignore_case: Option<bool>,
    pub strict_layout: Option<bool>,
    pub checker: Option<String>,
    pub interactor: Option<String>,
    pub protocol: Option<Protocol>,
    /// [`crate::workspace::Features`] reads these two.
    pub features: Option<Vec<String>>,
    pub default_features: Option<bool>,
    /// Single programs' tables, which are read one at a time.
    #[serde(skip_serializing)]
    #[expect(dead_code)]
    pub bin: Option<IgnoredAny>,
    #[serde(skip_serializing)]
    #[expect(dead_code)]
    pub example: Option<IgnoredAny>,
}

/// A number passes if either of its errors is within the bound.
#[derive(Clone, Copy, Deserialize)]
#[serde(from = "f64")]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl From<f64> for Tolerance {
    fn from(both: f64) -> Self {
        Self {
            absolute: both,
            relative: both,
        }
    }
}

/// How a checker or an interactor is called, and how it answers.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    Testlib,
    Kattis,
    /// The program prints a score, and any score above zero passes.
    Score,
    #[serde(skip_deserializing)]
    CargoCompete,
}

impl Settings {
    pub fn parse(table: &serde_json::Value) -> Result<Self> {
        let problem: Self = serde_path_to_error::deserialize(table)?;
        problem.ensure_sound()?;
        Ok(problem)
    }

    pub fn ensure_sound(&self) -> Result<()> {
        if let Some(tolerance) = self.float_tolerance {
            ensure!(
                tolerance.absolute.min(tolerance.relative) >= 0.0,
                "`float-tolerance` cannot be negative"
            );
            ensure!(
                self.checker.is_none() && self.interactor.is_none(),
                "`float-tolerance` has no effect beside a checker or an interactor; remove one of them"
            );
        }
        for name in [&self.input_file, &self.output_file].into_iter().flatten() {
            ensure!(is_file_name(name), "{name:?} is not a plain file name");
        }
        Ok(())
    }

    /// These settings, with those of `base` where they are silent.
    pub fn over(self, base: Self) -> Self {
        // The ways to judge an output exclude one another, so they are replaced together.
        let judges =
            self.float_tolerance.is_some() || self.checker.is_some() || self.interactor.is_some();
        let judging = if judges { &self } else { &base }.clone();
        Self {
            title: self.title.or(base.title),
            url: self.url.or(base.url),
            time_limit_ms: self.time_limit_ms.or(base.time_limit_ms),
            memory_limit_mb: self.memory_limit_mb.or(base.memory_limit_mb),
            input_file: self.input_file.or(base.input_file),
            output_file: self.output_file.or(base.output_file),
            interactive: self.interactive.or(base.interactive),
            ignore_case: self.ignore_case.or(base.ignore_case),
            strict_layout: self.strict_layout.or(base.strict_layout),
            protocol: self.protocol.or(judging.protocol),
            ..judging
        }
    }

    pub fn judge(&self) -> Option<&'static Judge> {
        judges::of_url(self.url.as_ref()?)
    }

    /// Whether it says which problem it is about.
    pub fn is_named(&self) -> bool {
        self.url.is_some() || self.title.is_some()
    }

    /// The keys that are set, as a manifest spells them.
    pub fn to_table(&self) -> Result<toml_edit::Table> {
        Ok(toml_edit::ser::to_document(self)?.into_table())
    }

    /// The stack is that of `judge` if that is known, and otherwise as large as the memory limit.
    pub fn limits(&self, judge: Option<&Judge>) -> Limits {
        let milliseconds = self.time_limit_ms.map_or(10_000, NonZeroU32::get);
        let memory = u64::from(self.memory_limit_mb.map_or(1024, NonZeroU32::get)) * MEGABYTE;
        Limits {
            time: Duration::from_millis(milliseconds.into()),
            memory,
            stack: judge.and_then(Judge::stack_bytes).unwrap_or(memory),
            strict: true,
        }
    }
}

/// Whether `name` stays within the folder that it is joined to, on every platform.
pub fn is_file_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(['/', '\\', ':', '\0'])
}
