//! Reads what cargo-compete keeps about a problem, so that its packages work where they lie.

mod suite;

pub use suite::Suite;

use crate::settings::Settings;
use crate::workspace::Program;
use anyhow::{Context, Result, bail};
use cargo_metadata::camino::Utf8PathBuf;
use cargo_metadata::{Package, Target};
use heck::ToKebabCase;
use std::fs;
use toml_edit::DocumentMut;

/// A program's line in `[package.metadata.cargo-compete]`.
pub struct Entry<'a> {
    pub alias: &'a str,
    pub url: Option<&'a str>,
}

impl<'a> Entry<'a> {
    pub fn of(package: &'a Package, target: &Target) -> Option<Self> {
        let kind = if target.is_bin() { "bin" } else { "example" };
        let entries = package.metadata["cargo-compete"][kind].as_object()?;
        // Older versions of cargo-compete key an entry by the alias, and nest the address.
        let (key, entry) = entries
            .get_key_value(&target.name)
            .or_else(|| (entries.iter()).find(|(_, entry)| entry["name"] == target.name))?;
        Some(Self {
            alias: entry["alias"].as_str().unwrap_or(key),
            url: (entry["problem"].as_str()).or(entry["problem"]["url"].as_str()),
        })
    }
}

/// What `program` is called within its package: by Cargo, and by cargo-compete.
pub fn short_names<'a>(program: Program<'a>) -> impl Iterator<Item = &'a str> {
    let alias = Entry::of(program.package, program.target).map(|entry| entry.alias);
    [program.target.name.as_str()].into_iter().chain(alias)
}

/// The address, the time limit and the comparison, if `program` is one of cargo-compete's.
pub fn settings(program: Program) -> Result<Option<Settings>> {
    let Some(entry) = Entry::of(program.package, program.target) else {
        return Ok(None);
    };
    let rules = suite(program)?.map(|suite| suite.rules()).transpose()?;
    Ok(Some(Settings {
        url: entry.url.map(From::from),
        ..rules.unwrap_or_default()
    }))
}

pub fn suite(program: Program) -> Result<Option<Suite>> {
    let Some(entry) = Entry::of(program.package, program.target) else {
        return Ok(None);
    };
    let path = suite_path(program, &entry)?;
    path.exists()
        .then(|| Suite::read(&path, entry.url))
        .transpose()
}

/// Follows `test-suite` in the `compete.toml` that the package names, or else the nearest.
fn suite_path(program: Program, entry: &Entry) -> Result<Utf8PathBuf> {
    let folder = program.package_folder();
    let named = program.package.metadata["cargo-compete"]["config"].as_str();
    let nearest = folder.ancestors().map(|above| above.join("compete.toml"));
    let mut configs = named
        .map(|path| folder.join(path))
        .into_iter()
        .chain(nearest);
    let usual = folder.join(format!("testcases/{}.yml", entry.alias));
    let Some(config) = configs.find(|path| path.exists()) else {
        return Ok(usual);
    };
    let follow = || {
        let settings: DocumentMut = fs::read_to_string(&config)?.parse()?;
        let Some(template) = settings.get("test-suite").and_then(|path| path.as_str()) else {
            return Ok(usual);
        };
        let mut segments = entry.url.unwrap_or_default().split('/');
        segments.find(|segment| ["contests", "contest", "gym"].contains(segment));
        let variables = [
            ("manifest_dir", folder.as_str()),
            ("contest", segments.next().unwrap_or_default()),
            ("bin_name", &program.target.name),
            ("bin_alias", entry.alias),
            ("problem", entry.alias),
        ];
        anyhow::Ok(program.workspace.root().join(fill(template, &variables)?))
    };
    follow().with_context(|| format!("cannot follow `test-suite` in {config}"))
}

/// The part of Liquid that such paths use: `{{ variable }}` and `{{ variable | kebabcase }}`.
fn fill(template: &str, variables: &[(&str, &str)]) -> Result<String> {
    let mut pieces = template.split("{{");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (expression, rest) = piece.split_once("}}").context("a `{{` is not closed")?;
        let words: Vec<_> = expression.split('|').map(str::trim).collect();
        match (
            variables.iter().find(|(name, _)| *name == words[0]),
            &words[1..],
        ) {
            (Some((_, value)), []) => text += value,
            (Some((_, value)), ["kebabcase"]) => text += &value.to_kebab_case(),
            _ => bail!("`{}` is not supported", expression.trim()),
        }
        text += rest;
    }
    Ok(text)
}
