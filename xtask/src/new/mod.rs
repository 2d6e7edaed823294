//! `cargo xtask new`: makes a problem's program from the template.
//!
//! In a workspace that is a crate. In a single package it is one more binary.

mod binary;
mod judge;
mod template;

use crate::manifest::Manifest;
use crate::problem::cases;
use crate::settings::Settings;
use crate::terminal;
use crate::workspace::{Program, Workspace, cargo, output_of};
use anyhow::{Context, Result, ensure};
use std::fs;
use template::Template;

#[derive(clap::Args)]
pub struct Arguments {
    /// The name of the new package, or in a single package of the new binary
    name: String,
    /// The problem's page, from which its judge is known
    #[arg(long)]
    url: Option<String>,
}

pub fn run(workspace: &Workspace, Arguments { name, url }: Arguments) -> Result<()> {
    ensure!(
        !name.contains("://"),
        "that is an address; write `cargo xtask new NAME --url {name}`"
    );
    let problem = Settings {
        url,
        ..Settings::default()
    };
    let workspace = create(workspace, &name, &problem)?;
    if let (Some(url), None) = (&problem.url, problem.judge()) {
        terminal::warn(format!(
            "{url} is on no known judge, so bundles are not fitted to one"
        ));
    }
    let program = find(&workspace, &name).context("Cargo does not list it")?;
    let (source, folder) = (&program.target.src_path, cases::home(program));
    anstream::println!(
        "created {} and {}",
        workspace.shown(source),
        workspace.shown(&folder)
    );
    Ok(())
}

/// Makes the program and its fixture folder, or else leaves everything as it was. Returns the
/// workspace as it now is.
pub fn create(workspace: &Workspace, name: &str, problem: &Settings) -> Result<Workspace> {
    let root = Manifest::read(&workspace.root().join("Cargo.toml"))?;
    let mut template = Template::load(workspace, &root, problem)?;
    if let Some(judge) = problem.judge() {
        judge::fit(&mut template.manifest, judge, workspace, &root)?;
    }
    // One bad manifest would break every Cargo command in the workspace, this one included.
    let vet = || {
        let workspace = Workspace::discover()?;
        let program = find(&workspace, name).context("Cargo does not list it")?;
        crate::problem::settings(program)?;
        fs::create_dir_all(cases::home(program))?;
        Ok(workspace)
    };
    match root.document.contains_key("workspace") {
        true => create_crate(workspace, name, template, vet),
        false => binary::create(workspace, root, name, template, vet),
    }
}

/// The program that was made under `name`, or that has taken it.
pub fn find<'a>(workspace: &'a Workspace, name: &str) -> Option<Program<'a>> {
    let mut programs = workspace
        .programs()
        .filter(|program| program.target.is_bin());
    programs.find(|program| {
        program.name() == name
            || program.package_folder() == workspace.root()
                && crate::compete::short_names(*program).any(|short| short == name)
    })
}

fn create_crate(
    workspace: &Workspace,
    name: &str,
    mut template: Template,
    vet: impl Fn() -> Result<Workspace>,
) -> Result<Workspace> {
    let folder = workspace.crate_folder(name);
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
    let root_path = workspace.root().join("Cargo.toml");
    let root_text = fs::read(&root_path)?;
    template
        .manifest
        .table(&["package"])?
        .insert("name", name.into());
    template
        .files
        .insert("Cargo.toml".into(), template.manifest.text().into());

    // Cargo vets the name, and lists the crate as a member unless a pattern already covers it.
    let arguments = [
        "new",
        "--quiet",
        "--vcs=none",
        &format!("--name={name}"),
        folder.as_str(),
    ];
    output_of(cargo().args(arguments)).with_context(|| format!("cannot create `{name}`"))?;
    let fill = || {
        for (path, contents) in &template.files {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(&folder))?;
            fs::write(path, contents)?;
        }
        vet()
    };
    fill().or_else(|error| {
        if fs::read(&root_path)? != root_text {
            fs::write(root_path, root_text)?;
        }
        fs::remove_dir_all(&folder)?;
        Err(error.context(format!("cannot create `{name}` from the template")))
    })
}
