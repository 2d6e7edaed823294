//! Where a program's cases are kept, and which of them a name means.

use super::layers;
use crate::compete::{self, Suite};
use crate::fixtures::{self, Fixture};
use crate::spelling;
use crate::terminal;
use crate::workspace::Program;
use anyhow::{Result, bail, ensure};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};

/// Every case of `program`: cargo-compete's, then those in `fixtures/` and in oj's `test/`.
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
        all.extend(fixtures::list(&folder, &taken)?);
    }
    Ok(all)
}

/// Warns of cases that lie where the default binary's would, if `program`'s package has none.
pub fn warn_of_unclaimed(program: Program) -> Result<()> {
    if program.siblings().any(|other| other.is_default()) {
        return Ok(());
    }
    let taken: Vec<_> = program.siblings().flat_map(own_folders).collect();
    for folder in package_folders(program) {
        if !fixtures::list(&folder, &taken)?.is_empty() {
            terminal::warn(format!(
                "some cases in {folder} are no program's; move them to a folder there with its name, or pass them as a CASE"
            ));
        }
    }
    Ok(())
}

/// The default binary's, which hold the other programs' folders too.
fn package_folders(program: Program) -> [Utf8PathBuf; 2] {
    [
        program.workspace.fixture_folder(&program.package.name),
        program.package_folder().join("test"),
    ]
}

fn own_folders(program: Program) -> Vec<Utf8PathBuf> {
    let [ours, ojs] = package_folders(program);
    let name = &program.target.name;
    let mut folders = match program.target.is_example() {
        true => vec![ours.join("examples").join(name)],
        false => vec![ours.join(name)],
    };
    folders.extend(compete::short_names(program).map(|name| ojs.join(name)));
    // oj's folder may also lie beside `src/bin/<name>/main.rs`.
    let source = &program.target.src_path;
    if source.ends_with("main.rs")
        && !source.ends_with("src/main.rs")
        && source.parent() != ojs.parent()
    {
        folders.push(source.with_file_name("test"));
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

/// The cases that `wanted` stands for: a file or a folder of any kind, or else some of `program`'s
/// own, by name, by ending or by their folder.
pub fn find(program: Program, wanted: &str) -> Result<Vec<Fixture>> {
    let path = Utf8Path::new(wanted);
    if fixtures::is_among(path.extension(), &["yml", "yaml"]) && path.is_file() {
        let suite = Suite::read(path, None)?;
        let rules = suite.rules()?;
        let own = |fixture: Fixture| Fixture {
            rules: Some(
                fixture
                    .rules
                    .clone()
                    .unwrap_or_default()
                    .over(rules.clone()),
            ),
            ..fixture
        };
        return Ok(suite.fixtures()?.into_iter().map(own).collect());
    }
    if path.is_dir() {
        let cases = fixtures::list(path, &[])?;
        if !cases.is_empty() {
            return Ok(cases);
        }
    } else if path.exists() {
        return Ok(vec![fixtures::single(path)]);
    }

    let all = of(program)?;
    ensure!(
        !all.is_empty(),
        "there is no case `{wanted}`: {}",
        none(program)
    );
    let name = wanted.strip_suffix(".in").unwrap_or(wanted);
    let such_that = |fits: &dyn Fn(&str) -> bool| -> Vec<_> {
        all.iter()
            .filter(|fixture| fits(&fixture.name))
            .cloned()
            .collect()
    };
    let named = such_that(&|other| Utf8Path::new(other).starts_with(name));
    if !named.is_empty() {
        return Ok(named);
    }
    let ending = such_that(&|other| spelling::ends_with(other, name));
    match &ending[..] {
        [] => {
            let known = spelling::nearest_first(name, all.iter().map(|fixture| &*fixture.name));
            bail!("there is no case `{wanted}`; the cases are: {known}")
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
    format!(
        "no fixtures in {}; save a case there as 1.in and 1.out",
        home(program)
    )
}
