//! The files that a new problem starts with.

use super::placeholders;
use crate::manifest::Manifest;
use crate::settings::Settings;
use crate::workspace::Workspace;
use anyhow::{Context, Result, ensure};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use std::collections::BTreeMap;
use std::fs;
use toml_edit::{InlineTable, Item};
use walkdir::WalkDir;

/// A workspace's own template, which replaces the built-in one file by file.
const FOLDER: &str = "xtask/template";
/// Not `Cargo.toml`, since `cargo package` skips any folder that holds one.
const MANIFEST: &str = "Cargo.template.toml";
const BUILT_IN: [(&str, &str); 2] = [
    (MANIFEST, include_str!("../../template/Cargo.template.toml")),
    ("src/main.rs", include_str!("../../template/src/main.rs")),
];

pub struct Template {
    /// With the problem's settings filled in.
    pub manifest: Manifest,
    /// The other files' contents, by relative path.
    pub files: BTreeMap<Utf8PathBuf, Vec<u8>>,
}

impl Template {
    pub fn load(workspace: &Workspace, root: &Manifest, settings: &Settings) -> Result<Self> {
        let mut files: BTreeMap<Utf8PathBuf, Vec<u8>> =
            BTreeMap::from(BUILT_IN.map(|(path, text)| (path.into(), text.into())));
        let folder = workspace.root().join(FOLDER);
        if folder.exists() {
            files.extend(
                read_files(&folder)
                    .with_context(|| format!("cannot read the template in {folder}"))?,
            );
        }
        for (path, contents) in &mut files {
            if let Ok(text) = str::from_utf8(contents) {
                let filled = placeholders::fill(path, text, settings)
                    .with_context(|| format!("the template {} is invalid", folder.join(path)))?;
                *contents = filled.into();
            }
        }
        let text = files.remove(Utf8Path::new(MANIFEST)).unwrap_or_default();
        let manifest = fill(text, root, settings)
            .with_context(|| format!("the template {} is invalid", folder.join(MANIFEST)))?;
        Ok(Self { manifest, files })
    }
}

/// The built-in template as the files of a workspace, with `library` in the place of gridkit. The
/// workspace chooses the version of proconio.
pub fn template_using(library: &str) -> Result<[(String, String); 2]> {
    let [(_, manifest), (source_path, source)] = BUILT_IN;
    let mut manifest = Manifest::parse(manifest)?;
    let dependencies = manifest.table(&["dependencies"])?;
    dependencies.remove("gridkit");
    let proconio = r#"{ workspace = true, features = ["derive"] }"#;
    dependencies.insert("proconio", proconio.parse()?);
    let mut inherited = InlineTable::from_iter([("workspace", true)]);
    inherited.set_dotted(true);
    dependencies.insert(library, inherited.into());
    Ok([
        (format!("{FOLDER}/{MANIFEST}"), manifest.text()),
        (format!("{FOLDER}/{source_path}"), source.into()),
    ])
}

fn read_files(folder: &Utf8Path) -> Result<Vec<(Utf8PathBuf, Vec<u8>)>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true) {
        let path = Utf8PathBuf::try_from(entry?.into_path())?;
        if !path.is_dir() {
            files.push((path.strip_prefix(folder)?.into(), fs::read(&path)?));
        }
    }
    Ok(files)
}

fn fill(text: Vec<u8>, root: &Manifest, settings: &Settings) -> Result<Manifest> {
    let mut manifest = Manifest::parse(&String::from_utf8(text)?)?;
    ensure!(
        manifest.document.contains_table("package"),
        "it has no [package] table"
    );
    let table = manifest.table(&["package", "metadata", "problem"])?;
    for (key, item) in settings.to_table()? {
        table.insert(&key, item);
    }
    // Even with no keys, the table marks the package as a problem.
    if let Some(table) = manifest.document["package"]["metadata"]["problem"].as_table_mut() {
        table.set_implicit(false);
    }

    // The built-in template offers gridkit, which another workspace may not have.
    let shared = root
        .document
        .get("workspace")
        .and_then(|table| table.get("dependencies"));
    if let Some(dependencies) = manifest
        .document
        .get_mut("dependencies")
        .and_then(Item::as_table_mut)
    {
        dependencies.retain(|name, dependency| {
            dependency.get("workspace").is_none() || shared.and_then(|all| all.get(name)).is_some()
        });
    }
    Ok(manifest)
}
