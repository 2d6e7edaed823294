//! Writes the skeleton of a helper, ready to run.

use crate::manifest::{self, Manifest};
use crate::problem::helper::Helper;
use crate::problem::layers;
use crate::workspace::{Program, Workspace};
use anyhow::{Result, bail, ensure};

pub fn add(solution: Program, helper: Helper) -> Result<()> {
    let (workspace, name) = (solution.workspace, helper.new_name(solution));
    if let Some(taken) = solution.sibling(&name) {
        bail!("{} already exists", workspace.shown(&taken.target.src_path));
    }
    let path = &solution.package.manifest_path;
    let mut manifest = Manifest::read(path)?;
    // Built as a test, it does not collide with another package's in `cargo test --workspace`.
    if workspace.packages().len() > 1 || !manifest.discovers("examples") {
        manifest.declare("example", &name, &[("test", true.into())])?;
    }
    let (skeleton, key) = match helper {
        Helper::Generator => (include_str!("skeletons/generate.rs"), None),
        Helper::Brute => (include_str!("skeletons/brute.rs"), None),
        Helper::Checker => (include_str!("skeletons/check.rs"), Some("checker")),
        Helper::Interactor => (include_str!("skeletons/interact.rs"), Some("interactor")),
    };
    let line = shlex::try_quote(&name)?;
    if let Some(key) = key {
        set(&mut manifest, solution, key, &line)?;
    }

    let file = (solution.package_folder()).join(format!("examples/{name}.rs"));
    let files = [(file.clone(), skeleton.into())];
    manifest::extend_package(path, &manifest, &files, Workspace::discover)?;
    anstream::println!("created {}", workspace.shown(&file));
    if let Some(key) = key {
        anstream::println!("added `{key} = {line:?}` to {}", workspace.shown(path));
    }
    anstream::eprintln!("the new file is only an example; edit it to match the problem");
    Ok(())
}

/// Names the command `line` as the checker or the interactor of `solution`.
fn set(manifest: &mut Manifest, solution: Program, key: &str, line: &str) -> Result<()> {
    let mut table = vec!["package", "metadata", "problem"];
    if !layers::is_whole_package(solution) {
        table.extend([solution.kind(), &solution.target.name]);
    }
    let (table, path) = (manifest.table(&table)?, &solution.package.manifest_path);
    ensure!(
        (table.get(key)).is_none_or(|previous| previous.as_str() == Some(line)),
        "{path} already has a `{key}`; remove that line first"
    );
    ensure!(
        !table.contains_key("float-tolerance"),
        "a `{key}` takes the place of `float-tolerance`; remove that line from {path} first"
    );
    table.insert(key, line.into());
    Ok(())
}
