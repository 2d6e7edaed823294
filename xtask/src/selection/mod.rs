//! The command-line arguments that name programs.

mod search;
mod sources;

use crate::compete::short_names;
use crate::workspace::{Features, Program, Workspace};
use crate::{misspelt, spelling, terminal};
use anyhow::{Context, Result, bail, ensure};
use search::{Search, called, main_of, unambiguous, unknown};

#[derive(clap::Args)]
pub struct Selection {
    /// A package, a binary, the end of such a name, a letter of the latest contest, or a path
    /// [default: the current folder]
    #[arg(value_name = "PROGRAM")]
    name: Option<String>,
    /// Choose this binary of the package in place of its default one
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// Choose this example of the package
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
        let main = main_of(&all);
        Self { all, main }
    }

    pub fn single(&self) -> Result<Program<'a>> {
        self.main.with_context(|| {
            let mut all = self.all.clone();
            all.sort_by_key(|program| program.target.is_example());
            let all: Vec<_> = all.iter().map(Program::name).collect();
            format!(
                "there are several programs; name one of them: {}",
                spelling::few(&all)
            )
        })
    }
}

impl Selection {
    pub fn program<'a>(&'a self, workspace: &'a Workspace) -> Result<Program<'a>> {
        self.choice(workspace)?.single()
    }

    pub fn choice<'a>(&'a self, workspace: &'a Workspace) -> Result<Choice<'a>> {
        let choice = self.choice_named(workspace, self.name.as_deref())?;
        for programs in choice.all.chunk_by(|a, b| a.package.id == b.package.id) {
            misspelt::warn_of_tables(workspace, &programs[0].package.manifest_path);
        }
        Ok(choice)
    }

    /// Takes back the first argument if it is not meant as the program, but as one of its cases:
    /// either a path below `fixtures/`, or what `find_case` finds for the current folder's program.
    pub fn surrender_case(
        &mut self,
        workspace: &Workspace,
        find_case: impl Fn(Program, &str) -> Result<()>,
    ) -> Result<Option<String>> {
        let search = Search::new(workspace, &self.features);
        let Some(word) = (self.name.clone()).filter(|word| !search.surely_names_a_program(word))
        else {
            return Ok(None);
        };
        let owner = (search.owner_of_fixture(&word))
            .filter(|_| self.bin.is_none() && self.example.is_none());
        if owner.is_none() {
            let Some(here) = self
                .choice_named(workspace, None)
                .ok()
                .and_then(|here| here.main)
            else {
                return Ok(None);
            };
            if let Err(no_case) = find_case(here, &word) {
                let no_program = search.named(&word).err();
                return no_program.map_or(Ok(None), |error| bail!("{error}\nand {no_case:#}"));
            }
        }
        self.name = owner;
        Ok(Some(word))
    }

    fn choice_named<'a>(
        &'a self,
        workspace: &'a Workspace,
        name: Option<&str>,
    ) -> Result<Choice<'a>> {
        ensure!(
            workspace.programs().next().is_some()
                || name.is_some_and(|it| workspace.package(it).is_some()),
            "the workspace has no program yet; run `{} new NAME` to make one",
            terminal::invocation()
        );
        let search = Search::new(workspace, &self.features);
        let all = match name {
            Some(name) => search.named(name)?,
            None => search.here(),
        };
        let (kind, wanted) = match (&self.bin, &self.example) {
            (Some(name), _) => ("bin", name),
            (_, Some(name)) => ("example", name),
            _ => {
                ensure!(!all.is_empty(), only_a_library(workspace, name));
                return Ok(Choice::of(all));
            }
        };
        // The name then stands for its packages, whichever of their programs it led to.
        let mut all = all;
        all.dedup_by_key(|program| &program.package.id);
        let all = all.into_iter().flat_map(Program::siblings);
        let all: Vec<_> = all.filter(|program| program.kind() == kind).collect();
        let found = Some(called(&all, wanted, str::eq)).filter(|found| !found.is_empty());
        let found = found.unwrap_or_else(|| called(&all, wanted, spelling::ends_with));
        ensure!(
            !found.is_empty(),
            unknown(kind, wanted, all.iter().copied().flat_map(short_names))
        );
        Ok(Choice::of(unambiguous(wanted, found)?))
    }
}

/// What to say if `name`, or else the current folder, stands for a package that has no program.
fn only_a_library(workspace: &Workspace, name: Option<&str>) -> String {
    let subject = name.map_or("this package".into(), |name| format!("`{name}`"));
    let command = match name.map(|name| workspace.package(name)) {
        None => "`cargo test`".into(),
        Some(Some(package)) => format!("`cargo test -p {}`", package.name),
        Some(None) => "`cargo test` in its folder".into(),
    };
    format!("{subject} has no binary and no example; to run its unit tests, run {command}")
}
