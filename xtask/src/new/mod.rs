//! `cargo xtask new`: makes a problem's program from the template.
//!
//! In a workspace that is a crate. In a single package it is one more binary.

mod binary;
mod folder;
mod judge;
mod placeholders;
mod template;

pub use folder::folder;
pub use template::template_using;

use crate::manifest::Manifest;
use crate::problem::contest::{Imports, Slot};
use crate::problem::{self, cases};
use crate::settings::Settings;
use crate::workspace::{Program, Workspace, cargo, output_of};
use crate::{compete, terminal};
use anyhow::{Context, Result, ensure};
use cargo_metadata::camino::Utf8Path;
use std::fs;
use template::Template;

#[derive(clap::Args)]
pub struct Arguments {
    /// The name of the new package; in a single package, the name of the new binary
    name: String,
    /// The address of the problem's page, which also tells its judge and its contest
    #[arg(long)]
    url: Option<String>,
}

pub fn run(workspace: &Workspace, Arguments { name, url }: Arguments) -> Result<()> {
    ensure!(
        !name.contains("://"),
        "the first argument is a name, not an address; run `{} new NAME --url {name}`",
        terminal::invocation()
    );
    let settings = Settings {
        url,
        ..Settings::default()
    };
    let slot = Slot::of(&name, &settings);
    let workspace = create(workspace, &name, &settings, slot.as_ref())?;
    if let (Some(url), None) = (&settings.url, settings.judge()) {
        terminal::warn(format!(
            "{url} is on no known judge, so bundles are not fitted to one"
        ));
    }
    let program = created(&workspace, &name)?;
    if let Some(slot) = slot {
        Imports::record(program, slot)?;
    }
    let (source, folder) = (&program.target.src_path, cases::home(program));
    anstream::println!(
        "created {} and {}",
        workspace.shown(source),
        workspace.shown(&folder)
    );
    Ok(())
}

/// Makes the program and its folder of cases, or else leaves everything as it was. Returns the
/// workspace as it now is.
pub fn create(
    workspace: &Workspace,
    name: &str,
    settings: &Settings,
    slot: Option<&Slot>,
) -> Result<Workspace> {
    let root = Manifest::read(&workspace.manifest_path())?;
    let mut template = Template::load(workspace, &root, settings)?;
    if let Some(judge) = settings.judge() {
        judge::fit(&mut template.manifest, judge, workspace, &root)?;
    }
    // One bad manifest would break every Cargo command in the workspace, this one included.
    let vet = || {
        let workspace = Workspace::discover()?;
        let program = created(&workspace, name)?;
        problem::settings(program)?;
        fs::create_dir_all(cases::home(program))?;
        Ok(workspace)
    };
    if !root.document.contains_key("workspace") {
        return binary::create(workspace, root, name, template, vet);
    }
    let folder = folder(workspace, name, settings, slot)?;
    create_crate(workspace, name, &folder, template, vet)
}

/// The program that [`create`] has just made.
pub fn created<'a>(workspace: &'a Workspace, name: &str) -> Result<Program<'a>> {
    find(workspace, name).with_context(|| {
        format!(
            "Cargo does not list `{name}`; check that the workspace's `members` cover its folder"
        )
    })
}

/// The program that was made under `name`, or that has taken it.
pub fn find<'a>(workspace: &'a Workspace, name: &str) -> Option<Program<'a>> {
    let mut programs = workspace
        .programs()
        .filter(|program| program.target.is_bin());
    programs.find(|program| {
        program.name() == name
            || program.package_folder() == workspace.root()
                && compete::short_names(*program).any(|short| short == name)
    })
}

fn create_crate(
    workspace: &Workspace,
    name: &str,
    folder: &Utf8Path,
    mut template: Template,
    vet: impl Fn() -> Result<Workspace>,
) -> Result<Workspace> {
    ensure!(
        !name.starts_with(|first: char| first.is_ascii_digit()),
        "cannot create `{name}`: a package's name cannot start with a digit; try `p{name}`"
    );
    ensure!(
        workspace.package(name).is_none(),
        "package `{name}` already exists"
    );
    ensure!(
        folder.symlink_metadata().is_err(),
        "{folder} already exists"
    );
    let root_text = fs::read(workspace.manifest_path())?;
    let outermost_new = folder
        .ancestors()
        .take_while(|above| !above.exists())
        .last();
    let package = template.manifest.table(&["package"])?;
    package.insert("name", name.into());
    (template.files).insert("Cargo.toml".into(), template.manifest.text().into());

    // Cargo vets the name, and lists the crate as a member unless a pattern already covers it.
    let mut new = cargo();
    new.args(["new", "--quiet", "--vcs=none", &format!("--name={name}")]);
    output_of(new.arg(folder)).with_context(|| format!("cannot create `{name}`"))?;
    let fill = || {
        for (path, contents) in &template.files {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, contents)?;
        }
        vet()
    };
    fill().or_else(|error| {
        if fs::read(workspace.manifest_path())? != root_text {
            fs::write(workspace.manifest_path(), root_text)?;
        }
        fs::remove_dir_all(outermost_new.unwrap_or(folder))?;
        Err(error.context(format!("cannot create `{name}` from the template")))
    })
}
