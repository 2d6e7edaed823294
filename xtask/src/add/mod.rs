//! `cargo xtask add`: gives a solution the skeleton of a helper, ready to run.

use crate::manifest::{self, Manifest};
use crate::problem::helper::Helper;
use crate::problem::layers;
use crate::selection::Selection;
use crate::workspace::Workspace;
use anyhow::{Result, ensure};

#[derive(clap::Args)]
pub struct Arguments {
    helper: Helper,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(workspace: &Workspace, Arguments { helper, selection }: Arguments) -> Result<()> {
    let solution = selection.program(workspace)?;
    let name = helper.new_name(solution);
    if let Some(taken) = solution.sibling(&name) {
        anyhow::bail!("{} already exists", taken.target.src_path);
    }
    let path = &solution.package.manifest_path;
    let mut manifest = Manifest::read(path)?;
    // Built as a test, it does not collide with another package's in `cargo test --workspace`.
    if workspace.packages().len() > 1 || !manifest.discovers("examples") {
        manifest.declare("example", &name, &[("test", true.into())])?;
    }

    let mut table = vec!["package", "metadata", "problem"];
    let stated = match layers::is_whole_package(solution) {
        true => layers::package(solution)?,
        false => {
            table.extend([solution.kind(), &solution.target.name]);
            layers::own(solution)?
        }
    };
    let stated = stated.unwrap_or_default();
    let line = shlex::try_quote(&name)?.into_owned();
    let (skeleton, setting) = match helper {
        Helper::Generator => (include_str!("skeletons/generate.rs"), None),
        Helper::Brute => (include_str!("skeletons/brute.rs"), None),
        Helper::Checker => (
            include_str!("skeletons/check.rs"),
            Some(("checker", stated.checker)),
        ),
        Helper::Interactor => (
            include_str!("skeletons/interact.rs"),
            Some(("interactor", stated.interactor)),
        ),
    };
    if let Some((key, previous)) = &setting {
        ensure!(
            previous.as_ref().is_none_or(|previous| *previous == line),
            "{path} already has a `{key}`; remove that line first"
        );
        ensure!(
            stated.float_tolerance.is_none(),
            "a `{key}` takes the place of `float-tolerance`; remove that line from {path} first"
        );
        manifest.table(&table)?.insert(key, line.as_str().into());
    }

    let file = solution
        .package_folder()
        .join(format!("examples/{name}.rs"));
    manifest::extend_package(
        path,
        &manifest,
        &[(file.clone(), skeleton.into())],
        Workspace::discover,
    )?;
    anstream::println!("created {}", workspace.shown(&file));
    anstream::eprintln!("edit it to match the problem");
    if let Some((key, _)) = setting {
        anstream::println!("set `{key} = {line:?}` in {}", workspace.shown(path));
    }
    Ok(())
}
