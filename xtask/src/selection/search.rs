//! Finds the programs that a name, a path or the current folder stands for.

use super::sources;
use crate::compete::short_names;
use crate::problem::contest::{Imports, Slot};
use crate::problem::helper::Helper;
use crate::settings::Settings;
use crate::workspace::{Features, Program, Workspace};
use crate::{spelling, terminal};
use anyhow::{Result, bail, ensure};
use cargo_metadata::{Package, Target};
use std::path::{Path, PathBuf};
use std::{fs, iter};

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
        if let Some(found) = self.partly_named(name, &here) {
            return unambiguous(name, found);
        }
        let packages = self.workspace.packages().iter();
        let packages = packages.map(|package| package.name.as_str());
        let mut ending = (packages.clone()).filter(|package| spelling::ends_with(package, name));
        if let (Some(only), None) = (ending.next(), ending.next()) {
            return self.named(only);
        }
        if let Some(found) = self.beside(name, &here)? {
            return Ok(vec![found]);
        }
        let contest = self.contest(name);
        if !contest.is_empty() {
            return Ok(contest);
        }
        at_path.unwrap_or_else(|| {
            let binaries = self.such_that(|program| program.target.is_bin());
            let known = packages.chain(binaries.into_iter().flat_map(short_names));
            bail!(unknown("program", name, known))
        })
    }

    fn partly_named(&self, name: &str, here: &[Program<'a>]) -> Option<Vec<Program<'a>>> {
        let in_package = |program: &Program| {
            let short = name.strip_prefix(&format!("{}/", program.package.name));
            short_names(*program).any(|other| Some(other) == short)
        };
        let is_near = here.len() < self.everything.len();
        let near = [
            self.such_that(in_package),
            called(&self.everything, name, str::eq),
            called(if is_near { here } else { &[] }, name, spelling::ends_with),
        ];
        let far = iter::once_with(|| self.in_latest_contest(name));
        let far = far.chain([called(&self.everything, name, spelling::ends_with)]);
        near.into_iter().chain(far).find(|found| !found.is_empty())
    }

    /// The problem that has `letter` in the contest that was imported last.
    fn in_latest_contest(&self, letter: &str) -> Vec<Program<'a>> {
        let imports = Imports::read(self.workspace);
        let Some(slot) = imports.latest(letter) else {
            return Vec::new();
        };
        let mut found = self.such_that(|&program| imports.recorded(program).any(|it| it == slot));
        if found.is_empty() {
            // A program that was made by hand has only its name.
            found = self.such_that(|program| {
                Slot::of(&program.target.name, &Settings::default()).as_ref() == Some(&slot)
            });
        }
        if let [only] = found[..] {
            let name = only.name();
            terminal::note(format!(
                "`{letter}` is {name}, of the contest that was imported last"
            ));
        }
        found
    }

    /// A helper or a second solution, such as `d/brute`, or `gen` within a problem's folder.
    fn beside(&self, name: &str, here: &[Program<'a>]) -> Result<Option<Program<'a>>> {
        let (solution, short) = match name.split_once('/') {
            Some((first, _)) if first.is_empty() || Path::new(name).exists() => return Ok(None),
            Some((first, short)) => (main_of(&self.named(first)?), short),
            None => (main_of(here), name),
        };
        let short = short.trim_start_matches("examples/");
        Ok(solution.and_then(|solution| {
            let helper = Helper::called(short).and_then(|helper| helper.find(solution));
            let own = || solution.sibling(&format!("{}_{short}", solution.target.name));
            helper.or_else(own).or_else(|| solution.sibling(short))
        }))
    }

    fn contest(&self, name: &str) -> Vec<Program<'a>> {
        let (imports, contest) = (Imports::read(self.workspace), name.to_lowercase());
        self.such_that(|&program| {
            spelling::starts_with(&program.package.name, name)
                || spelling::starts_with(&program.target.name, name)
                || imports.all(program).any(|slot| slot.contest == contest)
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
        let path = self.below_fixtures(&fs::canonicalize(path).ok()?)?;
        self.owner(&path).as_ref().map(Program::name)
    }

    /// The rest of a canonical path that leads into `fixtures/`.
    fn below_fixtures(&self, path: &Path) -> Option<PathBuf> {
        let fixtures = self.workspace.fixture_folder("").canonicalize().ok()?;
        Some(path.strip_prefix(fixtures).ok()?.into())
    }

    /// `path` starts below `fixtures/`.
    fn owner(&self, path: &Path) -> Option<Program<'a>> {
        let around = self.such_that(|program| path.starts_with(program.name()));
        around
            .into_iter()
            .max_by_key(|program| program.name().len())
    }

    /// The programs that a canonical folder below `fixtures/` stands for: the one whose cases it
    /// holds, or else the whole package.
    fn at_cases(&self, folder: &Path) -> Option<Vec<Program<'a>>> {
        let path = self.below_fixtures(folder).filter(|_| folder.is_dir())?;
        if let Some(owner) = self.owner(&path).filter(|owner| !owner.is_default()) {
            return Some(vec![owner]);
        }
        let package = self.workspace.package(path.iter().next()?.to_str()?)?;
        Some(self.of_package(package))
    }

    /// The programs that a canonical path belongs to, or holds.
    fn at(&self, path: &Path) -> Result<Vec<Program<'a>>> {
        let within = self.such_that(|program| sources::starts_within(program.target, path));
        if let Some(found) = self.at_cases(path).filter(|_| within.is_empty()) {
            return Ok(found);
        }
        let package = sources::package_around(self.workspace, path);
        let is_package = |package| sources::folder_of(package).as_deref() == Some(path);
        let package = match package {
            Some(package) if within.is_empty() || is_package(package) => package,
            _ if within.is_empty() => {
                bail!("{} is not in any package of the workspace", path.display())
            }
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

/// The one of `all` that is meant where only one can be.
pub fn main_of<'a>(all: &[Program<'a>]) -> Option<Program<'a>> {
    let is_one_package = (all.windows(2)).all(|pair| pair[0].package.id == pair[1].package.id);
    match all {
        [only] => Some(*only),
        _ => (all.iter().copied()).find(|program| is_one_package && program.is_default()),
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
        "`{name}` could mean {}; write more of the name",
        spelling::few(&all)
    );
    Ok(found)
}

pub fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    match spelling::nearest_first(name, known).as_str() {
        "" => format!("there is no {kind} `{name}`"),
        known => format!("there is no {kind} `{name}`; the nearest names are {known}"),
    }
}
