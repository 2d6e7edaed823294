//! Fits the template, which is a whole crate, into a single package as one more binary.

use super::template::Template;
use crate::manifest::{self, Manifest};
use crate::problem::layers;
use crate::workspace::Workspace;
use anyhow::{Context, Result, ensure};
use cargo_metadata::camino::Utf8PathBuf;
use unicode_ident::is_xid_continue;

pub fn create(
    workspace: &Workspace,
    mut manifest: Manifest,
    name: &str,
    mut template: Template,
    vet: impl Fn() -> Result<Workspace>,
) -> Result<Workspace> {
    let is_word = name.starts_with(is_xid_continue)
        && name
            .chars()
            .all(|letter| is_xid_continue(letter) || letter == '-');
    ensure!(
        is_word,
        "{name:?} cannot name a binary: use letters, digits, `_` and `-`"
    );
    ensure!(
        super::find(workspace, name).is_none(),
        "binary `{name}` already exists"
    );
    let files = place(&template, name);

    // A binary that is the default only by being alone would lose its cases.
    let alone = workspace
        .programs()
        .find(|&program| layers::is_whole_package(program));
    if let Some(alone) = alone.filter(|alone| alone.target.name != *alone.package.name) {
        manifest
            .table(&["package"])?
            .insert("default-run", alone.target.name.as_str().into());
    }
    let table = manifest.table(&["package", "metadata", "problem", "bin"])?;
    table.insert(name, own_settings(&template, name).into());

    if manifest.document.contains_key("bin") || !manifest.discovers("bins") {
        manifest.declare("bin", name, &[])?;
    }
    // The package's own choice of versions stands, and it gets nothing that the code does not use.
    for (dependency, entry) in template.manifest.table(&["dependencies"])?.iter() {
        let word = dependency.replace('-', "_");
        if (files.iter()).any(|(_, code)| String::from_utf8_lossy(code).contains(&word)) {
            let dependencies = manifest.table(&["dependencies"])?;
            dependencies.entry(dependency).or_insert(entry.clone());
        }
    }

    let root = workspace.root();
    let files: Vec<_> = files
        .into_iter()
        .map(|(path, contents)| (root.join(path), contents))
        .collect();
    manifest::extend_package(&root.join("Cargo.toml"), &manifest, &files, vet)
        .with_context(|| format!("cannot create `{name}`"))
}

fn own_settings(template: &Template, name: &str) -> toml_edit::Table {
    let settings = (template.manifest).existing_table(&["package", "metadata", "problem"]);
    let keys = settings.into_iter().flat_map(|settings| settings.iter());
    let mut own: toml_edit::Table = keys.map(|(key, item)| (key, item.clone())).collect();
    // Naming its problem keeps it from inheriting the settings and helpers of another.
    if !own.contains_key("url") {
        own.entry("title").or_insert(name.into());
    }
    own
}

/// The template's sources and examples, under the binary's name.
fn place(template: &Template, name: &str) -> Vec<(Utf8PathBuf, Vec<u8>)> {
    let has_modules = template
        .files
        .keys()
        .filter(|path| path.starts_with("src"))
        .count()
        > 1;
    let place = |path: &Utf8PathBuf| match (path.strip_prefix("src"), path.strip_prefix("examples"))
    {
        (Ok(source), _) if has_modules => Some(format!("src/bin/{name}/{source}")),
        (Ok(_), _) => Some(format!("src/bin/{name}.rs")),
        (_, Ok(example)) => Some(format!("examples/{name}_{example}")),
        _ => None,
    };
    let files = template.files.iter();
    files
        .filter_map(|(path, contents)| Some((place(path)?.into(), contents.clone())))
        .collect()
}
