//! Finds the programs that a name, a path or the current folder stands for.

use super::sources;
use crate::compete::short_names;
use crate::spelling;
use crate::workspace::{Features, Program, Workspace};
use anyhow::{Result, bail, ensure};
use cargo_metadata::{Package, Target};
use std::fs;
use std::path::{Path, PathBuf};

pub struct Search<'a> {
    workspace: &'a Workspace,
    everything: Vec<Program<'a>>,
}

impl<'a> Search<'a> {
    pub fn new(workspace: &'a Workspace, features: &'a Features) -> Self {
        let packages = workspace.packages().iter();
        let everything = packages.flat_map(|package| Program::all_of(workspace, package, features));
        Self {
            workspace,
            everything: everything.collect(),
        }
    }

    fn such_that(&self, fits: impl Fn(&Program) -> bool) -> Vec<Program<'a>> {
        self.everything.iter().copied().filter(fits).collect()
    }

    fn of_package(&self, package: &Package) -> Vec<Program<'a>> {
        self.such_that(|program| program.package.id == package.id)
    }

    /// The programs of the current folder, or else of the whole workspace.
    pub fn here(&self) -> Vec<Program<'a>> {
        let here = fs::canonicalize(".")
            .ok()
            .and_then(|here| self.at(&here).ok());
        here.unwrap_or_else(|| self.everything.clone())
    }

    /// Whole names come before paths and parts of names, and what is near before what is far.
    pub fn named(&self, name: &str) -> Result<Vec<Program<'a>>> {
        if let Some(package) = self.workspace.package(name) {
            return Ok(self.of_package(package));
        }
        let here = self.here();
        let whole = [
            self.such_that(|program| program.name() == name),
            called(&here, name, str::eq),
        ];
        if let Some(found) = whole.into_iter().find(|found| !found.is_empty()) {
            return unambiguous(name, found);
        }
        let at_path = fs::canonicalize(name).ok().map(|path| self.at(&path));
        if let Some(Ok(found)) = at_path {
            return Ok(found);
        }
        let in_package = |program: &Program| {
            let short = name.strip_prefix(&format!("{}/", program.package.name));
            short_names(*program).any(|other| Some(other) == short)
        };
        let partial = [
            self.such_that(in_package),
            called(&self.everything, name, str::eq),
            called(&here, name, spelling::ends_with),
            called(&self.everything, name, spelling::ends_with),
        ];
        if let Some(found) = partial.into_iter().find(|found| !found.is_empty()) {
            return unambiguous(name, found);
        }
        let packages = self.workspace.packages().iter();
        let packages = packages.map(|package| package.name.as_str());
        let mut ending = packages
            .clone()
            .filter(|package| spelling::ends_with(package, name));
        if let (Some(only), None) = (ending.next(), ending.next()) {
            return self.named(only);
        }
        let contest = self.such_that(|program| {
            spelling::starts_with(&program.package.name, name)
                || spelling::starts_with(&program.target.name, name)
        });
        if !contest.is_empty() {
            return Ok(contest);
        }
        at_path.unwrap_or_else(|| {
            let binaries = self
                .everything
                .iter()
                .filter(|program| program.target.is_bin());
            bail!(unknown(
                "program",
                name,
                packages.chain(binaries.copied().flat_map(short_names))
            ))
        })
    }

    /// Whether `word` is a whole name, or a path to source code.
    pub fn surely_names_a_program(&self, word: &str) -> bool {
        let leads_to_code = |path: PathBuf| {
            path.extension().is_some_and(|extension| extension == "rs")
                || path.ends_with("Cargo.toml")
                || !self
                    .such_that(|program| sources::starts_within(program.target, &path))
                    .is_empty()
        };
        self.workspace.package(word).is_some()
            || !called(&self.here(), word, str::eq).is_empty()
            || self.everything.iter().any(|program| program.name() == word)
            || fs::canonicalize(word).is_ok_and(leads_to_code)
    }

    /// The name of the program in whose folder below `fixtures/` a path lies.
    pub fn owner_of_fixture(&self, path: &str) -> Option<String> {
        let fixtures = self.workspace.fixture_folder("").canonicalize().ok()?;
        let path = fs::canonicalize(path).ok()?;
        let path = path.strip_prefix(fixtures).ok()?;
        let names = self.everything.iter().map(Program::name);
        names
            .filter(|name| path.starts_with(name))
            .max_by_key(String::len)
    }

    /// The programs that a canonical path belongs to, or holds.
    fn at(&self, path: &Path) -> Result<Vec<Program<'a>>> {
        let within = self.such_that(|program| sources::starts_within(program.target, path));
        let package = sources::package_around(self.workspace, path);
        let is_package = |package| sources::folder_of(package).as_deref() == Some(path);
        let package = match package {
            Some(package) if within.is_empty() || is_package(package) => package,
            _ if within.is_empty() => bail!("{} is in no package", path.display()),
            _ => return Ok(within),
        };
        let mut programs = self.of_package(package);
        if path.is_file() && path.extension().is_some_and(|extension| extension == "rs") {
            let owns = |target: &Target| {
                sources::starts_within(target, path) || sources::has_module(target, path)
            };
            ensure!(
                package.targets.iter().any(owns),
                "{} is not part of any program of `{}`",
                path.display(),
                package.name
            );
            // The library's code is every program's.
            if programs.iter().any(|program| owns(program.target)) {
                programs.retain(|program| owns(program.target));
            }
        }
        Ok(programs)
    }
}

pub fn called<'a>(
    programs: &[Program<'a>],
    name: &str,
    fits: fn(&str, &str) -> bool,
) -> Vec<Program<'a>> {
    let fits = |program: &Program| short_names(*program).any(|other| fits(other, name));
    programs.iter().copied().filter(fits).collect()
}

/// Binaries come before examples, which are more often helpers.
pub fn unambiguous<'a>(name: &str, mut found: Vec<Program<'a>>) -> Result<Vec<Program<'a>>> {
    if found.iter().any(|program| program.target.is_bin()) {
        found.retain(|program| program.target.is_bin());
    }
    let all: Vec<_> = found.iter().map(Program::name).collect();
    ensure!(
        found.len() == 1,
        "`{name}` could mean {}",
        spelling::few(&all)
    );
    Ok(found)
}

pub fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    match spelling::nearest_first(name, known).as_str() {
        "" => format!("there is no {kind} `{name}`"),
        known => format!("there is no {kind} `{name}`; nearest first: {known}"),
    }
}
