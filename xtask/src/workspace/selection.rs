//! Turns what the user typed, or the folder they are in, into programs.

use super::{Features, Program, Workspace, names, sources};
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Package, Target};
use std::fs;
use std::path::Path;

/// The command-line arguments that name a program and its features.
#[derive(clap::Args)]
pub struct Selection {
    /// A package, a binary, the end of such a name, or a path [default: the current folder]
    #[arg(value_name = "PROGRAM")]
    name: Option<String>,
    /// A binary other than the package's default one
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// One of the package's examples
    #[arg(long, value_name = "NAME", conflicts_with = "bin")]
    example: Option<String>,
    #[command(flatten)]
    features: Features,
}

/// The programs that a name stands for.
pub struct Choice<'a> {
    pub all: Vec<Program<'a>>,
    /// The one that is meant where only one can be.
    pub main: Option<Program<'a>>,
}

impl<'a> Choice<'a> {
    fn of(all: Vec<Program<'a>>) -> Self {
        let is_one_package = (all.windows(2)).all(|pair| pair[0].package.id == pair[1].package.id);
        let main = match all[..] {
            [only] => Some(only),
            _ => (all.iter().copied()).find(|program| is_one_package && program.is_default()),
        };
        Self { all, main }
    }

    pub fn single(&self) -> Result<Program<'a>> {
        self.main.with_context(|| {
            let mut all = self.all.clone();
            all.sort_by_key(|program| program.target.is_example());
            let all: Vec<_> = all.iter().map(Program::name).collect();
            format!("there are several programs; name one: {}", names::few(&all))
        })
    }
}

impl Selection {
    pub fn program<'a>(&'a self, workspace: &'a Workspace) -> Result<Program<'a>> {
        self.choice(workspace)?.single()
    }

    pub fn choice<'a>(&'a self, workspace: &'a Workspace) -> Result<Choice<'a>> {
        self.choice_named(workspace, self.name.as_deref())
    }

    fn choice_named<'a>(
        &'a self,
        workspace: &'a Workspace,
        name: Option<&str>,
    ) -> Result<Choice<'a>> {
        let search = Search::new(workspace, &self.features);
        let all = match name {
            Some(name) => search.named(name)?,
            None => search.here(),
        };
        let (kind, wanted) = match (&self.bin, &self.example) {
            (Some(name), _) => ("bin", name),
            (_, Some(name)) => ("example", name),
            _ => {
                ensure!(
                    !all.is_empty(),
                    "`{}` has no binary and no example",
                    name.unwrap_or(".")
                );
                return Ok(Choice::of(all));
            }
        };
        // The name then stands for its packages, whichever of their programs it led to.
        let mut all = all;
        all.dedup_by_key(|program| &program.package.id);
        let all = all.into_iter().flat_map(Program::siblings);
        let all: Vec<_> = all.filter(|program| program.kind() == kind).collect();
        let found = Some(called(&all, wanted, str::eq)).filter(|found| !found.is_empty());
        let found = found.unwrap_or_else(|| called(&all, wanted, names::ends_with));
        ensure!(
            !found.is_empty(),
            unknown(kind, wanted, all.iter().flat_map(Program::short_names))
        );
        Ok(Choice::of(unambiguous(wanted, found)?))
    }
}

struct Search<'a> {
    workspace: &'a Workspace,
    everything: Vec<Program<'a>>,
}

impl<'a> Search<'a> {
    fn new(workspace: &'a Workspace, features: &'a Features) -> Self {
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
    fn here(&self) -> Vec<Program<'a>> {
        let here = fs::canonicalize(".")
            .ok()
            .and_then(|here| self.at(&here).ok());
        here.unwrap_or_else(|| self.everything.clone())
    }

    /// Whole names come before paths and parts of names, and what is near before what is far.
    fn named(&self, name: &str) -> Result<Vec<Program<'a>>> {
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
            program.short_names().any(|other| Some(other) == short)
        };
        let partial = [
            self.such_that(in_package),
            called(&self.everything, name, str::eq),
            called(&here, name, names::ends_with),
            called(&self.everything, name, names::ends_with),
        ];
        if let Some(found) = partial.into_iter().find(|found| !found.is_empty()) {
            return unambiguous(name, found);
        }
        let packages = self.workspace.packages().iter();
        let packages = packages.map(|package| package.name.as_str());
        let mut ending = packages
            .clone()
            .filter(|package| names::ends_with(package, name));
        if let (Some(only), None) = (ending.next(), ending.next()) {
            return self.named(only);
        }
        let contest = self.such_that(|program| {
            names::starts_with(&program.package.name, name)
                || names::starts_with(&program.target.name, name)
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
                packages.chain(binaries.flat_map(Program::short_names))
            ))
        })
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

fn called<'a>(
    programs: &[Program<'a>],
    name: &str,
    fits: fn(&str, &str) -> bool,
) -> Vec<Program<'a>> {
    let fits = |program: &Program| program.short_names().any(|other| fits(other, name));
    programs.iter().copied().filter(fits).collect()
}

/// Binaries come before examples, which are more often helpers.
fn unambiguous<'a>(name: &str, mut found: Vec<Program<'a>>) -> Result<Vec<Program<'a>>> {
    if found.iter().any(|program| program.target.is_bin()) {
        found.retain(|program| program.target.is_bin());
    }
    let all: Vec<_> = found.iter().map(Program::name).collect();
    ensure!(found.len() == 1, "`{name}` could mean {}", names::few(&all));
    Ok(found)
}

fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    match names::nearest_first(name, known).as_str() {
        "" => format!("there is no {kind} `{name}`"),
        known => format!("there is no {kind} `{name}`; nearest first: {known}"),
    }
}
