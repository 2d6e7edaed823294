//! Where a program's cases are kept, and which of them a name means.

use super::helper::{self, Helper};
use super::layers;
use crate::compete::{self, Suite};
use crate::fixtures::{self, Fixture};
use crate::spelling;
use crate::terminal;
use crate::workspace::Program;
use anyhow::{Result, bail, ensure};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};

/// oj downloads into the first of these folders, and atcoder-cli has it use the second.
const DOWNLOADS: [&str; 2] = ["test", "tests"];

/// Every case of `program`: cargo-compete's, then those in `fixtures/`, `test/` and `tests/`.
pub fn of(program: Program) -> Result<Vec<Fixture>> {
    let suite = compete::suite(program)?.map(|suite| suite.fixtures());
    let mut all = suite.transpose()?.unwrap_or_default();
    let mut folders = own_folders(program);
    let mut taken = Vec::new();
    if program.is_default() {
        folders.splice(..0, package_folders(program));
        taken.extend(program.siblings().flat_map(own_folders));
    }
    for folder in folders {
        all.extend(list(program, &folder, &taken)?);
    }
    Ok(all)
}

/// Cargo's integration tests share `tests/`, and their files are no lost cases.
fn list(program: Program, folder: &Utf8Path, taken: &[Utf8PathBuf]) -> Result<Vec<Fixture>> {
    match folder.starts_with(program.package_folder().join("tests")) {
        true => fixtures::list_among_other_files(folder, taken),
        false => fixtures::list(folder, taken),
    }
}

/// Warns of cases that lie where the default binary's would, if `program`'s package has none.
pub fn warn_of_unclaimed(program: Program) -> Result<()> {
    if program.siblings().any(|other| other.is_default()) {
        return Ok(());
    }
    let taken: Vec<_> = program.siblings().flat_map(own_folders).collect();
    for folder in package_folders(program) {
        if !list(program, &folder, &taken)?.is_empty() {
            terminal::warn(format!(
                "some cases in {} belong to no program, so they were not run; \
                 move them into a subfolder with the program's name, or pass their path to `test`",
                program.workspace.shown(&folder)
            ));
        }
    }
    Ok(())
}

/// The default binary's folders, which hold the other programs' folders too.
fn package_folders(program: Program) -> [Utf8PathBuf; 3] {
    let [first, second] = DOWNLOADS.map(|name| program.package_folder().join(name));
    let fixtures = program.workspace.fixture_folder(&program.package.name);
    [fixtures, first, second]
}

fn own_folders(program: Program) -> Vec<Utf8PathBuf> {
    let [ours, downloads @ ..] = package_folders(program);
    let name = &program.target.name;
    let mut folders = match program.target.is_example() {
        true => vec![ours.join("examples").join(name)],
        false => vec![ours.join(name)],
    };
    for download in downloads {
        folders.extend(compete::short_names(program).map(|name| download.join(name)));
    }
    // The downloads may also lie beside `src/bin/<name>/main.rs`.
    let source = &program.target.src_path;
    if source.ends_with("main.rs")
        && !source.ends_with("src/main.rs")
        && source.parent() != Some(program.package_folder())
    {
        folders.extend(DOWNLOADS.map(|name| source.with_file_name(name)));
    }
    folders.dedup();
    folders
}

/// Where `program`'s new cases go. A problem of its own keeps one folder, whether or not it is the
/// only binary so far.
pub fn home(program: Program) -> Utf8PathBuf {
    match layers::stands_alone(program) && program.target.name != *program.package.name {
        true => own_folders(program).swap_remove(0),
        false => program.workspace.fixture_folder(&program.name()),
    }
}

/// The cases in a file or a folder of any kind. `None` if there is nothing at `path` to run.
pub(super) fn at_path(path: &Utf8Path) -> Result<Option<Vec<Fixture>>> {
    if fixtures::is_among(path.extension(), &["yml", "yaml"]) && path.is_file() {
        let suite = Suite::read(path, None)?;
        let (rules, mut cases) = (suite.rules()?, suite.fixtures()?);
        for case in &mut cases {
            case.rules = Some(case.rules.take().unwrap_or_default().over(rules.clone()));
        }
        return Ok(Some(cases));
    }
    Ok(match path.is_dir() {
        true => Some(fixtures::list(path, &[])?).filter(|cases| !cases.is_empty()),
        false => path.exists().then(|| vec![fixtures::single(path)]),
    })
}

/// The cases among `all` that have this name, folder or ending.
pub(super) fn named(program: Program, all: &[Fixture], wanted: &str) -> Result<Vec<Fixture>> {
    ensure!(
        !all.is_empty(),
        "there is no file or case `{wanted}`: {}",
        none(program)
    );
    let name = wanted.strip_suffix(".in").unwrap_or(wanted);
    let such_that = |fits: &dyn Fn(&str) -> bool| -> Vec<_> {
        let fitting = all.iter().filter(|fixture| fits(&fixture.name));
        fitting.cloned().collect()
    };
    let named = such_that(&|other| Utf8Path::new(other).starts_with(name));
    if !named.is_empty() {
        return Ok(named);
    }
    let ending = such_that(&|other| spelling::ends_with(other, name));
    match &ending[..] {
        [] => {
            let known = spelling::nearest_first(name, all.iter().map(|fixture| &*fixture.name));
            bail!("there is no file or case `{wanted}`; the cases are: {known}")
        }
        [_] => Ok(ending),
        several => {
            let several: Vec<_> = several.iter().map(|fixture| &fixture.name).collect();
            bail!("`{wanted}` could mean {}", spelling::few(&several))
        }
    }
}

/// What to say of a program that has no cases.
pub fn none(program: Program) -> String {
    let (xtask, name) = (terminal::invocation(), program.name());
    let validates =
        |role| format!("`{name}` is {role}, not a solution; it runs when you test the solution");
    match (Helper::of(program), helper::principal(program)) {
        (Some(Helper::Generator), _) => format!(
            "`{name}` is a generator, not a solution; `stress` runs it, and \
             `{xtask} run {name} -- SEED SIZE` prints one input"
        ),
        (Some(Helper::Checker), _) => validates("a checker"),
        (Some(Helper::Interactor), _) => validates("an interactor"),
        (Some(Helper::Brute), Some(solution)) => none(solution),
        _ => format!(
            "`{name}` has no cases; save one in {} as 1.in and 1.out, or run `{xtask} add case {name}`",
            program.workspace.shown(&home(program)),
        ),
    }
}
