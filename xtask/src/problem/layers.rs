//! Gathers a program's settings. Each of these overrides the one before: the workspace's table,
//! a comment in the source, cargo-compete's files, the package's table, and the program's own.

use super::comment;
use crate::compete;
use crate::settings::Settings;
use crate::workspace::Program;
use anyhow::{Context, Result};
use serde_json::Value;

pub fn settings(program: Program) -> Result<Settings> {
    let own = own(program)?.unwrap_or_default();
    let imported = compete::settings(program)?.unwrap_or_default();
    let commented = comment::settings(program).unwrap_or_default();
    let mut package = package(program)?.unwrap_or_default();
    let is_other = |inner: &Settings| {
        inner.is_named() && package.is_named() && (inner.url.is_none() || inner.url != package.url)
    };
    // One problem's limits and checker are not another's.
    if is_other(&own) || is_other(&imported) || !program.is_default() && is_other(&commented) {
        package = Settings::default();
    }
    let layers = [package, imported, commented, workspace(program)?];
    Ok(layers.into_iter().fold(own, Settings::over))
}

/// `[package.metadata.problem.bin.<name>]`, or the same for an example.
pub fn own(program: Program) -> Result<Option<Settings>> {
    let (kind, name) = (program.kind(), &program.target.name);
    parse(program.own_table()).with_context(|| {
        format!(
            "[package.metadata.problem.{kind}.{name}] in {} is invalid",
            program.package.manifest_path
        )
    })
}

pub fn package(program: Program) -> Result<Option<Settings>> {
    let package = program.package;
    parse(&package.metadata["problem"]).with_context(|| {
        format!(
            "[package.metadata.problem] in {} is invalid",
            package.manifest_path
        )
    })
}

fn workspace(program: Program) -> Result<Settings> {
    let table = &program.workspace.metadata()["problem"];
    let shared = parse(table).with_context(|| {
        let path = program.workspace.manifest_path();
        format!("[workspace.metadata.problem] in {path} is invalid")
    })?;
    Ok(shared.unwrap_or_default())
}

/// Whether `program` has settings of its own, beside those of its package.
pub fn stands_alone(program: Program) -> bool {
    !program.own_table().is_null() || names_own_problem(program)
}

/// Whether the settings of `program` itself say which problem it solves.
pub fn names_own_problem(program: Program) -> bool {
    (["url", "title"].iter()).any(|key| !program.own_table()[key].is_null())
        || compete::Entry::of(program.package, program.target).is_some()
        || !program.is_default() && comment::settings(program).is_some()
}

/// Whether the package's own table, folder and helpers are all about `program`.
pub fn is_whole_package(program: Program) -> bool {
    program.is_default() && !stands_alone(program)
}

/// The tables in `program`'s package that apply to nothing, as their program does not exist.
pub fn strays(program: Program) -> Vec<String> {
    let mut strays = Vec::new();
    for kind in ["bin", "example"] {
        let tables = program.package.metadata["problem"][kind].as_object();
        for name in tables.into_iter().flat_map(|tables| tables.keys()) {
            if !program
                .siblings()
                .any(|other| other.kind() == kind && other.target.name == *name)
            {
                strays.push(format!("[package.metadata.problem.{kind}.{name}]"));
            }
        }
    }
    strays
}

fn parse(table: &Value) -> Result<Option<Settings>> {
    (!table.is_null())
        .then(|| Settings::parse(table))
        .transpose()
}
