//! `cargo xtask new`: makes a problem's crate from the template.

use crate::problem::Problem;
use crate::workspace::{Workspace, cargo, output_of};
use anyhow::{Context, Result, ensure};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use std::collections::BTreeMap;
use std::fs;
use toml_edit::{DocumentMut, Item, table, value};

/// A workspace's own template, which replaces the built-in one file by file.
const TEMPLATE_FOLDER: &str = "xtask/template";
/// Not `Cargo.toml`, since `cargo package` skips any folder that holds one.
const MANIFEST: &str = "Cargo.template.toml";
const BUILT_IN: [(&str, &str); 2] = [
    (MANIFEST, include_str!("../template/Cargo.template.toml")),
    ("src/main.rs", include_str!("../template/src/main.rs")),
];

/// Contents by relative path.
type Files = BTreeMap<Utf8PathBuf, Vec<u8>>;

#[derive(clap::Args)]
pub struct Arguments {
    /// The new package's name
    name: String,
    /// The problem's page
    #[arg(long)]
    url: Option<String>,
}

pub fn run(workspace: &Workspace, Arguments { name, url }: Arguments) -> Result<()> {
    create(
        workspace,
        &name,
        &Problem {
            url,
            ..Problem::default()
        },
    )?;
    anstream::println!("created crates/{name}/src/main.rs and fixtures/{name}");
    Ok(())
}

/// Makes `crates/<name>` and `fixtures/<name>`, or else leaves the workspace as it was.
pub fn create(workspace: &Workspace, name: &str, problem: &Problem) -> Result<()> {
    let root = workspace.root();
    let folder = workspace.crate_folder(name);
    ensure!(
        workspace.package(name).is_none(),
        "package `{name}` already exists"
    );
    ensure!(
        folder.symlink_metadata().is_err(),
        "{folder} already exists"
    );
    let root_manifest = root_manifest(workspace)?;
    let files = render(root, &root_manifest.parse()?, name, problem)?;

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
        for (path, contents) in &files {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(&folder))?;
            fs::write(path, contents)?;
        }
        // One bad manifest would break every Cargo command in the workspace, this one included.
        let workspace = Workspace::discover()?;
        Problem::of(workspace.package(name).context("Cargo does not list it")?)?;
        anyhow::Ok(fs::create_dir_all(workspace.fixture_folder(name))?)
    };
    fill().or_else(|error| {
        let manifest = root.join("Cargo.toml");
        if fs::read_to_string(&manifest)? != root_manifest {
            fs::write(manifest, root_manifest)?;
        }
        fs::remove_dir_all(&folder)?;
        Err(error.context(format!("cannot create `{name}` from the template")))
    })
}

/// The text of the root manifest. An error says what it lacks to take new crates.
pub fn root_manifest(workspace: &Workspace) -> Result<String> {
    let path = workspace.root().join("Cargo.toml");
    let text = fs::read_to_string(&path).with_context(|| format!("cannot read {path}"))?;
    ensure!(
        text.parse::<DocumentMut>()?.contains_key("workspace"),
        "each problem is a crate in a workspace; add the line `[workspace]` to the end of {path}"
    );
    Ok(text)
}

fn render(
    root: &Utf8Path,
    workspace: &DocumentMut,
    name: &str,
    problem: &Problem,
) -> Result<Files> {
    let mut files = Files::from(BUILT_IN.map(|(path, text)| (path.into(), text.into())));
    let folder = root.join(TEMPLATE_FOLDER);
    if folder.exists() {
        read_files(&folder, "".as_ref(), &mut files)
            .with_context(|| format!("cannot read the template in {folder}"))?;
    }
    let template = files.remove(Utf8Path::new(MANIFEST)).unwrap_or_default();
    let manifest = fill_manifest(template, workspace, name, problem)
        .with_context(|| format!("bad template {}", folder.join(MANIFEST)))?;
    files.insert("Cargo.toml".into(), manifest.into());
    Ok(files)
}

fn read_files(folder: &Utf8Path, relative: &Utf8Path, files: &mut Files) -> Result<()> {
    for entry in folder.join(relative).read_dir_utf8()? {
        let entry = entry?;
        let relative = relative.join(entry.file_name());
        if entry.path().is_dir() {
            read_files(folder, &relative, files)?;
        } else {
            files.insert(relative, fs::read(entry.path())?);
        }
    }
    Ok(())
}

/// Sets values in the parsed manifest and never pastes text, so a title cannot become syntax.
fn fill_manifest(
    template: Vec<u8>,
    workspace: &DocumentMut,
    name: &str,
    problem: &Problem,
) -> Result<String> {
    let mut manifest: DocumentMut = String::from_utf8(template)?.parse()?;
    let package = manifest["package"]
        .as_table_mut()
        .context("it has no [package] table")?;
    package["name"] = value(name);
    let metadata = package["metadata"].or_insert(table());
    let metadata = metadata
        .as_table_like_mut()
        .context("package.metadata is not a table")?;
    let table = metadata.entry("problem").or_insert(table());
    let table = table
        .as_table_like_mut()
        .context("package.metadata.problem is not a table")?;
    let limit = |limit: std::num::NonZeroU32| value(i64::from(limit.get()));
    let entries = [
        ("title", problem.title.as_ref().map(value)),
        ("url", problem.url.as_ref().map(value)),
        ("time-limit-ms", problem.time_limit_ms.map(limit)),
        ("memory-limit-mb", problem.memory_limit_mb.map(limit)),
    ];
    for (key, item) in entries {
        item.map(|item| table.insert(key, item));
    }

    // The built-in template offers gridkit, which another workspace may not have.
    let shared = workspace["workspace"].get("dependencies");
    if let Some(dependencies) = manifest
        .get_mut("dependencies")
        .and_then(Item::as_table_mut)
    {
        dependencies.retain(|name, dependency| {
            dependency.get("workspace").is_none() || shared.and_then(|all| all.get(name)).is_some()
        });
    }
    Ok(manifest.to_string())
}
