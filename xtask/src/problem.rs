//! A problem's `[package.metadata.problem]` table.

use crate::compete;
use crate::runner::{Limits, MEGABYTE};
use crate::workspace::Program;
use anyhow::{Context, Result, ensure};
use cargo_metadata::Package;
use serde::Deserialize;
use std::num::NonZeroU32;
use std::time::Duration;

/// Unknown keys are refused, because a misspelt limit would silently not apply.
#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Problem {
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit_ms: Option<NonZeroU32>,
    pub memory_limit_mb: Option<NonZeroU32>,
    pub float_tolerance: Option<f64>,
    pub checker: Option<String>,
    pub interactor: Option<String>,
    pub features: Option<Vec<String>>,
    pub default_features: Option<bool>,
}

impl Problem {
    /// `None` if the package has no such table.
    pub fn of(package: &Package) -> Result<Option<Self>> {
        let table = package.metadata.get("problem");
        let manifest = &package.manifest_path;
        (table.map(Self::parse).transpose())
            .with_context(|| format!("bad [package.metadata.problem] in {manifest}"))
    }

    /// The package's table, over the features that the workspace's table chooses.
    pub fn of_program(program: Program) -> Result<Self> {
        let mut problem = Self::of(program.package)?.unwrap_or_default();
        let entry = compete::Entry::of(program.package, program.target);
        problem.url = entry
            .and_then(|entry| entry.url.map(From::from))
            .or(problem.url);
        if let Some(table) = program.workspace.metadata().get("problem") {
            let mut shared = Self::parse(table).context("bad [workspace.metadata.problem]")?;
            // Not every package has the features that the workspace names.
            for features in &mut shared.features.iter_mut() {
                features.retain(|name| {
                    name == "default" || program.package.features.contains_key(name)
                });
            }
            problem.features = problem.features.or(shared.features);
            problem.default_features = problem.default_features.or(shared.default_features);
        }
        Ok(problem)
    }

    fn parse(table: &serde_json::Value) -> Result<Self> {
        let problem: Self = serde_path_to_error::deserialize(table)?;
        if let Some(tolerance) = problem.float_tolerance {
            ensure!(tolerance >= 0.0, "float-tolerance is negative");
            ensure!(
                problem.checker.is_none() && problem.interactor.is_none(),
                "float-tolerance has no effect beside a checker or an interactor"
            );
        }
        Ok(problem)
    }

    pub fn limits(&self) -> Limits {
        let milliseconds = self.time_limit_ms.map_or(10_000, NonZeroU32::get);
        let megabytes = self.memory_limit_mb.map_or(1024, NonZeroU32::get);
        Limits {
            time: Duration::from_millis(milliseconds.into()),
            memory: u64::from(megabytes) * MEGABYTE,
            stack: u64::from(megabytes) * MEGABYTE,
            strict: true,
        }
    }
}
