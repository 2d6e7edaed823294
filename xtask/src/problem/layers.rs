//! Gathers a program's settings. Each of these overrides the one before: the workspace's table,
//! cargo-compete's files, the package's table, and the program's own.

use super::Problem;
use crate::compete;
use crate::workspace::Program;
use anyhow::{Context, Result};
use serde_json::Value;

pub fn merged(program: Program) -> Result<Problem> {
    let own = own(program)?.unwrap_or_default();
    let imported = compete::settings(program)?.unwrap_or_default();
    let mut package = package(program)?.unwrap_or_default();
    let is_other = |inner: &Problem| {
        inner.is_named() && package.is_named() && (inner.url.is_none() || inner.url != package.url)
    };
    // One problem's limits and checker are not another's.
    if is_other(&own) || is_other(&imported) {
        package = Problem {
            features: package.features,
            default_features: package.default_features,
            ..Problem::default()
        };
    }
    Ok(own.over(package).over(imported).over(workspace(program)?))
}

/// `[package.metadata.problem.bin.<name>]`, or the same for an example.
pub fn own(program: Program) -> Result<Option<Problem>> {
    let (kind, name) = (program.kind(), &program.target.name);
    let table = &program.package.metadata["problem"][kind][name];
    parse(table).with_context(|| {
        format!(
            "bad [package.metadata.problem.{kind}.{name}] in {}",
            program.package.manifest_path
        )
    })
}

pub fn package(program: Program) -> Result<Option<Problem>> {
    let package = program.package;
    parse(&package.metadata["problem"]).with_context(|| {
        format!(
            "bad [package.metadata.problem] in {}",
            package.manifest_path
        )
    })
}

fn workspace(program: Program) -> Result<Problem> {
    let table = &program.workspace.metadata()["problem"];
    let shared = parse(table).context("bad [workspace.metadata.problem]")?;
    let mut shared = shared.unwrap_or_default();
    // Not every package has the features that the workspace names.
    let package = program.package;
    let applies = |feature: &String| match feature.split_once('/') {
        Some((owner, _)) => (package.dependencies.iter())
            .any(|dependency| dependency.rename.as_ref().unwrap_or(&dependency.name) == owner),
        None => feature == "default" || package.features.contains_key(feature),
    };
    shared
        .features
        .iter_mut()
        .for_each(|features| features.retain(applies));
    Ok(shared)
}

/// Whether it is a problem in its own right, rather than a part of its package's.
pub fn stands_alone(program: Program) -> bool {
    !program.package.metadata["problem"][program.kind()][&program.target.name].is_null()
        || compete::Entry::of(program.package, program.target).is_some()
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

fn parse(table: &Value) -> Result<Option<Problem>> {
    (!table.is_null())
        .then(|| Problem::parse(table))
        .transpose()
}
